# Keep this file to yourself: it holds the answers. Students get the handout that is made from it.
format: 1
title: DP, TD and batch methods
seed: 202
instructions: Work by hand, on your own. Your classmates' numbers differ from yours.
questions:
  - kind: dp
    intro: A delivery van is either at the depot or on the road.
    world:
      gamma: 0.5
      start: Depot
      terminal: [Done]
      transitions:
        - {from: Depot, to: Road, reward: -1}
        - {from: Road, to: Depot, p: 1/4, reward: -2}
        - {from: Road, to: Done, p: 3/4, reward: 6}
    sweeps: 2
    points: 3
  - {kind: dp, points: 3}
  - {kind: td0, points: 4}
  - kind: td0
    episodes: |
      A,0,B,2,A,1,B,4
    gamma: 1/2
    alpha: 1/2
    initial: {A: 2}
    points: 3
  - {kind: batch, points: 4}
  - ask: Batch TD(0) converges to the values of which model?
    choices:
      - The true model of the world
      - The maximum-likelihood Markov model of the episodes
      - No model, since it minimises the squared error on the returns
    answer: B
    solution: Its answer is the certainty-equivalence estimate. Batch MC is the one that fits the returns.
    points: 1
  - ask: Describe a world in which you would trust batch MC more than batch TD(0), and say why.
    solution: >-
      One in which different states look alike. TD bootstraps from a value that mixes them, so its error
      stays however much data there is. MC averages real returns and does not rely on the Markov property.
    points: 2
