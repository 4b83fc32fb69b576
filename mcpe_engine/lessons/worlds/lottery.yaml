name: Lottery
gamma: 1
start: Play
terminal: [End]
transitions:
  - {from: Play, to: End, p: 0.98, reward: 0}
  - {from: Play, to: End, p: 0.02, reward: 50}
