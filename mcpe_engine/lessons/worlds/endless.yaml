name: A loop with no ending
gamma: 0.9
start: A
transitions:
  - {from: A, to: A, p: 1, reward: -1}
