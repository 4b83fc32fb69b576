# An 80-minute class. tests/lectures checks each number that a caption states.
format: 1
title: Policy evaluation in 80 minutes
slides:
  - title: How good is this policy?
    caption: |-
      V(s) is the return that we expect from state s. Today: how to find it.

      1. With a model: dynamic programming (15 minutes)
      2. From whole episodes: Monte Carlo (25 minutes)
      3. From single steps: temporal differences (20 minutes)
      4. From another policy's episodes, and from a fixed batch (15 minutes)
      5. Which to use when (5 minutes)

  - title: A return is worked out backwards
    caption: Each return is a reward plus γ times the return that follows. Guess each number before it is shown.
    scene: {step: {episodes: "gamma = 0.5\nA,1,B,0,C,4", guess: true}}

  - title: Value is the expected return
    caption: A random policy pays −1 a step until it reaches an end. One return is a sample; the mean of many comes close to V(s).
    scene: {page: compare, world: gridworld-4x4, compare: {view: maps, methods: [first-visit], episodes: 10000}}

  - title: With a model, back up each state
    caption: A backup averages over all that can happen next, using the values that we have so far. The dashed states are the ones read.
    scene: {world: gridworld-4x4, step: {method: dp, episode: 1}}

  - title: Sweep after sweep
    caption: The news of the corners spreads one step a sweep. DP bootstraps, and it needs the model.
    scene:
      page: compare
      world: gridworld-4x4
      compare: {view: maps, methods: ["dp:sweeps=1", "dp:sweeps=2", "dp:sweeps=3", "dp:sweeps=10", "dp:sweeps=100"]}

  - title: No model? Average the returns
    caption: Monte Carlo walks an episode to its end, works out the returns, and adds each to its state's average.
    scene: {world: aima-4x3, seed: 1, step: {method: first-visit}}

  - title: First visit, or every visit?
    caption: A is visited twice. What does each method make of V(A)?
    scene: {step: {method: first-visit, beside: every-visit, episodes: "A,1,B,2,A,4", frame: 6, guess: true}}

  - title: The average closes in
    caption: Each press is one more episode. On the right are the returns behind V(C), whose exact value is 0.5.
    episodes: 15
    scene: {world: random-walk, step: {method: first-visit, stride: episode, selected: C}}

  - title: Bias, variance and MSE
    caption: MSE = variance + bias². First-visit is unbiased. Every-visit is biased, though less and less; either can have the lower MSE.
    scene:
      page: compare
      world: loop
      compare: {view: bias, methods: [first-visit, every-visit], runs: 5000, episodes: 20, at: 1}

  - title: A running average, and a forgetful one
    caption: Moving 1/N of the way to each return is the average. Moving a constant share α lets old returns fade.
    episodes: 2
    scene: {step: {method: incremental, beside: "constant-alpha:alpha=0.5", episodes: "A,4\nA,0\nA,8", episode: 1, fractions: true}}

  - title: When the world changes
    caption: Constant α tracks the new value, and 1/N lags behind. The price of α is that a single run (a thin line) never settles.
    scene:
      page: compare
      world: changing
      compare: {view: curves, methods: [incremental, "constant-alpha:alpha=0.02"], measure: estimate, state: C, episodes: 300, single_runs: true}

  - title: TD(0) does not wait
    caption: Its target is the reward plus the estimate of the next state, so it learns during the episode while Monte Carlo waits.
    scene: {world: gridworld-4x4, seed: 6, step: {method: "constant-alpha:alpha=0.5", beside: "td0:alpha=0.5"}}

  - title: Make an episode together
    caption: S starts steering, and the arrow keys move the agent. Then G hides each new number, so that you can guess it.
    scene: {world: random-walk, seed: 3, step: {method: "constant-alpha:alpha=0.5,initial=0.5", beside: "td0:alpha=0.5,initial=0.5"}}

  - title: Which learns faster?
    caption: At these step sizes TD(0) does, as is typical but not guaranteed. It is biased by its initial values, and its targets vary less.
    scene:
      page: compare
      world: random-walk
      compare: {view: curves, methods: ["td0:alpha=0.1,initial=0.5", "constant-alpha:alpha=0.03,initial=0.5"], episodes: 60}

  - title: A task with no end
    caption: There is no complete return for Monte Carlo to average. TD(0) needs none.
    episodes: 5
    scene: {world: gridworld-5x5, step: {method: first-visit, beside: "td0:alpha=0.1", stride: episode}}

  - title: Between TD(0) and Monte Carlo
    caption: A trace marks each recent state, and every marked state takes its share of the TD error.
    scene: {world: aima-4x3, seed: 1, step: {method: "td-lambda:lambda=0.8,alpha=0.5"}}

  - title: When states are not Markov
    caption: A leads to X, which pays 1, and B to Y, which pays 0, but X and Y look alike. Monte Carlo still finds V(A) = 1; TD(0) bootstraps from the blend of the two, and does not.
    scene:
      page: compare
      world: aliased
      compare: {view: curves, methods: [first-visit, "td0:alpha=0.1"], measure: estimate, state: A, episodes: 300}

  - title: Another policy's episodes
    caption: The ratio ρ = Π π/b reweights each return. Ordinary IS divides by the count, and weighted IS by the sum of the weights.
    episodes: 2
    scene:
      step:
        method: ordinary-is
        beside: weighted-is
        episodes: "A,right,π=1,b=1/2,0,B,right,π=1,b=1/2,1\nA,left,π=0,b=1/2,0"

  - title: Unbiased is not enough
    caption: One hand of Blackjack. Ordinary IS is unbiased, but its variance can be huge, or infinite. Weighted IS is biased, consistent and much calmer.
    scene:
      page: compare
      world: blackjack
      compare: {view: curves, methods: [ordinary-is, weighted-is], measure: mse, scale: log-x, episodes: 1000}

  - title: "Eight episodes: what is V(A)?"
    caption: A was seen once, went to B and was paid nothing. B paid 1 in six episodes of eight. Take a vote. Then each press adds one episode.
    episodes: 8
    scene: {step: {method: batch-mc, beside: batch-td, episodes: "A,0,B,0\nB,1\nB,1\nB,1\nB,1\nB,1\nB,1\nB,0", stride: episode}}

  - title: Replay finds the fitted model's values
    caption: Each press replays all eight episodes. TD(0) takes V(A) towards 0.75, the certainty-equivalence answer.
    episodes: 15
    scene:
      step:
        method: "batch-td:replay=summed,alpha=0.2"
        beside: certainty-equivalence
        episodes: "A,0,B,0\nB,1\nB,1\nB,1\nB,1\nB,1\nB,1\nB,0"
        stride: episode

  - title: Which to use when
    caption: |-
      DP needs a model. It bootstraps, and works on tasks with no end.

      Monte Carlo needs endings, but no model and no Markov states. First-visit MC is unbiased, given a visit.

      TD(0) needs neither a model nor endings, and learns at every step. It is biased, and relies on Markov states.

      If states are Markov, certainty equivalence gets the most from each episode, and pays for it with a linear solve.
