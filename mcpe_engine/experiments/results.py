"""The statistics of a comparison. NaN means no data; an estimate that has diverged gives inf."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcpe_engine.arrays import Array, Counts, Floats
from mcpe_engine.estimators.methods import Method
from mcpe_engine.experiments.moments import Moments
from mcpe_engine.experiments.scoring import Schedule
from mcpe_engine.problems.model import Problem

KEPT_RUNS = 20


@dataclass(frozen=True, eq=False)
class MethodResult:
    """`checkpoints` and `snapshots` count `method.unit`s: episodes, passes or sweeps."""

    method: Method
    checkpoints: Counts
    steps: Floats  # by checkpoint, as are the next two: transitions sampled in a run, on average
    rms: Floats
    rms_se: Floats
    run_rms: Floats  # the first few runs × checkpoint
    final_rms: Floats  # by run
    average_rms: Floats  # by run: the mean over all rounds from the first
    snapshots: Counts
    exact: Floats  # snapshot × state, as are all down to `first_run_visits`
    mean: Floats
    bias: Floats
    bias_se: Floats
    variance: Floats
    variance_se: Floats
    mse: Floats
    mse_se: Floats
    share: Floats  # of the runs, that have an estimate
    visits: Floats  # mean N(s)
    first_run: Floats
    first_run_visits: Counts
    samples: Mapping[str, Floats]  # for each state in `keep`: run × snapshot


@dataclass(frozen=True, eq=False)
class Comparison:
    problem: Problem
    runs: int
    episodes: int
    seed: int
    horizon: int | None
    steps: int  # transitions sampled; the methods share them
    methods: dict[str, MethodResult]  # by the method as typed
    refused: dict[str, str]  # methods that give no number here, and why
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        """What `mcpe compare --json` prints. State statistics are after the last round."""
        states = {name: s for s, name in enumerate(self.problem.states) if not self.problem.terminal[s]}
        by_state = ("exact", "bias", "bias_se", "variance", "variance_se", "mse", "mse_se", "share")
        methods: dict[str, Any] = {}
        for text, result in self.methods.items():
            curves = {name: _finite(getattr(result, name)) for name in ("checkpoints", "rms", "rms_se")}
            methods[text] = {"unit": result.method.unit, **curves}
            for name in by_state:
                last = _finite(getattr(result, name)[-1])
                methods[text][name] = {state: last[s] for state, s in states.items()}
        for text, reason in self.refused.items():
            methods[text] = {
                "refused": reason,
                "rms": [],
                **{name: dict.fromkeys(states) for name in by_state},
            }
        settings = {
            "runs": self.runs,
            "episodes": self.episodes,
            "seed": self.seed,
            "gamma": self.problem.gamma,
        }
        return {
            **settings,
            "horizon": self.horizon,
            "steps": self.steps,
            "methods": methods,
            "notes": self.notes,
        }


def _finite(numbers: np.ndarray) -> list[float | None]:
    return [x if np.isfinite(x) else None for x in numbers.tolist()]


class Summary:
    """Some runs of several methods, reduced to what their statistics need."""

    def __init__(
        self,
        problem: Problem,
        methods: Sequence[Method],
        checkpoints: Counts,
        readings: tuple[Array, Array, Array],
        keep: Sequence[int],
    ) -> None:
        rms, values, visits = (part.swapaxes(0, 1) for part in readings)
        if problem.seen_as is not None:
            values, visits = values[..., problem.seen_as], visits[..., problem.seen_as]
        averages = np.array([method.rule.averages for method in methods])
        present = (visits > 0) | problem.terminal | ~averages[:, None, None]
        rms[np.isnan(rms)] = np.inf
        self.rms, self.values = Moments.of(rms, 2), Moments.of(values, 4, present)
        self.visits = visits.sum(axis=0)
        self.run_rms = rms[:KEPT_RUNS].copy()
        self.first_run, self.first_run_visits = np.where(present[0], values[0], np.nan), visits[0].copy()
        self.final_rms = [rms[..., -1].copy()]
        self.average_rms = [(rms[..., 1:] * np.diff(checkpoints)).sum(axis=-1) / max(checkpoints[-1], 1)]
        self.samples = [np.where(present[..., keep], values[..., keep], np.nan)]

    def extend(self, later: "Summary") -> None:
        self.rms, self.values = self.rms + later.rms, self.values + later.values
        self.visits += later.visits
        if len(self.run_rms) < KEPT_RUNS:
            self.run_rms = np.concatenate([self.run_rms, later.run_rms])[:KEPT_RUNS]
        self.final_rms += later.final_rms
        self.average_rms += later.average_rms
        self.samples += later.samples

    def results(
        self, methods: Sequence[Method], schedule: Schedule, steps: Counts, exact: Floats, keep: Sequence[str]
    ) -> list[MethodResult]:
        values, mean = self.values, self.values.mean
        final_rms, average_rms, samples = map(
            np.concatenate, (self.final_rms, self.average_rms, self.samples)
        )
        runs = len(final_rms)
        (variance, variance_se), (mse, mse_se) = values.mean_square(mean), values.mean_square(exact)
        diverged = (values.count > 0) & ~np.isfinite(variance)
        by_method = {
            "rms": np.where(np.isfinite(self.rms.mean), self.rms.mean, np.inf),
            "rms_se": self.rms.mean_se,
            "run_rms": self.run_rms.swapaxes(0, 1),
            "final_rms": final_rms.T,
            "average_rms": average_rms.T,
            "mean": mean,
            "bias": mean - exact,
            "bias_se": values.mean_se,
            "variance": np.where(diverged, np.inf, variance),
            "variance_se": variance_se,
            "mse": np.where(diverged, np.inf, mse),
            "mse_se": mse_se,
            "share": values.count / runs,
            "visits": self.visits / runs,
            "first_run": self.first_run,
            "first_run_visits": self.first_run_visits,
        }
        return [
            MethodResult(
                method=method,
                checkpoints=schedule.checkpoints.copy(),
                steps=steps / runs,
                snapshots=schedule.snapshots,
                exact=exact,
                samples={name: samples[:, m, :, k] for k, name in enumerate(keep)},
                **{name: statistic[m] for name, statistic in by_method.items()},
            )
            for m, method in enumerate(methods)
        ]
