gamma: 0.9
start: [s2, s3, s4, s5, s6]
terminal: [End]
transitions:
  - {from: s1, action: left, to: End, p: 1, reward: 1}
  - {from: s1, action: right, to: End, p: 1, reward: 1}
  - {from: s2, action: left, to: s1, p: 0.6, reward: 0}
  - {from: s2, action: left, to: s2, p: 0.2, reward: 0}
  - {from: s2, action: left, to: s3, p: 0.2, reward: 0}
  - {from: s2, action: right, to: s3, p: 0.6, reward: 0}
  - {from: s2, action: right, to: s2, p: 0.2, reward: 0}
  - {from: s2, action: right, to: s1, p: 0.2, reward: 0}
  - {from: s3, action: left, to: s2, p: 0.6, reward: 0}
  - {from: s3, action: left, to: s3, p: 0.2, reward: 0}
  - {from: s3, action: left, to: s4, p: 0.2, reward: 0}
  - {from: s3, action: right, to: s4, p: 0.6, reward: 0}
  - {from: s3, action: right, to: s3, p: 0.2, reward: 0}
  - {from: s3, action: right, to: s2, p: 0.2, reward: 0}
  - {from: s4, action: left, to: s3, p: 0.6, reward: 0}
  - {from: s4, action: left, to: s4, p: 0.2, reward: 0}
  - {from: s4, action: left, to: s5, p: 0.2, reward: 0}
  - {from: s4, action: right, to: s5, p: 0.6, reward: 0}
  - {from: s4, action: right, to: s4, p: 0.2, reward: 0}
  - {from: s4, action: right, to: s3, p: 0.2, reward: 0}
  - {from: s5, action: left, to: s4, p: 0.6, reward: 0}
  - {from: s5, action: left, to: s5, p: 0.2, reward: 0}
  - {from: s5, action: left, to: s6, p: 0.2, reward: 0}
  - {from: s5, action: right, to: s6, p: 0.6, reward: 0}
  - {from: s5, action: right, to: s5, p: 0.2, reward: 0}
  - {from: s5, action: right, to: s4, p: 0.2, reward: 0}
  - {from: s6, action: left, to: s5, p: 0.6, reward: 0}
  - {from: s6, action: left, to: s6, p: 0.2, reward: 0}
  - {from: s6, action: left, to: s7, p: 0.2, reward: 0}
  - {from: s6, action: right, to: s7, p: 0.6, reward: 0}
  - {from: s6, action: right, to: s6, p: 0.2, reward: 0}
  - {from: s6, action: right, to: s5, p: 0.2, reward: 0}
  - {from: s7, action: left, to: End, p: 1, reward: 10}
  - {from: s7, action: right, to: End, p: 1, reward: 10}
policy: {s1: left, s2: left, s3: left, s4: left, s5: left, s6: left, s7: left}
