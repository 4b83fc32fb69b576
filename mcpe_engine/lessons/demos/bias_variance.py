"""Bias, variance and mean squared error."""

from functools import cache

import numpy as np

from mcpe_engine.arrays import Floats
from mcpe_engine.exact import return_variance, value_array
from mcpe_engine.experiments.results import MethodResult
from mcpe_engine.experiments.series import Series
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.figures import Lines, Map, Result, Spread, Stack
from mcpe_engine.lessons.intervals import Z
from mcpe_engine.lessons.loop import loop_every_visit, loop_stays
from mcpe_engine.problems.loading import build_problem, spec_of
from mcpe_engine.problems.spec import World
from mcpe_engine.problems.variations import varied

METHODS = ("first-visit", "every-visit")
RUNS, MOST = 10_000, 30
COUNTS = np.arange(1, MOST + 1)
SHOWN = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30)
STAY = float(build_problem("loop").transitions.probability.max())


@cache
def _loop(stay: float) -> World:
    if stay == STAY:
        return "loop"
    rows = [
        {"from": "s", "to": to, "p": p, "reward": 1} for to, p in (("s", stay), ("End", round(1 - stay, 9)))
    ]
    return spec_of("loop").edited(transitions=rows, name="One-state loop")


def _runs(stay: float) -> list[MethodResult]:
    return kit.experiment(_loop(stay), METHODS, RUNS, MOST, MOST + 1, "s")


@cache
def _exact(stay: float) -> tuple[Floats, Floats]:
    """Bias and variance, each by method and number of episodes."""
    every = np.array([loop_every_visit(stay, int(n)) for n in COUNTS])
    spread = return_variance(build_problem(_loop(stay)))[0]
    return np.stack([0 * COUNTS, every[:, 0]]), np.stack([spread / COUNTS, every[:, 1]])


def _facts(stay: float, count: int) -> dict:
    (bias, variance), value = _exact(stay), value_array(build_problem(_loop(stay)))[0]
    facts = {"stay": stay, "episodes": count, "runs": RUNS, "value": value, "spread": variance[0, 0]}
    for m, (name, result) in enumerate(zip(("first", "every"), _runs(stay), strict=True)):
        b, v = bias[m, count - 1], variance[m, count - 1]
        facts |= {
            f"{name}_mean": result.mean[count, 0],
            f"{name}_measured": result.mse[count, 0],
            f"{name}_exact_mean": value + b,
            f"{name}_bias": b,
            f"{name}_bias_squared": b**2,
            f"{name}_variance": v,
            f"{name}_mse": b**2 + v,
        }
    return facts


@kit.demonstration("histogram", "Episodes in each run", SHOWN, 1)
def histogram(count: int) -> Result:
    facts, centres = _facts(STAY, count), np.arange(1.0, 41)
    edges = kit.edges_around(centres)
    chances = loop_stays(STAY, count)
    exact = np.histogram(1 + np.arange(len(chances)) / count, edges, weights=chances)[0]
    series = [kit.spread_of(result, "s", count, edges) for result in _runs(STAY)]
    figure = Spread(
        f"The estimates of {RUNS:,} runs",
        f"Estimate of V(s), up to {centres[-1]:g}",
        series,
        facts["value"],
        [Series("Exact, first-visit", centres, exact, role="exact")],
    )
    scenes = [
        kit.in_compare("loop", METHODS, RUNS, MOST, view="bias", at=count),
        kit.in_step("loop", *METHODS),
    ]
    return Result(facts, [Map("The one-state loop", "loop")], [figure], scenes, keep_setting=True)


@kit.demonstration("stack", "Episodes in each run", SHOWN, 1)
def stack(count: int) -> Result:
    bias, variance = _exact(STAY)
    mse = bias**2 + variance
    figures = [
        Stack(
            r.method.label,
            r.method.text,
            COUNTS,
            r.bias[1:, 0] ** 2,
            r.variance[1:, 0],
            exact,
            1.1 * mse.max(),
            [(count, "")],
        )
        for r, exact in zip(_runs(STAY), mse, strict=True)
    ]
    scenes = [kit.in_compare("loop", METHODS, RUNS, MOST, view="bias", at=count)]
    return Result(_facts(STAY, count), [Map("The one-state loop", "loop")], figures, scenes)


@kit.demonstration("overtaking", "Chance of staying", (0.5, 0.6, 0.7, 0.8, STAY, 0.95), STAY)
def overtaking(stay: float) -> Result:
    bias, variance = _exact(stay)
    mse = bias**2 + variance
    crossing = int(COUNTS[mse[0] < mse[1]][0])
    series = [kit.curve(result, result.mse[:, 0], result.mse_se[:, 0], 1) for result in _runs(stay)]
    series += [
        Series(f"Exact, {name}", COUNTS, y, role="exact") for name, y in zip(METHODS, mse, strict=True)
    ]
    figure = Lines(
        "Mean squared error",
        "Episodes",
        "MSE",
        series,
        log_x=True,
        log_y=True,
        marks=[(crossing, "first-visit leads")],
    )
    facts = _facts(stay, crossing) | {
        "crossing": crossing,
        "first_at_one": mse[0, 0],
        "every_at_one": mse[1, 0],
    }
    scenes = [
        kit.in_compare(_loop(stay), METHODS, RUNS, MOST, measure="mse", state="s", scale="log-log"),
        kit.in_build(_loop(stay)),
    ]
    return Result(facts, [Map("The one-state loop", "loop")], [figure], scenes)


@kit.demonstration("staying-ahead", "Discount γ", (0.3, 0.5, 0.7, 0.9, 1), 0.5)
def staying_ahead(gamma: float) -> Result:
    world, runs, moments = (
        varied("gridworld-4x4", gamma=gamma, name="4×4 gridworld"),
        200,
        (20, 50, 100, 200, 500, 1000, 2000),
    )
    results = kit.experiment(world, METHODS, runs, moments[-1], moments)
    inner = ~build_problem(world).terminal
    first, every = (result.mse[:, inner].mean(axis=1) for result in results)
    gap = results[0].final_rms ** 2 - results[1].final_rms ** 2  # by run, as both saw the same episodes
    clear = abs(gap.mean()) > Z * gap.std() / np.sqrt(runs)
    facts = {
        "gamma": gamma,
        "episodes": moments[-1],
        "runs": runs,
        "first": first[-1],
        "every": every[-1],
        "leader": f"{METHODS[int(gap.mean() > 0)]} MC" if clear else "neither, as far as these runs can tell",
    }
    series = [kit.curve(result, mse) for result, mse in zip(results, (first, every), strict=True)]
    figure = Lines("MSE, averaged over the cells", "Episodes", "MSE", series, log_x=True, log_y=True)
    scenes = [
        kit.in_compare(world, METHODS, runs, moments[-1], measure="mse", scale="log-log"),
        kit.in_build(world),
    ]
    return Result(facts, [Map("Exact values", world, results[0].exact[-1])], [figure], scenes)
