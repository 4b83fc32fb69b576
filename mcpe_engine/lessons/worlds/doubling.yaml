name: From w to 2w
gamma: 0.9
start: w
terminal: [End]
transitions:
  - {from: w, to: 2w, p: 1, reward: 0}
  - {from: 2w, to: End, p: 1, reward: 1}
