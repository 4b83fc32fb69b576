"""A comparison's statistics as series: against episodes for one state or all, and against states."""

from typing import Any

import numpy as np

from mcpe_engine.arrays import Counts, Floats
from mcpe_engine.exact import reachable
from mcpe_engine.experiments.results import Comparison, MethodResult
from mcpe_engine.experiments.scoring import state_index
from mcpe_engine.experiments.series import Series, with_interval
from mcpe_engine.experiments.theory import Theory, return_moments, theory
from mcpe_engine.problems.model import Problem

SHOWN_RUNS = 10
UNITS = {"episode": "Episodes", "pass": "Passes", "sweep": "Sweeps"}
MEASURES = {"rms": "RMS error", "estimate": "Estimate", "bias": "Bias", "variance": "Variance", "mse": "MSE"}


def measure_title(measure: str, state: str | None) -> str:
    if measure == "rms":
        return "RMS error" if state is None else f"Absolute error of V({state})"
    return f"{MEASURES[measure]} of V({state})"


def evaluated_states(problem: Problem) -> list[str]:
    """The states that a sampling method can learn about."""
    return [problem.states[s] for s in np.flatnonzero(reachable(problem) & ~problem.terminal)]


def likeliest_start(problem: Problem) -> str:
    return problem.states[int(np.argmax(problem.start * ~problem.terminal))]


def snapshot_at(result: MethodResult, at: int | None) -> int:
    """The index of the last snapshot taken by round `at`; None is the end."""
    last = len(result.snapshots) - 1
    return last if at is None else max(int(np.searchsorted(result.snapshots, at, side="right")) - 1, 0)


def after(result: MethodResult, snapshot: int) -> str:
    """Such as "12 episodes" or "1 sweep"."""
    count, unit = int(result.snapshots[snapshot]), result.method.unit
    return f"{count:,} {unit if count == 1 else UNITS[unit].lower()}"


def sampled(comparison: Comparison) -> list[MethodResult]:
    """All but DP, which draws no samples and so has no spread."""
    return [result for result in comparison.methods.values() if result.method.unit != "sweep"]


def theory_of(comparison: Comparison, result: MethodResult, state: str) -> Theory | None:
    """At each of the result's snapshots."""
    if comparison.horizon is not None:
        return None
    return theory(comparison.problem, result.method, state, result.snapshots)


def curve_series(
    comparison: Comparison,
    measure: str = "rms",
    state: str | None = None,
    by_steps: bool = False,
    single_runs: bool = False,
    unit: str | None = None,
) -> list[Series]:
    """A line for each method that counts in `unit`s, with what is known exactly after them.

    "rms" is over the states that the comparison scored. Single runs of an estimate need `state` to be kept.
    """
    lines, exact = [], []
    for text, result in comparison.methods.items():
        if unit not in (None, result.method.unit):
            continue
        label, runs = result.method.label, comparison.runs
        if measure == "rms" or state is None:
            x = _across(result, result.checkpoints, by_steps)
            lines.append(with_interval(label, x, result.rms, result.rms_se, runs, text))
            singles = result.run_rms
        else:
            s, x = state_index(comparison.problem, state), _across(result, result.snapshots, by_steps)
            mean, se = _statistic(result, measure)
            known = theory_of(comparison, result, state)
            if known and known.variance is not None and np.isinf(known.variance).any():
                lines.append(Series(label, x, mean[:, s], method=text))  # a band would promise too much
            else:
                lines.append(with_interval(label, x, mean[:, s], se[:, s], result.share[:, s] * runs, text))
            singles = result.samples.get(state, np.empty(0)) if measure == "estimate" else np.empty(0)
            if measure == "estimate":
                exact = [Series("Exact value", x, result.exact[:, s], role="exact")]
            else:
                exact += theory_series(known, measure, x, f"{label}, in theory")
        if single_runs and result.method.unit != "sweep":
            lines += [
                Series(f"{label}, run {run + 1}", x, y, method=text, role="run", run=run)
                for run, y in enumerate(singles[:SHOWN_RUNS])
            ]
    return lines + exact


def theory_series(known: Theory | None, measure: str, x: Any, label: str) -> list[Series]:
    """One line, or none if this measure has no finite formula."""
    y = None if known is None else getattr(known, measure)
    return [Series(label, x, y, role="exact")] if y is not None and np.isfinite(y).any() else []


def round_at(result: MethodResult, x: float, by_steps: bool) -> int:
    """The episode (or pass) that lies at `x` on a curve's axis."""
    across = _across(result, result.checkpoints, by_steps)
    return int(result.checkpoints[np.argmin(np.abs(across - x))])


def state_series(comparison: Comparison, measure: str, at: int | None) -> list[Series]:
    """Each method's statistic for every state, at one time."""
    names = evaluated_states(comparison.problem)
    states = np.flatnonzero(np.isin(comparison.problem.states, names))
    series = []
    for result in sampled(comparison):
        k = snapshot_at(result, at)
        mean, se = (part[k, states] for part in _statistic(result, measure))
        runs = result.share[k, states] * comparison.runs
        series.append(with_interval(result.method.label, names, mean, se, runs, result.method.text))
    return series


def profile_series(comparison: Comparison) -> list[Series]:
    """The first method's first run: its estimates across the states, a line for each snapshot."""
    result, states = sampled(comparison)[0], np.flatnonzero(~comparison.problem.terminal)
    names = [comparison.problem.states[s] for s in states]
    lines = [
        Series(after(result, k), names, values[states], method=result.method.text)
        for k, values in enumerate(result.first_run)
    ]
    return [*lines, Series("Exact value", names, result.exact[-1, states], role="exact")]


def statistics_table(comparison: Comparison) -> list[list[Any]]:
    """A header, and a row for each method, snapshot and state."""
    problem = comparison.problem
    states = np.flatnonzero(reachable(problem) & ~problem.terminal)
    columns = {
        "exact": "Exact value",
        "mean": "Mean estimate",
        "bias": "Bias",
        "bias_se": "Bias s.e.",
        "variance": "Variance",
        "variance_se": "Variance s.e.",
        "mse": "MSE",
        "mse_se": "MSE s.e.",
        "share": "Share of runs with an estimate",
        "visits": "Mean N(s)",
    }
    rows: list[list[Any]] = [
        ["Method", "After", "Unit", "State", *columns.values(), "Variance of the return"]
    ]
    for result in sampled(comparison):
        label, unit = result.method.label, result.method.unit
        for k, count in enumerate(result.snapshots.tolist()):
            spread = return_moments_at(comparison, result, k)[1]
            numbers = np.stack([*(getattr(result, name)[k] for name in columns), spread], axis=1)
            rows += [[label, count, unit, problem.states[s], *numbers[s].tolist()] for s in states]
    return rows


def return_moments_at(comparison: Comparison, result: MethodResult, snapshot: int) -> tuple[Floats, Floats]:
    """The mean and variance of the return by state, in the world as it is at a snapshot."""
    change = comparison.problem.change
    done = result.snapshots[snapshot] if result.method.unit == "episode" else comparison.episodes
    return return_moments(comparison.problem, change.after + 1 if change and done > change.after else 0)


def _statistic(result: MethodResult, measure: str) -> tuple[Floats, Floats]:
    if measure == "estimate":
        return result.mean, result.bias_se
    return getattr(result, measure), getattr(result, f"{measure}_se")


def _across(result: MethodResult, rounds: Counts, by_steps: bool) -> np.ndarray:
    if by_steps and result.method.unit == "episode":
        return result.steps[np.searchsorted(result.checkpoints, rounds)]
    return rounds
