gamma: 1
start: {A: 1/8, B: 7/8}
terminal: [End]
transitions:
  - {from: A, to: B, p: 1, reward: 0}
  - {from: B, to: End, p: 3/4, reward: 1}
  - {from: B, to: End, p: 1/4, reward: 0}
