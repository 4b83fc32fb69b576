gamma: 0.99
grid: |
  S...
  .H.H
  ...H
  H..G
cells:
  H: {terminal: true}
  G: {reward: 1, terminal: true}
slip: 2/3
policy: optimal
