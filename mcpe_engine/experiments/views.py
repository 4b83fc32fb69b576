"""The experiment behind a Compare scene, and its series. Each view asks for only what it draws."""

from dataclasses import replace
from typing import NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.experiments.curves import UNITS, curve_series, likeliest_start, measure_title
from mcpe_engine.experiments.maps import maps_of
from mcpe_engine.experiments.request import Experiment
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.series import Series
from mcpe_engine.experiments.sweeps import Sweep, plan_sweep
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.model import Problem
from mcpe_engine.scenes.compare import CompareScene
from mcpe_engine.scenes.scene import Scene

_SLIDER_STOPS = 101
_CURVE_POINTS = 301
_KEPT_NUMBERS = 2_500_000  # fewer snapshots are taken to keep a result to about this size
_READ_NUMBERS = 20_000_000  # and to keep down the work of summing them over runs
_MOST_SETTING_RUNS = 2_000_000
_USUAL_WORK = 1_000_000_000  # in TD(0) steps: some seconds
_FEWEST_RUNS = 5


class Plot(NamedTuple):
    series: list[Series]
    x_title: str
    y_title: str


def state_in_view(problem: Problem, view: CompareScene) -> str | None:
    """None means all states."""
    if view.state in problem.states:
        return view.state
    one_state = view.view == "bias" or (view.view == "curves" and view.measure != "rms")
    return likeliest_start(problem) if one_state else None


def sweep_in_view(view: CompareScene) -> Sweep:
    return plan_sweep(view.sweep_method, view.sweep_values, view.sweep_alphas)


def experiment_for(scene: Scene) -> Experiment:
    """The default number of runs gives way in a world where it would take long. A chosen one does not."""
    experiment = _as_asked(scene)
    if experiment.runs != CompareScene().runs or (work := experiment.sampling_work()) <= _USUAL_WORK:
        return experiment
    return replace(experiment, runs=max(int(experiment.runs * _USUAL_WORK / work), _FEWEST_RUNS))


def _as_asked(scene: Scene) -> Experiment:
    view, problem = scene.compare, build_problem(scene.world)
    methods = sweep_in_view(view).methods if view.view == "sweep" else view.methods
    if view.view == "bias":
        methods = tuple(method for method in methods if parse_method(method).unit != "sweep")
    if not methods:
        why = "DP draws no samples, so it has no bias or variance. " if view.methods else ""
        raise InputError(f"{why}Add a method{' that learns from episodes' * bool(why)}.")
    if len(methods) * view.runs > _MOST_SETTING_RUNS:
        most = _MOST_SETTING_RUNS // len(methods)
        raise InputError(f"With {len(methods)} settings the limit is {most:,} runs. Use fewer of either.")
    runs = 1 if view.view == "maps" and not view.averaged else view.runs
    experiment = Experiment(scene.world, methods, runs, view.episodes, scene.seed, scene.horizon)
    state, states = state_in_view(problem, view), len(problem.states)

    def snapshots(most: int, kept: int) -> int:
        room = min(_KEPT_NUMBERS // (12 * states + kept * runs), _READ_NUMBERS // (states * runs))
        return max(4, min(most, room // len(methods)))

    if view.view == "maps":
        return replace(experiment, snapshots=snapshots(_SLIDER_STOPS, 0))
    if state is None:
        return experiment
    if view.view == "sweep" or (view.view == "curves" and view.measure == "rms"):
        return replace(experiment, scored=(state,))
    points = _SLIDER_STOPS if view.view == "bias" else _CURVE_POINTS
    return replace(experiment, snapshots=snapshots(points, 1), keep=(state,))


def series_in_view(comparison: Comparison, view: CompareScene, unit: str = "episode") -> Plot:
    """What the view draws. Of curves, those of the methods that count in `unit`s."""
    state = state_in_view(comparison.problem, view)
    if view.view == "maps":
        maps = maps_of(comparison, view.layer, view.at, view.averaged)
        series = [Series(each.caption, comparison.problem.states, each.values) for each in maps]
        return Plot(series, "State", view.layer.capitalize())
    if view.view == "sweep":
        when = "over the first" if view.sweep_score == "average" else "after"
        y_title = f"{measure_title('rms', state)} {when} {comparison.episodes:,} episodes"
        return Plot(sweep_in_view(view).series(comparison, view.sweep_score), "Step size α", y_title)
    by_steps = view.axis == "steps" and unit == "episode"
    series = curve_series(comparison, view.measure, state, by_steps, view.single_runs, unit)
    return Plot(series, "Steps, on average" if by_steps else UNITS[unit], measure_title(view.measure, state))
