gamma: 1
start: s
terminal: [End]
transitions:
  - {from: s, to: s, p: 0.9, reward: 1}
  - {from: s, to: End, p: 0.1, reward: 1}
