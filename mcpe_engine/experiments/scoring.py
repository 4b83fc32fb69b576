"""What estimates are measured against, and when."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from mcpe_engine.arrays import Counts, Floats
from mcpe_engine.compiled import compiled, jitable
from mcpe_engine.errors import InputError
from mcpe_engine.exact import observed_values, reachable, value_notes
from mcpe_engine.problems.model import Problem

MOST_CHECKPOINTS = 1000


class Yardstick(NamedTuple):
    exact: Floats  # two rows: before and after the rewards change
    weights: Floats  # each state's share of the mean squared error
    change_after: int


class Schedule(NamedTuple):
    checkpoints: Counts  # the rounds after which the RMS error is taken, from 0
    snapshots: Counts  # those of them at which every state's estimate is kept


@lru_cache(maxsize=16)
def yardstick_for(problem: Problem, scored: tuple[str, ...] | None) -> tuple[Yardstick, Floats]:
    """The yardstick, and the exact values as they are shown: NaN where there is none."""
    before = observed_values(problem)
    change = problem.change
    exact = np.stack(
        [before, before if change is None else observed_values(problem.at_episode(change.after))]
    )
    counted = np.flatnonzero(reachable(problem) & ~problem.terminal)
    if scored is not None:
        counted = np.array([state_index(problem, name) for name in scored], dtype=np.int64)
    if not len(counted):
        raise InputError("There is no state to evaluate: every start is a terminal state.")
    if np.isnan(exact[:, counted]).any():
        raise InputError(" ".join(["There is no error to measure.", *value_notes(problem)[:1]]))
    weights = np.bincount(problem.observations()[counted], minlength=len(before)) / len(counted)
    return Yardstick(np.nan_to_num(exact), weights, 0 if change is None else change.after), exact


def state_index(problem: Problem, name: str) -> int:
    if name not in problem.states:
        raise InputError(f"There is no state called '{name}'.")
    return problem.states.index(name)


def schedule_for(rounds: int, snapshots: int | Sequence[int]) -> Schedule:
    """`snapshots` is a list of rounds, or how many to spread. The last round is always one of them."""
    checkpoints = _spread(rounds, MOST_CHECKPOINTS + 1)
    if isinstance(snapshots, int):
        if not 1 <= snapshots <= MOST_CHECKPOINTS + 1:
            raise InputError(f"snapshots must be from 1 to {MOST_CHECKPOINTS + 1:,}.")
        return Schedule(checkpoints, checkpoints[_spread(len(checkpoints) - 1, snapshots)])
    listed = np.union1d(np.clip(np.array(snapshots, np.int64), 0, rounds), [rounds])
    return Schedule(np.union1d(checkpoints, listed), listed)


@lru_cache(maxsize=64)
def _spread(last: int, count: int) -> Counts:
    """Whole numbers from 0 to `last`: all of them, or half spaced evenly and half for a log axis."""
    if last < count:
        return np.arange(last + 1)
    even = np.linspace(last, 0, count - count // 2)
    return np.union1d(np.rint(even), np.rint(np.geomspace(1, last, count // 2))).astype(np.int64)


@partial(jitable, fastmath={"reassoc"})  # lets the sum be taken several states at a time
def rms_error(V: Floats, yardstick: Yardstick, episodes_done: int) -> float:
    exact, total = yardstick.exact[int(episodes_done > yardstick.change_after)], 0.0
    for s in range(len(V)):
        total += yardstick.weights[s] * (V[s] - exact[s]) ** 2
    return math.sqrt(total)


def _score_rows(values: Floats, yardstick: Yardstick, episodes_done: Counts, errors: Floats) -> None:
    for row in range(len(values)):
        errors[row] = rms_error(values[row], yardstick, episodes_done[row])


def rms_errors(values: Floats, yardstick: Yardstick, episodes_done: Counts | int) -> Floats:
    """The RMS error of each table in a stack, whose last axis is the state."""
    errors = np.empty(values.shape[:-1])
    rows = np.ascontiguousarray(values).reshape(errors.size, values.shape[-1])
    done = np.broadcast_to(episodes_done, errors.shape).flatten()
    compiled(_score_rows)(rows, yardstick, done, errors.reshape(-1))
    return errors
