"""A block of runs: what a runner is given, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcpe_engine.arrays import Counts, Flags, Floats
from mcpe_engine.episodes.sampler import Plan
from mcpe_engine.estimators.methods import Method
from mcpe_engine.experiments.scoring import Schedule, Yardstick
from mcpe_engine.problems.model import Problem


@dataclass(frozen=True, eq=False)
class Job:
    """Methods that share a kernel and their episodes, and so can be run together."""

    problem: Problem
    plan: Plan
    methods: Sequence[Method]
    episodes: int
    seed: int
    schedule: Schedule
    yardstick: Yardstick
    work: float  # of all the runs, in TD(0) steps
    stop: Flags  # set from outside to abandon the work


class Readings(NamedTuple):
    rms: Floats  # method × run × checkpoint
    values: Floats  # method × run × snapshot × state
    visits: Counts  # the same
    steps: Counts  # by checkpoint, summed over the runs
    tally: Counts  # episodes done so far, which is read while the block runs, and episodes cut off


def new_readings(job: Job, runs: int, tally: Counts) -> Readings:
    checkpoints, snapshots = map(len, job.schedule)
    shape = len(job.methods), runs, snapshots, len(job.problem.states)
    rms = np.empty((len(job.methods), runs, checkpoints))
    return Readings(rms, np.empty(shape), np.empty(shape, np.int64), np.zeros(checkpoints, np.int64), tally)
