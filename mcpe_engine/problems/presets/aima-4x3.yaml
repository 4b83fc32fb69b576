gamma: 1
grid: |
  ...G
  .#.X
  S...
cells:
  G: {reward: 1, terminal: true}
  X: {reward: -1, terminal: true}
step_reward: -0.04
slip: 0.2
policy: optimal
