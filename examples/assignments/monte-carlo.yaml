# Keep this file to yourself: it holds the answers. Students get the handout that is made from it.
format: 1
title: Monte Carlo evaluation
seed: 101
instructions: Work by hand, on your own. Your classmates' numbers differ from yours.
questions:
  - {kind: returns, difficulty: easy, points: 2}
  - {kind: first-visit, points: 4}
  - {kind: every-visit, points: 4}
  - {kind: constant-alpha, difficulty: easy, points: 3}
  - kind: first-visit
    intro: These episodes come from the five-state random walk, which pays 1 for leaving on the right.
    world: random-walk
    points: 3
  - ask: Which estimate of a state's value is unbiased whenever the state has been visited?
    choices:
      - First-visit MC
      - Every-visit MC
      - Constant-α MC, starting from 0
    answer: A
    solution: First visits give independent returns, each of which has the state's value as its mean.
    points: 1
  - ask: A robot patrols a building for ever. Why can Monte Carlo not evaluate its policy as it stands?
    solution: A return is known only once its episode has ended, and here no episode ends.
    points: 3
