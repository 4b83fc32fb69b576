format: 1
title: Pinned
seed: 424242
questions:
  - {kind: returns, difficulty: easy}
  - {kind: first-visit}
  - {kind: first-visit}
  - {kind: td0, world: random-walk, alpha: 1/4, initial: 1/2}
  - kind: every-visit
    world: {grid: "S.G", cells: {G: {reward: 4, terminal: true}}, step_reward: -1}
    gamma: 1/2
  - {kind: td0, episodes: "A,0,B,2", initial: {B: 4}}
  - {ask: Which bootstraps?, choices: [MC, TD], answer: B}
  - {ask: Why?}
