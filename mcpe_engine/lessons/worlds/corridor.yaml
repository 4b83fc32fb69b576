name: Two rooms that look alike
gamma: 1
start: P
terminal: [End]
transitions:
  - {from: P, to: Q, p: 1, reward: 1}
  - {from: Q, to: End, p: 1, reward: 1}
aliased: [[P, Q]]
