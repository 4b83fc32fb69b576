gamma: 1
start: [A, B]
terminal: [End]
transitions:
  - {from: A, to: X, p: 1, reward: 0}
  - {from: B, to: Y, p: 1, reward: 0}
  - {from: X, to: End, p: 1, reward: 1}
  - {from: Y, to: End, p: 1, reward: 0}
aliased: [[X, Y]]
