"""First-visit and every-visit Monte Carlo, and how sure an average is."""

from functools import cache

import numpy as np

from mcpe_engine.estimation import estimate
from mcpe_engine.exact import return_variance, value_array
from mcpe_engine.experiments.series import Series
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.figures import Lines, Map, Result
from mcpe_engine.lessons.intervals import CONFIDENCE, Intervals, Z, running_intervals
from mcpe_engine.mistakes.sequences import returns_of
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.spec import World

RUNS = 1000
COUNTS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 400)
EPISODES = np.arange(1, COUNTS[-1] + 1)


@kit.demonstration("visits", "Discount γ", kit.DISCOUNTS, 0.9)
def visits(gamma: float) -> Result:
    episode = kit.typed(kit.ROVER_EPISODE, gamma)
    returns = returns_of(episode.rewards.tolist(), gamma)
    first, every = (estimate(episode, method).values for method in ("first-visit", "every-visit"))
    facts = {
        "gamma": gamma,
        "first": first["s2"],
        "every": every["s2"],
        "last": returns[2],
        "sum": returns[1] + returns[2],
        "start": first["s3"],
    }
    figures = [
        kit.steps_table(episode, Return=returns),
        kit.estimates_table(episode, ("first-visit", "every-visit"), ("s1", "s2", "s3", "s4")),
    ]
    scenes = [kit.in_step("mars-rover", "first-visit", "every-visit", episode)]
    return Result(facts, [kit.steps_table(episode)], figures, scenes)


@cache
def _intervals(world: World, start: str) -> Intervals:
    # With α = 1 the start state's estimate is the latest episode's return.
    latest = ("constant-alpha:alpha=1,visit=first",)
    [result] = kit.experiment(world, latest, RUNS, len(EPISODES), len(EPISODES) + 1, start)
    return running_intervals(result.samples[start][:, 1:])


def _interval(world: World, start: str, count: int, run: int = 0) -> tuple[dict, Lines, Lines]:
    problem, s, runs = build_problem(world), kit.index_of(world, start), _intervals(world, start)
    exact, sigma = float(value_array(problem)[s]), float(np.sqrt(return_variance(problem)[s]))
    mean, half = runs.mean[run, :count], runs.half_width[run, :count]
    covered, missing = runs.covers(exact).mean(axis=0), np.isnan(runs.half_width).mean(axis=0)
    facts = {
        "episodes": count,
        "runs": RUNS,
        "confidence": CONFIDENCE,
        "z": Z,
        "value": exact,
        "sigma": sigma,
        "estimate": mean[-1],
        "half_width": "an unknown amount, since no two returns differ yet"
        if np.isnan(half[-1])
        else half[-1],
        "exact_half_width": Z * sigma / np.sqrt(count),
        "covered": covered[count - 1],
        "missing": missing[count - 1],
    }
    seen = Series("Estimate", EPISODES[:count], mean, mean - half, mean + half, "first-visit")
    reach = max(exact, Z * sigma / np.sqrt(25))
    one_run = Lines(
        f"One run's V({start})",
        "Episodes",
        "Value",
        [seen, kit.level("Exact value", [0, count], exact)],
        y_range=(exact - 1.2 * reach, exact + 1.2 * reach),
    )
    shares = [
        Series("Holds V", EPISODES, covered, method="first-visit"),
        Series("No interval", EPISODES, missing, method="dp"),
        kit.level("Promised", EPISODES, CONFIDENCE),
    ]
    return (
        facts,
        one_run,
        Lines(f"Over {RUNS:,} runs", "Episodes", "Share of runs", shares, log_x=True, marks=[(count, "")]),
    )


@kit.demonstration("interval", "Episodes", COUNTS, 100)
def interval(count: int) -> Result:
    facts, one_run, _ = _interval("random-walk", "C", count)
    facts |= {"twice": 2 * count, "fourfold": 4 * count, "tenfold": 10 * count}
    scenes = [
        kit.in_step("random-walk", "first-visit", episode=count - 1),
        kit.in_compare("random-walk", ["first-visit"], RUNS, count, view="bias"),
    ]
    return Result(facts, [Map("The random walk", "random-walk")], [one_run], scenes)


@kit.demonstration("rare-reward", "Episodes", COUNTS, 20)
def rare_reward(count: int) -> Result:
    world = kit.lesson_world("lottery")
    unlucky = int(np.isnan(_intervals(world, "Play").half_width[:, 19]).argmax())
    facts, one_run, shares = _interval(world, "Play", count, unlucky)
    rows = build_problem(world).transitions
    facts |= {"prize": rows.reward.max(), "chance": rows.probability[rows.reward.argmax()]}
    scenes = [kit.in_step(world, "first-visit", run=unlucky), kit.in_build(world)]
    return Result(facts, [Map("The lottery", world)], [shares, one_run], scenes, keep_setting=True)
