"""Batch Monte Carlo, batch TD and what the data cost to use."""

import timeit
from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np

from mcpe_engine.compiled import compile_eagerly
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.estimation import estimate, start_learner
from mcpe_engine.estimators.batch import stable_step_limit
from mcpe_engine.estimators.iteration import ReplayLearner
from mcpe_engine.experiments.series import Series
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.figures import Figure, Lines, Map, Result, Table
from mcpe_engine.mistakes.sequences import returns_of
from mcpe_engine.problems.drawing import drawing_of_episodes
from mcpe_engine.problems.loading import build_problem

PAYING, PASSES = 6, 30
WALK, RUNS, COUNTS = "random-walk", 400, (10, 25, 50, 100)
ALPHAS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)


def _ab(paying: int = PAYING) -> Episodes:
    """Sutton & Barto's Example 6.4, with `paying` of the seven episodes from B paying 1."""
    return kit.typed("\n".join(["A,0,B,0", *["B,1"] * paying, *["B,0"] * (7 - paying)]), 1)


def _listing(episodes: Episodes) -> Table:
    lines = [", ".join(f"{state}, {reward:g}" for state, reward in steps) for steps in episodes.pairs()]
    rows = [(line, lines.count(line)) for line in dict.fromkeys(lines)]
    return Table(f"The {len(episodes)} episodes", ("State, reward, …", "Times seen"), rows)


def _misfit(episodes: Episodes, values: dict) -> float:
    """The summed squared error on the observed returns."""
    return sum(
        (G - values[state]) ** 2
        for steps in episodes.pairs()
        for (state, _), G in zip(steps, returns_of([reward for _, reward in steps], 1), strict=True)
    )


def _step_limit(episodes: Episodes) -> float:
    return stable_step_limit(episodes, np.bincount(episodes.states, minlength=len(episodes.names)), 1) or 0


def _replayer(method: str, episodes: Episodes) -> ReplayLearner:
    learner = start_learner(method, episodes)
    assert isinstance(learner, ReplayLearner)
    return learner


@kit.demonstration("ab", "Episodes from B that paid", range(8), PAYING)
def ab(paying: int) -> Result:
    episodes, methods = _ab(paying), ("batch-mc", "batch-td", "certainty-equivalence")
    mc, td, model = (estimate(episodes, method).values for method in methods)
    facts = {
        "episodes": len(episodes),
        "paying": paying,
        "B": td["B"],
        "mc": mc["A"],
        "td": td["A"],
        "midway": ((mc["A"] or 0) + (td["A"] or 0)) / 2,
        "mc_misfit": _misfit(episodes, mc),
        "td_misfit": _misfit(episodes, td),
    }
    figures: list[Figure] = [
        Map("The fitted model and its values", drawing_of_episodes(episodes), model, (0, 1)),
        kit.estimates_table(episodes, methods[:2], "AB"),
    ]
    scenes = [kit.in_step("ab", methods[0], methods[2], episodes), kit.in_build("ab")]
    return Result(facts, [_listing(episodes)], figures, scenes, keep_setting=True)


@kit.demonstration("replay", "Step size α", (0.02, 0.05, 0.1, 0.15, 0.2, 0.24, 0.25, 0.26, 0.3), 0.3)
def replay(alpha: float) -> Result:
    episodes = _ab()
    B, answer = episodes.names.index("B"), float(estimate(episodes, "batch-td").values["B"] or 0)
    methods = {way: f"batch-td:replay={way},alpha={alpha},passes={PASSES}" for way in ("summed", "resampled")}
    history = {}
    for way, method in methods.items():
        learner = _replayer(method, episodes)
        history[way] = np.array([learner.tables.V[B], *(learner.tables.V[B] for _ in learner.run())])
    visits, passes = int((episodes.states == B).sum()), np.arange(PASSES + 1)
    facts = {
        "alpha": alpha,
        "passes": PASSES,
        "answer": answer,
        "visits": visits,
        "factor": round(1 - visits * alpha, 9),
        "limit": _step_limit(episodes),
        "summed": history["summed"][-1],
        "resampled": history["resampled"][-1],
    }
    series = [
        Series("Summed", passes, history["summed"], method="batch-td"),
        Series("Resampled", passes, history["resampled"], method="certainty-equivalence"),
        kit.level("Batch answer", passes, answer),
    ]
    figure = Lines("V(B), pass by pass", "Passes", "V(B)", series, y_range=(-1, 2.5))
    return Result(
        facts,
        [_listing(episodes)],
        [figure],
        [kit.in_step("ab", methods["summed"], methods["resampled"], episodes)],
        keep_setting=True,
    )


def seconds_for(episodes: Episodes, method: str) -> float:
    """The best of a few tries, compiled: the first pays for loading, and others' work may delay any."""
    with compile_eagerly():
        return min(timeit.repeat(partial(estimate, episodes, method), number=1, repeat=4))


@kit.demonstration("efficiency", "Episodes", COUNTS, 25)
def efficiency(count: int) -> Result:
    online = tuple(f"td0:alpha={alpha}" for alpha in ALPHAS)
    *tried, mc, model = kit.experiment(WALK, (*online, "batch-mc", "batch-td"), RUNS, COUNTS[-1])
    td = min(tried, key=lambda result: result.rms[count])
    episodes = sample_episodes(build_problem(WALK), count)
    replayed = f"batch-td:replay=summed,alpha={_step_limit(episodes) / 2:.3g}"
    learner = _replayer(replayed, episodes)
    deque(learner.run(), maxlen=0)
    # Replay converges to the fitted model's values, so the two have the same error.
    entries = {
        "td": ("TD(0), one pass", td.method.text, td, 1),
        "mc": ("Batch MC", "batch-mc", mc, 1),
        "model": ("Certainty equivalence", "certainty-equivalence", model, 1),
        "replay": ("Batch TD by replay", replayed, model, learner.rounds),
    }
    facts: dict = {"episodes": count, "runs": RUNS, "steps": episodes.steps, "passes": learner.rounds}
    facts["alpha"] = float(td.method.values["alpha"].scale)
    rows, costs = [], []
    for key, (name, method, result, passes) in entries.items():
        error, milliseconds = result.rms[count], 1000 * seconds_for(episodes, method)
        facts |= {f"{key}_error": error, f"{key}_ms": milliseconds}
        rows.append((name, error, passes * episodes.steps, milliseconds))
        costs.append(Series(name, [milliseconds], [error], method=method))
    curves = [
        replace(kit.error_curve(result), label=name, method=method)
        for name, method, result, _ in list(entries.values())[:3]
    ]
    figures: list[Figure] = [
        Lines("Error against data", "Episodes", "RMS error", curves, marks=[(count, "")], y_range=(0, 0.4)),
        Lines("Error against computation", "Milliseconds", "RMS error", costs, log_x=True, y_range=(0, 0.2)),
        Table(f"From {count} episodes", ("Method", "RMS error", "Steps read", "Milliseconds"), rows),
    ]
    scenes = [kit.in_compare(WALK, [td.method.text, "batch-mc", "certainty-equivalence"], RUNS, COUNTS[-1])]
    return Result(facts, [Map("The random walk", WALK)], figures, scenes)
