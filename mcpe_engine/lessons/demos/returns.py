"""Returns, discounting and value."""

import math

import numpy as np

from mcpe_engine.estimation import estimate
from mcpe_engine.exact import value_array
from mcpe_engine.experiments.series import Series, histogram
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.figures import Bars, Figure, Lines, Map, Result, Spread
from mcpe_engine.mistakes.sequences import mistaken_returns, returns_of
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.variations import varied

EPISODES = 4000


@kit.demonstration("discounting", "Discount γ", kit.DISCOUNTS, 0.5)
def discounting(gamma: float) -> Result:
    episode = kit.typed("A,1,B,0,C,4", gamma)
    rewards, steps = episode.rewards.tolist(), np.arange(episode.steps)
    returns, wrong = returns_of(rewards, gamma), mistaken_returns(rewards, gamma)
    facts = {
        "gamma": gamma,
        **{f"reward{t}": reward for t, reward in enumerate(rewards)},
        **{f"G{t}": G for t, G in enumerate(returns)},
        "late": wrong["discount-late"][0],
        "early": wrong["discount-early"][0],
        "total": sum(rewards),
    }
    series = [
        Series("Paid", steps, rewards, method="dp"),
        Series("Counted", steps, gamma**steps * rewards, method="first-visit"),
    ]
    figures: list[Figure] = [
        kit.steps_table(episode, Return=returns),
        Bars("What each reward adds to the first return", "Step t", "Reward", series),
    ]
    scenes = [kit.in_step("ab", "first-visit", episodes=episode)]
    return Result(facts, [kit.steps_table(episode)], figures, scenes)


@kit.demonstration("value", "Discount γ", (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1), 1)
def value(gamma: float) -> Result:
    world, C = varied("random-walk", gamma=gamma, name="Random walk"), kit.index_of("random-walk", "C")
    [one] = kit.experiment(world, ("first-visit",), EPISODES, 1, keep="C")
    exact, returns = one.exact[-1], one.samples["C"][:, -1]
    facts = {
        "gamma": gamma,
        "episodes": EPISODES,
        "prize": build_problem(world).transitions.reward.max(),
        "value": exact[C],
        "mean": one.mean[-1, C],
        "error": one.bias_se[-1, C],
        "nothing": np.mean(returns == 0),
        "equal": int(np.isclose(returns, exact[C]).sum()),
    }
    shares = histogram("Returns", returns, kit.edges_around(np.linspace(0, 1, 21)), "first-visit")
    figures: list[Figure] = [
        Spread(f"{EPISODES:,} runs of one episode from C", "Return", [shares], exact[C]),
        Map("Exact values", world, exact, (0, 1)),
    ]
    scenes = [kit.in_build(world), kit.in_step(world, "first-visit")]
    return Result(facts, [Map("The random walk", world)], figures, scenes)


@kit.demonstration("endless", "Discount γ", (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1), 0.9)
def endless(gamma: float) -> Result:
    world = kit.lesson_world("endless").edited(gamma=gamma)
    problem, steps = build_problem(world), np.arange(0, 101, 2)
    exact = float(value_array(problem)[0])
    sums = [estimate(problem, f"dp:sweeps={k}").values["A"] for k in steps]
    facts = {
        "gamma": gamma,
        "reward": problem.transitions.reward[0],
        "value": "not finite" if math.isnan(exact) else exact,
        "steps": steps[-1],
        "sum": sums[-1],
    }
    series = [Series("Sum so far", steps, np.array(sums), method="dp")]
    if not math.isnan(exact):
        series.append(kit.level("Exact value", steps, exact))
    figure = Lines("Adding up the discounted rewards", "Steps", "Sum", series)
    scenes = [kit.in_build(world), kit.in_step(world, "dp:sweeps=100")]
    return Result(facts, [Map("A loop with no ending", world)], [figure], scenes)
