gamma: 1
grid: |
  ...111221.
  ...111221.
  ...111221.
  S..1112G1.
  ...111221.
  ...111221.
  ...111221.
cells:
  1: {wind: up}
  2: {wind: up, strength: 2}
  G: {terminal: true}
step_reward: -1
policy: epsilon-greedy:0.1
