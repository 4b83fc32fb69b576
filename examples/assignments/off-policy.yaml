# Keep this file to yourself: it holds the answers. Students get the handout that is made from it.
format: 1
title: Importance sampling, bias and variance
seed: 303
notation: sutton-barto
instructions: Work by hand, on your own. Your classmates' numbers differ from yours.
follow_through: 1/2
questions:
  - {kind: importance, difficulty: easy, points: 4}
  - {kind: importance, difficulty: hard, points: 6}
  - {kind: bias-variance, points: 4, tolerance: 0.02}
  - {kind: which-method, points: 2}
  - ask: >-
      You have one episode, with return 4 and importance ratio 3.
      What is the weighted importance-sampling estimate of its first state?
    choices: [0, 4/3, 4, 12]
    answer: 4
    solution: The ratio cancels, 3 × 4 / 3 = 4. The ordinary estimate is 12.
    points: 1
  - ask: Weighted importance sampling is biased. Why is it often preferred all the same?
    solution: >-
      It is an average of returns that were seen, so its variance is bounded if they are, and its bias
      fades as episodes are added. The variance of the ordinary estimate can be huge, or infinite.
    points: 3
