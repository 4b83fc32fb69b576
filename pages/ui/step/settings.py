"""The row above the player: the methods, where the episodes come from, and ways to take the scene along."""

from contextlib import suppress
from typing import Any

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.lectures.model import MOST_EPISODES, Lecture, Slide
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from pages.ui import state
from pages.ui.lecture.adding import add_button, title_of
from pages.ui.methods import method_picker
from pages.ui.step.offline import offline_copy
from pages.ui.text import input_errors, plain

_START = {"episode": 0, "frame": 0}


def show_settings() -> None:
    step = state.scene().step
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="step-settings"):
        method_picker("Method", step.method, lambda text: _choose(method=text), key="step.method")
        method_picker(
            "Put a method beside it",
            step.beside,
            lambda text: _choose(beside=text),
            key="step.beside",
            prefix="beside: ",
            remove="Show one method only",
        )
        with st.popover("Episodes"):
            _sampling(state.scene()) if step.episodes is None else _typed(step)
            _resets(step)
        st.space("stretch")
        add_button()
        if st.button("Offline copy"):
            _export()


def _units(step: StepScene) -> set[str]:
    with suppress(InputError):
        return {parse_method(text).unit for text in (step.method, step.beside) if text}
    return set()


def _choose(**methods: Any) -> None:
    """Other methods have other frames, so the episode starts again; with passes, the count does too."""
    step = state.scene().step
    passes = "pass" in _units(step), "pass" in _units(step.model_copy(update=methods))
    state.update_scene(step=methods | ({"frame": 0} if passes[0] == passes[1] else _START))


def _sampling(scene: Scene) -> None:
    st.number_input("Seed", 0, 2**32 - 1, help="Another seed gives other episodes.", **state.bind("seed"))
    st.session_state["step.run"] = scene.step.run + 1
    st.number_input(
        "Run",
        1,
        10**7,
        help="It has the same episodes as the run of this number on Compare.",
        key="step.run",
        on_change=lambda: state.update_scene(step={"run": st.session_state["step.run"] - 1}),
    )
    st.number_input(
        "Horizon",
        1,
        10**7,
        value=None,
        placeholder="none",
        help="Cut each episode off after this many steps.",
        **state.bind("horizon"),
    )
    if "pass" in _units(scene.step):
        st.number_input("Episodes in the batch", 1, 10**7, **state.bind("step.batch"))
    st.page_link(state.script_of("solve"), label="Type your own in Solve", icon=":material/edit:")


def _typed(step: StepScene) -> None:
    st.text_area(
        "Episodes, one a line", height=200, width=320, max_chars=200_000, **state.bind("step.episodes")
    )
    st.toggle("Exact fractions", **state.bind("step.fractions"))
    _reset_button("Sample the world instead", episodes=None, initial={}, **_START)


def _resets(step: StepScene) -> None:
    if step.initial:
        listed = ", ".join(f"V({name}) = {value:g}" for name, value in list(step.initial.items())[:8])
        st.caption(plain(f"Initial values: {listed}{' and more' * (len(step.initial) > 8)}"), width=320)
        _reset_button("Forget the initial values", initial={})
    if step.steered:
        _reset_button("Forget the steered episodes", steered=(), frame=0)
    _reset_button("Back to the first episode", **_START)


def _reset_button(label: str, **fields: Any) -> None:
    def reset() -> None:
        state.update_scene(step=fields)
        st.session_state["step.resets"] = resets() + 1

    st.button(label, on_click=reset, width="stretch")


def resets() -> int:
    """Counts the times that this row has moved the cursor, which otherwise belongs to the browser."""
    return st.session_state.get("step.resets", 0)


@st.dialog("Offline copy")
def _export() -> None:
    st.markdown(
        "One HTML file with this player in it. It works from a disk or in a course page, with no network."
    )
    episodes = st.number_input("Episodes (or sweeps, or passes), from this one on", 1, MOST_EPISODES, 10)
    scene = state.scene()
    with input_errors():
        with st.spinner("Recording…"):
            slide = Slide(title=title_of(scene), scene=scene, episodes=episodes)
            copy = offline_copy(Lecture(title=slide.title, slides=(slide,)), captioned=False)
        for note in copy.notes:
            st.info(plain(note))
        label = f"Download ({len(copy.html) / 1e6:.1f} MB)"
        st.download_button(label, copy.html, "scene.html", "text/html", type="primary", on_click="ignore")
