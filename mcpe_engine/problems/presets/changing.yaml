gamma: 1
start: C
terminal: [Left, Right]
transitions:
  - {from: A, action: left, to: Left, p: 1, reward: 0}
  - {from: A, action: right, to: B, p: 1, reward: 0}
  - {from: B, action: left, to: A, p: 1, reward: 0}
  - {from: B, action: right, to: C, p: 1, reward: 0}
  - {from: C, action: left, to: B, p: 1, reward: 0}
  - {from: C, action: right, to: D, p: 1, reward: 0}
  - {from: D, action: left, to: C, p: 1, reward: 0}
  - {from: D, action: right, to: E, p: 1, reward: 0}
  - {from: E, action: left, to: D, p: 1, reward: 0}
  - {from: E, action: right, to: Right, p: 1, reward: 1}
change: {after: 100, entering: {Right: -1}}
