"""DP's error sweep by sweep, in the same form as the results of the sampling methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from mcpe_engine.arrays import Counts, Floats
from mcpe_engine.estimators.iteration import MOST_WORK, SweepLearner
from mcpe_engine.estimators.methods import Method
from mcpe_engine.experiments.results import MethodResult, Summary
from mcpe_engine.experiments.scoring import Schedule, rms_errors, schedule_for, state_index, yardstick_for
from mcpe_engine.problems.model import Problem


@dataclass(frozen=True)
class _Request:
    problem: Problem
    method: Method
    budget: float
    progress: Callable[[float], None] | None = field(compare=False)


@lru_cache(maxsize=4)
def _sweep(request: _Request) -> tuple[Counts, Floats, list[str]]:
    """Remembered, as DP is the same however the runs, the seed and the other methods are changed."""
    learner = SweepLearner(request.method, request.problem.at_episode(0), request.problem.gamma)
    kept, due = {0: learner.tables.V.copy()}, 1
    for sweeps in learner.run(request.budget):
        if sweeps == due:  # the count is not known beforehand, so each of the first 100 and then ever fewer
            kept[sweeps] = learner.tables.V.copy()
            due += 1 + sweeps // 100
        if request.progress and sweeps % 200 == 0:
            request.progress(1.0)
    kept[learner.rounds] = learner.tables.V
    return np.array(list(kept)), np.stack(list(kept.values())), learner.notes


def measure_sweeps(
    problem: Problem,
    method: Method,
    snapshots: int | Sequence[int],
    keep: Sequence[str],
    scored: tuple[str, ...] | None,
    budget: float,
    progress: Callable[[float], None] | None,
) -> tuple[MethodResult, list[str]]:
    """One run, with its notes. DP has the model, so it sees the true states, of the world as it starts."""
    checkpoints, values, notes = _sweep(_Request(problem, method, min(budget, MOST_WORK), progress))
    problem = replace(problem.at_episode(0), seen_as=None)
    yardstick, exact = yardstick_for(problem, scored)
    asked = snapshots if isinstance(snapshots, int) else np.searchsorted(checkpoints, snapshots).tolist()
    at = schedule_for(len(checkpoints) - 1, asked).snapshots
    shown = values[None, None, at]
    with np.errstate(all="ignore"):
        readings = rms_errors(values, yardstick, 0)[None, None], shown, np.zeros(shown.shape, np.int64)
        summary = Summary(
            problem, [method], checkpoints, readings, [state_index(problem, name) for name in keep]
        )
        schedule, no_steps = Schedule(checkpoints, checkpoints[at]), np.zeros_like(checkpoints)
        [result] = summary.results([method], schedule, no_steps, exact[np.zeros_like(at)], keep)
    notes = [f"{method.label}: {note[0].lower()}{note[1:]}" for note in notes]
    return result, ["DP samples nothing, so it is measured by sweeps, not by episodes.", *notes]
