"""The widgets and messages that several views have."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.experiments import curves
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.sweeps import shared_alpha, with_alpha
from mcpe_engine.experiments.views import experiment_for, state_in_view
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from pages.ui import state
from pages.ui.text import plain
from pages.ui.work import run_experiment

_ALPHAS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0)
_ALL_STATES = ""  # no state has this name


def tied(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Like `state.bind`, for a widget whose value is worked out from the scene, not held in it."""

    def changed() -> None:
        try:
            on_change(st.session_state[key])
        except InputError as error:
            st.toast(plain(error), icon=":material/error:", duration="long")

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": changed}


def set_view(**fields: Any) -> None:
    state.update_scene(compare=fields)


def control_row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def result_of(scene: Scene) -> Comparison | None:
    """The scene's comparison, below the reason for any method that is missing from it."""
    with st.container():
        experiment = experiment_for(scene)
        if 1 < experiment.runs < scene.compare.runs:
            st.caption(
                f"{scene.compare.runs} runs would take long in this world, so these are {experiment.runs}. "
                "Set another number to choose for yourself."
            )
        comparison = run_experiment(experiment, key="compare")
        for reason in dict.fromkeys(comparison.refused.values() if comparison else ()):
            st.info(plain(reason), icon=":material/info:")
    return comparison


def show_notes(comparison: Comparison, *more: str) -> None:
    notes = [note for note in (*more, *comparison.notes) if note not in comparison.refused.values()]
    if notes:
        st.caption("  \n".join(map(plain, notes)))


def state_box(scene: Scene, *, allow_all: bool) -> str | None:
    problem = build_problem(scene.world)
    current = state_in_view(problem, scene.compare)
    names = [_ALL_STATES] * allow_all + curves.evaluated_states(problem)
    st.selectbox(
        "State",
        list(dict.fromkeys([*names, current or _ALL_STATES])),
        format_func=lambda name: name or "All states",
        width=150,
        **tied(
            f"compare.state{allow_all}", current or _ALL_STATES, lambda name: set_view(state=name or None)
        ),
    )
    return current


def time_slider(comparison: Comparison, at: int | None) -> None:
    """Over the episodes; or where no method counts in those, over passes or sweeps."""
    results = comparison.methods.values()
    unit = next(unit for unit in curves.UNITS if any(each.method.unit == unit for each in results))
    longest = max((each for each in results if each.method.unit == unit), key=lambda each: each.snapshots[-1])
    stops = longest.snapshots.tolist()
    if len(stops) > 1:
        now = stops[curves.snapshot_at(longest, at)]
        st.select_slider(
            f"{curves.UNITS[unit]} so far",
            stops,
            format_func="{:,}".format,
            **tied("compare.at", now, lambda stop: set_view(at=None if stop == stops[-1] else stop)),
        )


def alpha_slider(methods: Sequence[str]) -> None:
    """Shown while the methods that take a constant step size all have the same one."""
    alpha = shared_alpha(methods)
    if alpha is not None:
        st.select_slider(
            "Step size α",
            sorted({*_ALPHAS, alpha}),
            format_func="{:g}".format,
            width=200,
            **tied("compare.alpha", alpha, lambda new: set_view(methods=with_alpha(methods, new))),
        )


def step_scene(scene: Scene, method: str, run: int, rounds: int) -> Scene:
    """Step, showing that run of a comparison as it stands after so many episodes, passes or sweeps."""
    batch = {"batch": scene.compare.episodes} if parse_method(method).unit == "pass" else {}
    step = StepScene.model_validate({"method": method, "run": run, "episode": rounds, **batch})
    return scene.changed(page="step", step=step)


def step_button(scene: Scene, comparison: Comparison, at: int | None = 0, hint: str = "") -> None:
    """A way to open any run that needs no pointer."""
    with st.popover("Open in Step", key="compare.open", icon=":material/footprint:"):
        results = comparison.methods
        method = st.selectbox(
            "Method", results, format_func=lambda text: results[text].method.label, width=300
        )
        run = st.number_input("Run", 1, scene.compare.runs, width=300)
        if hint:
            st.caption(plain(hint), width=300)
        if st.button("Step through this run", type="primary", key="compare.open.go"):
            result = results[method]
            rounds = 0 if at == 0 else int(result.snapshots[curves.snapshot_at(result, at)])
            state.open_scene(step_scene(scene, method, run - 1, rounds))
