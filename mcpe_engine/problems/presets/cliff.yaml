gamma: 1
grid: |
  ............
  ............
  ............
  SCCCCCCCCCCG
cells:
  C: {reward: -100, teleport: S}
  G: {terminal: true}
step_reward: -1
policy: epsilon-greedy:0.1
