"""Runs of the methods that keep their episodes: a model refitted at each checkpoint, and replay."""

import numpy as np

from mcpe_engine.episodes.sampler import as_observed, sample_runs
from mcpe_engine.estimators.batch import fitted_values
from mcpe_engine.estimators.iteration import ReplayLearner
from mcpe_engine.estimators.learners import initial_values
from mcpe_engine.experiments.job import Job, Readings
from mcpe_engine.experiments.scoring import rms_errors

_PIECE = 400_000  # steps sampled, or counts held, at a time


def run_models(job: Job, runs: range, readings: Readings) -> None:
    problem, (checkpoints, snapshots), size = job.problem, job.schedule, len(job.problem.states)
    seen, rows = problem.observations().astype(np.int64), problem.transitions
    moves = np.unique((seen[rows.state] * size + seen[rows.next_state])[problem.outcome_chances() > 0])
    state, next_state = np.divmod(moves, size)
    leaves = np.flatnonzero(np.r_[True, np.diff(state) > 0])
    initial = initial_values(job.methods[0], problem.terminal)
    counts, paid = np.zeros((len(runs), 1, len(moves))), np.zeros((len(runs), 1, size))
    most_checkpoints = max(1, _PIECE // counts.size)
    most_episodes = max(1, int(_PIECE / len(runs) / job.plan.mean_length))
    done = taken = 0
    while taken < len(checkpoints) and not job.stop[0]:
        last = min(done + most_episodes, checkpoints[min(taken + most_checkpoints, len(checkpoints) - 1)])
        due = checkpoints[taken : np.searchsorted(checkpoints, last, side="right")]
        episodes = as_observed(sample_runs(problem, job.plan, job.seed, runs, range(done, last)), problem)
        # A step is filed under its run and the first checkpoint after it; the last file is for none yet.
        files = np.arange(len(runs))[:, None] * (len(due) + 1) + np.searchsorted(
            due, np.arange(done, last) + 1
        )
        file = np.repeat(files.ravel(), np.diff(episodes.offsets))
        move = np.searchsorted(moves, episodes.states * np.int64(size) + episodes.next_states)
        shape = len(runs), len(due) + 1
        counts = counts[:, -1:] + _running_totals(file * len(moves) + move, None, (*shape, len(moves)))
        paid = paid[:, -1:] + _running_totals(file * size + episodes.states, episodes.rewards, (*shape, size))
        if len(due):
            so_far = counts[:, :-1].reshape(-1, len(moves))
            values = fitted_values(
                (state, next_state),
                so_far,
                paid[:, :-1].reshape(-1, size),
                initial,
                problem.gamma,
                job.plan.horizon is not None,
            )
            values = values.reshape(len(runs), len(due), size)
            readings.rms[0, :, taken : taken + len(due)] = rms_errors(values, job.yardstick, due)
            readings.steps[taken : taken + len(due)] = counts[:, :-1].sum(axis=(0, 2))
            _, here, there = np.intersect1d(due, snapshots, return_indices=True)
            visits = np.zeros((len(runs), len(here), size))
            visits[:, :, state[leaves]] = np.add.reduceat(counts[:, here], leaves, axis=2)
            readings.values[0][:, there], readings.visits[0][:, there] = values[:, here], visits
        readings.tally[0] += len(episodes)
        readings.tally[1] += episodes.cut_off.sum()
        done, taken = last, taken + len(due)


def _running_totals(index: np.ndarray, amounts: np.ndarray | None, shape: tuple[int, int, int]) -> np.ndarray:
    return np.bincount(index, amounts, int(np.prod(shape))).reshape(shape).cumsum(axis=1)


def run_replays(job: Job, runs: range, readings: Readings) -> str | None:
    """Each run replays its own episodes. Returns why the step size cannot converge, if so."""
    problem, (checkpoints, snapshots), method = job.problem, job.schedule, job.methods[0]
    instability = None
    for i, run in enumerate(runs):
        batch = sample_runs(problem, job.plan, job.seed, range(run, run + 1), range(job.episodes))
        readings.steps[:] += batch.steps
        readings.tally[0] += len(batch)
        readings.tally[1] += batch.cut_off.sum()
        if method.needs_endings and batch.cut_off.any():
            continue
        learner = ReplayLearner(method, as_observed(batch, problem), problem.gamma)
        instability = instability or learner.instability
        values, visits = [], []
        for passes in checkpoints:
            while learner.rounds < passes:
                if job.stop[0]:
                    return None
                learner.iterate()
            values.append(learner.tables.V.copy())
            if passes in snapshots:
                visits.append(learner.tables.N.copy())
        stacked = np.stack(values)
        readings.rms[0, i] = rms_errors(stacked, job.yardstick, job.episodes)
        readings.values[0, i], readings.visits[0, i] = stacked[np.isin(checkpoints, snapshots)], visits
    return instability
