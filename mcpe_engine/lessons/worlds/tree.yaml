name: Two-step tree
gamma: 1
start: S
terminal: [End]
transitions:
  - {from: S, action: left, to: A, p: 1/2, reward: 0}
  - {from: S, action: left, to: B, p: 1/2, reward: 1}
  - {from: S, action: right, to: C, p: 1/2, reward: 2}
  - {from: S, action: right, to: D, p: 1/2, reward: 3}
  - {from: A, to: End, p: 1/2, reward: 0}
  - {from: A, to: End, p: 1/2, reward: 4}
  - {from: B, to: End, p: 1/2, reward: 2}
  - {from: B, to: End, p: 1/2, reward: 6}
  - {from: C, to: End, p: 1/2, reward: 0}
  - {from: C, to: End, p: 1/2, reward: 8}
  - {from: D, to: End, p: 1/2, reward: 5}
  - {from: D, to: End, p: 1/2, reward: 7}
