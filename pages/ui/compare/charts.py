"""The charts of a comparison."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcpe_engine.experiments import curves
from mcpe_engine.experiments.figures import figure_shown
from mcpe_engine.experiments.request import Experiment
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.scoring import state_index
from mcpe_engine.experiments.series import Series, bin_edges, histogram, normal_shares
from mcpe_engine.experiments.views import experiment_for, series_in_view, state_in_view
from mcpe_engine.scenes.compare import CompareScene
from mcpe_engine.scenes.scene import Scene
from pages.ui.charts.figures import (
    Limits,
    bars_chart,
    curves_chart,
    histogram_chart,
    stack_chart,
    sweep_chart,
)
from pages.ui.charts.style import Chart

_TITLES = {"episode": "Learning from episodes", "pass": "Replaying a batch", "sweep": "Sweeping the model"}


def scene_charts(scene: Scene, comparison: Comparison | None = None) -> list[Chart]:
    """What a scene has on screen, but for maps. `comparison` is the result of `experiment_for(scene)`."""
    view = scene.compare
    if view.view == "maps":
        return []
    comparison = comparison or experiment_for(scene).run()
    if view.view == "sweep":
        return [parameter_chart(comparison, view)]
    if view.view == "curves":
        profile = profile_for(scene)
        return [*learning_charts(comparison, view), *([profile_chart(profile.run())] if profile else [])]
    state = str(state_in_view(comparison.problem, view))
    return [distribution_chart(comparison, state, view.at), *error_stacks(comparison, state, log_x=True)]


def learning_charts(comparison: Comparison, view: CompareScene) -> list[Chart]:
    """Episodes, passes and sweeps are not the same work, so each has its own chart, on one vertical scale."""
    view = view.model_copy(update={"view": "curves"})
    plots = {unit: series_in_view(comparison, view, unit) for unit in curves.UNITS}
    plots = {unit: plot for unit, plot in plots.items() if plot.series}
    log_x, log_y = view.scale in ("log-x", "log-log"), view.scale in ("log-y", "log-log")
    limits = _shared_range([plot.series for plot in plots.values()], log_x, log_y)
    charts = []
    for unit, plot in plots.items():
        runs = "" if unit == "sweep" else f", {comparison.runs:,} run{'s' * (comparison.runs > 1)}"
        marks = _change_marks(comparison, view.axis == "steps") if unit == "episode" else []
        charts.append(
            curves_chart(_TITLES[unit] + runs, *plot, log_x=log_x, log_y=log_y, y_range=limits, marks=marks)
        )
    return charts


def distribution_chart(comparison: Comparison, state: str, at: int | None = None) -> Chart:
    """A kept state's estimates over all runs. The axis stays put, so that they are seen to close in."""
    results, s = curves.sampled(comparison), state_index(comparison.problem, state)
    now = [curves.snapshot_at(result, at) for result in results]
    samples = [result.samples[state][:, k] for result, k in zip(results, now, strict=True)]
    exact = results[0].exact[now[0], s]
    edges = bin_edges(*samples, including=exact)
    histograms = []
    bells: list[Series] = []
    for result, k, sample in zip(results, now, samples, strict=True):
        label = result.method.label
        counted = histogram(label, sample, edges, result.method.text)
        histograms.append(
            replace(counted, label=f"{label} ({counted.outside:.1%} off the chart)")
            if counted.outside >= 0.01
            else counted
        )
        known = curves.theory_of(comparison, result, state)
        if known and known.variance is not None and 0 < known.variance[k] < np.inf and not bells:
            name = f"Normal approximation{f' to {label}' * (len(results) > 1)}"
            bells.append(normal_shares(name, exact + known.bias[k], known.variance[k], edges))
    title = f"{comparison.runs:,} runs, after {curves.after(results[0], now[0])}"
    chart = histogram_chart(title, histograms, f"Estimate of V({state})", exact=exact, theory=bells)
    # From a quarter of the way on, the spread fits a fixed frame; before that the axis widens to hold it.
    later = [
        result.samples[state][:, k]
        for result in results
        for k in (curves.snapshot_at(result, result.snapshots[-1] // 4), -1)
    ]
    frame = [*edges, *bin_edges(*later, including=exact)]
    chart.figure["layout"]["xaxis"]["range"] = [float(min(frame)), float(max(frame))]
    return chart


def error_stacks(comparison: Comparison, state: str, log_x: bool = False) -> list[Chart]:
    """Bias² and variance stacking to the MSE: a chart for each method, all on one scale."""
    results, s = curves.sampled(comparison), state_index(comparison.problem, state)
    tops = [Series("", result.snapshots, result.mse[:, s]) for result in results]
    limits = _shared_range([[top] for top in tops], log_x=True, log_y=False)
    charts = []
    for result in results:
        later, known = result.snapshots > 0, curves.theory_of(comparison, result, state)
        theory = curves.theory_series(known, "mse", result.snapshots, "Exact MSE")
        if known and known.variance is None:
            theory = [Series("Exact bias²", result.snapshots, known.bias**2, role="exact")]
        with np.errstate(over="ignore"):
            bias_squared = result.bias[later, s] ** 2
        chart = stack_chart(
            result.method.label,
            result.snapshots[later],
            bias_squared,
            result.variance[later, s],
            curves.UNITS[result.method.unit],
            method=result.method.text,
            theory=[replace(line, x=result.snapshots[later], y=np.asarray(line.y)[later]) for line in theory],
            log_x=log_x,
            y_range=limits,
            marks=_change_marks(comparison, False) if result.method.unit == "episode" else [],
        )
        charts.append(chart)
    return charts


def states_chart(comparison: Comparison, measure: str, at: int | None) -> Chart:
    first, name = curves.sampled(comparison)[0], curves.MEASURES[measure]
    title = f"{name} of every state, after {curves.after(first, curves.snapshot_at(first, at))}"
    return bars_chart(title, curves.state_series(comparison, measure, at), "State", name)


def parameter_chart(comparison: Comparison, view: CompareScene) -> Chart:
    """Large steps can do far worse than not learning at all, so the axis stops near the starting error."""
    plot, first = series_in_view(comparison, view), next(iter(comparison.methods.values()))
    errors = np.array([each.y for each in plot.series])
    tame = errors[errors < 1e15]
    limits = None
    if tame.size and tame.max() > tame.min():
        worst_best = errors.min(axis=1)[errors.min(axis=1) < 1e15].max()
        top = min(
            tame.max(), max(first.rms[0], min(1.1 * worst_best, 3 * tame.min()), 1.5 * tame.min()) or np.inf
        )
        limits = (max(tame.min() - 0.12 * (top - tame.min()), 0), top + 0.02 * (top - tame.min()))
    return sweep_chart(f"{first.method.entry.title}, {comparison.runs:,} runs", *plot, y_range=limits)


def profile_for(scene: Scene) -> Experiment | None:
    figure = figure_shown(scene)
    return replace(figure.profile, seed=scene.seed) if figure and figure.profile else None


def profile_chart(comparison: Comparison) -> Chart:
    title = f"One run of {curves.sampled(comparison)[0].method.label}"
    return curves_chart(title, curves.profile_series(comparison), "State", "Estimate", markers=True)


def _change_marks(comparison: Comparison, by_steps: bool) -> list[tuple[float, str]]:
    change = comparison.problem.change
    if change is None or change.after >= comparison.episodes:
        return []
    result = next(each for each in comparison.methods.values() if each.method.unit == "episode")
    x = np.interp(change.after, result.checkpoints, result.steps) if by_steps else change.after
    return [(float(x), "rewards change")]


def _shared_range(panels: Sequence[Sequence[Series]], log_x: bool, log_y: bool) -> Limits:
    """One vertical range for several charts, which neither a diverging method nor a rare jump flattens."""
    lines: list[np.ndarray] = []
    for each in (each for panel in panels for each in panel):
        y = np.asarray(each.y, float)
        y = y[(np.abs(y) < 1e15) & ((np.asarray(each.x) > 0) | (not log_x)) & ((y > 0) | (not log_y))]
        if y.size:
            lines.append(np.quantile(y, [0.02, 0.98]) if each.role == "run" else y)
    if not lines:
        return None
    sizes = [np.abs(y).max() for y in lines]
    calm = min((size for size in sizes if size > 1e-9), default=np.inf)
    shown = np.concatenate([y for y, size in zip(lines, sizes, strict=True) if log_y or size <= 1e4 * calm])
    low, high = float(shown.min()), float(shown.max())
    if log_y:
        # DP falls to rounding error, far below anything that sampling reaches.
        floor = min(y.min() for y in lines[: len(panels[0])]) / 5 if len(panels) > 1 else 0
        return max(low, floor) / 1.2, high * 1.2
    margin = 0.06 * (high - low) or 0.1 * abs(high) or 1
    return (0 if 0 <= low <= high / 2 else low - margin), high + margin
