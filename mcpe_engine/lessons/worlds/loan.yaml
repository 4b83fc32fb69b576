name: Borrow or lend
gamma: 1
start: S
terminal: [End]
transitions:
  - {from: S, to: Owing, p: 1/2, reward: 1}
  - {from: S, to: Owed, p: 1/2, reward: -1}
  - {from: Owing, to: End, p: 1, reward: -1}
  - {from: Owed, to: End, p: 1, reward: 1}
