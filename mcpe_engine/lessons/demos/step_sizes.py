"""Incremental Monte Carlo and constant step sizes."""

from dataclasses import replace

import numpy as np

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.estimation import estimate
from mcpe_engine.experiments.series import Series
from mcpe_engine.experiments.theory import theory
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.demos.off_policy import episode_ratios, leaning_walk
from mcpe_engine.lessons.figures import Bars, Lines, Map, Result, Table
from mcpe_engine.lessons.weights import return_weights
from mcpe_engine.problems.loading import build_problem

WALK, RUNS = "random-walk", 1000
ALPHAS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
RETURNS = 12


@kit.demonstration("incremental", "Returns so far", range(2, 21), 5)
def incremental(count: int) -> Result:
    episodes = sample_episodes(build_problem("loop"), count)
    methods, counts = ("first-visit", "incremental:visit=first"), range(1, count + 1)
    average, running = (
        np.array([estimate(episodes.part(0, n), method).values["s"] for n in counts]) for method in methods
    )
    returns = np.array([estimate(episodes.part(n - 1, n), "first-visit").values["s"] for n in counts])
    facts = {
        "count": count,
        "before_count": count - 1,
        "before": running[-2],
        "return": returns[-1],
        "after": running[-1],
        "average": average[-1],
        "gap": np.abs(average - running).max().round(9),
    }
    series = [
        Series("Returns", counts, returns, method="dp"),
        Series("Incremental", counts, running, method=methods[1]),
        Series("Sum ÷ count", counts, average, role="exact"),
    ]
    setting = Table("The returns so far", ("N(s)", "Return"), list(zip(counts, returns, strict=True)))
    figure = Lines("Two ways to the same estimate", "Returns so far", "V(s)", series, markers=True)
    return Result(facts, [setting], [figure], [kit.in_step("loop", *methods)])


@kit.demonstration("weights", "Step size α", (*ALPHAS, 0.8, 1), 0.2)
def weights(alpha: float) -> Result:
    world, order = leaning_walk(), np.arange(1, RETURNS + 1)
    ratios = episode_ratios(sample_episodes(build_problem(world), RETURNS, behaviour=True))
    methods = {
        "1/N": "incremental",
        "Constant α": f"constant-alpha:alpha={alpha}",
        "Importance ratios": "weighted-is",
    }
    series = [
        Series(name, order, return_weights(method, ratios), method=method) for name, method in methods.items()
    ]
    even, recent, corrected = (np.asarray(each.y) for each in series)
    facts = {
        "alpha": alpha,
        "count": RETURNS,
        "even": even[0],
        "newest": recent[-1],
        "oldest": recent[0],
        "initial": round(1 - recent.sum(), 12),
        "heaviest": int(corrected.argmax()) + 1,
        "heaviest_weight": corrected.max(),
    }
    titles = "Return, oldest first", "Weight"
    setting = Bars("The weights in a plain average", *titles, series[:1])
    scenes = [kit.in_step(WALK, "incremental", methods["Constant α"])]
    return Result(
        facts, [setting], [Lines("The weight of each past return", *titles, series, markers=True)], scenes
    )


@kit.demonstration("never-settles", "Step size α", ALPHAS, 0.1)
def never_settles(alpha: float) -> Result:
    method, C, episodes = f"constant-alpha:alpha={alpha},visit=first", kit.index_of(WALK, "C"), 1000
    [average], [constant] = (kit.experiment(WALK, (m,), RUNS, episodes, 60) for m in ("first-visit", method))
    counts = constant.snapshots[1:]
    exact = theory(build_problem(WALK), method, "C", counts)
    assert exact and exact.mse is not None
    facts = {
        "alpha": alpha,
        "episodes": episodes,
        "runs": RUNS,
        "floor": exact.mse[-1],
        "mse": constant.mse[-1, C],
        "average_mse": average.mse[-1, C],
    }
    series = [
        *(kit.curve(result, result.mse[:, C], result.mse_se[:, C], 1) for result in (average, constant)),
        Series("Exact, constant α", counts, exact.mse, role="exact"),
    ]
    figure = Lines("Mean squared error of V(C)", "Episodes", "MSE", series, log_x=True, log_y=True)
    scenes = [
        kit.in_compare(
            WALK, ["first-visit", method], RUNS, episodes, measure="mse", state="C", scale="log-log"
        )
    ]
    return Result(facts, [Map("The random walk", WALK)], [figure], scenes)


@kit.demonstration("tracking", "Step size α", ALPHAS, 0.1)
def tracking(alpha: float) -> Result:
    world, C = "changing", kit.index_of("changing", "C")
    problem = build_problem(world)
    assert problem.change is not None
    after, methods = (
        problem.change.after,
        ("incremental:visit=first", f"constant-alpha:alpha={alpha},visit=first"),
    )
    moments = tuple(sorted({*range(0, 3 * after + 1, 4), after + 1}))
    [average], [constant] = (kit.experiment(world, (method,), RUNS, 3 * after, moments) for method in methods)
    later = kit.snapshot(average, 2 * after)
    facts = {
        "alpha": alpha,
        "runs": RUNS,
        "after": after,
        "prize": problem.transitions.reward.max(),
        "fine": problem.change.reward.min(),
        "old": average.exact[0, C],
        "new": average.exact[-1, C],
        "midway": round((average.exact[0, C] + average.exact[-1, C]) / 2, 9),
        "average": average.mean[later, C],
        "constant": constant.mean[later, C],
        "memory": 1 / alpha,
    }
    series = [
        replace(kit.curve(average, average.mean[:, C], start=1), label="1/N"),
        replace(kit.curve(constant, constant.mean[:, C]), label="Constant α"),
        Series("One constant-α run", moments, constant.first_run[:, C], method=methods[1], role="run"),
        Series("Exact value", moments, average.exact[:, C], role="exact"),
    ]
    figure = Lines(f"V(C), averaged over {RUNS:,} runs", "Episodes", "Value", series, y_range=(-1, 1))
    setting = Lines("The exact value of C", "Episodes", "Value", series[-1:], y_range=(-1, 1))
    return Result(
        facts,
        [setting],
        [figure],
        [kit.in_compare(world, methods, RUNS, 3 * after, measure="estimate", state="C"), kit.in_build(world)],
    )
