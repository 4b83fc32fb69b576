gamma: 1
start: s
terminal: [End]
transitions:
  - {from: s, action: left, to: s, p: 0.9, reward: 0}
  - {from: s, action: left, to: End, p: 0.1, reward: 1}
  - {from: s, action: right, to: End, p: 1, reward: 0}
policy: {s: left}
behaviour: uniform
