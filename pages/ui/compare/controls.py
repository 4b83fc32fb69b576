"""The controls above every view: the textbook's figures, the methods and the size of the experiment."""

from functools import partial

import streamlit as st

from mcpe_engine.episodes.sampler import MOST_MEAN_LENGTH
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.experiments.figures import FIGURES, figure_named
from mcpe_engine.experiments.sweeps import SWEEPABLE
from mcpe_engine.scenes.compare import MOST_EPISODES, MOST_METHODS, MOST_RUNS, CompareScene
from pages.ui import state
from pages.ui.compare.variations import variations_button
from pages.ui.components import bundle
from pages.ui.handover import open_example
from pages.ui.lecture.adding import add_button
from pages.ui.methods import method_picker
from pages.ui.text import input_errors

STYLE = f"<style>{bundle('compare/compare.css')[1]}</style>"
_FIGURE_PARAMETER = "figure"
_CHIPS_IN_VIEW = 4


def open_linked_figure() -> None:
    """`/compare?figure=figure-7.2` opens that figure."""
    if name := st.query_params.pop(_FIGURE_PARAMETER, None):
        with input_errors():
            open_example(figure_named(name).scene)


def figure_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        st.caption("Sutton & Barto", width="content")
        for name, figure in FIGURES.items():
            label = figure.title.replace("Figure", "Fig.").replace("Example", "Ex.")
            if st.button(label, key=f"compare.{name}", size="small"):
                open_example(figure.scene)


def experiment_row() -> None:
    view = state.scene().compare
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if view.view == "sweep":
            method_picker(
                "Method",
                view.sweep_method,
                _set_swept,
                key="compare.swept",
                names=SWEEPABLE,
                hidden=("alpha", "n", "lambda"),
            )
        else:
            _method_chips(view.methods)
        st.space("stretch")
        if samples(view):
            _size_button()
        variations_button()
        add_button()


def samples(view: CompareScene) -> bool:
    """False when there is only DP, which has no runs or episodes."""
    try:
        return view.view == "sweep" or any(parse_method(text).unit != "sweep" for text in view.methods)
    except InputError:
        return True


def _method_chips(methods: tuple[str, ...]) -> None:
    crowded = len(methods) > _CHIPS_IN_VIEW
    holder = st.popover(f"{len(methods)} methods", key="compare.methods") if crowded else None
    for place, method in enumerate(methods):
        with holder or st.container(width="content"):
            change = partial(_set_method, place)
            method_picker("Method", method, change, key=f"compare.method{place}", remove="Remove this method")
    st.menu_button(
        "Add",
        list(CATALOGUE),
        format_func=lambda name: CATALOGUE[name].title,
        key="compare.add",
        icon=":material/add:",
        type="tertiary",
        disabled=len(methods) >= MOST_METHODS,
        on_click=_add_method,
    )


def _set_swept(method: str) -> None:
    # Values of n make no sense for λ.
    same = method.partition(":")[0] == state.scene().compare.sweep_method.partition(":")[0]
    state.update_scene(compare={"sweep_method": method} | ({} if same else {"sweep_values": ""}))


def _set_method(place: int, method: str | None) -> None:
    methods = list(state.scene().compare.methods)
    methods[place : place + 1] = [] if method is None else [method]
    state.update_scene(compare={"methods": methods})


def _add_method() -> None:
    """A second copy of a method comes with another step size, so that there is something to compare."""
    methods, method = state.scene().compare.methods, parse_method(st.session_state["compare.add"])
    variants = [method]
    if method.name in SWEEPABLE:
        variants += [method.with_values(alpha=alpha) for alpha in (0.3, 0.03, 0.5, 0.01)]
    taken = {_label(text) for text in methods}
    _set_method(len(methods), next((each for each in variants if each.label not in taken), method).text)


def _label(text: str) -> str:
    try:
        return parse_method(text).label
    except InputError:
        return text


def _size_button() -> None:
    scene = state.scene()
    view = scene.compare
    label = (
        f"{view.runs:,} run{'s' * (view.runs > 1)} of {view.episodes:,} episode{'s' * (view.episodes > 1)}"
    )
    with st.popover(label, key="compare.size", icon=":material/tune:"):
        st.number_input("Runs", 1, MOST_RUNS, step=100, width=300, **state.bind("compare.runs"))
        st.number_input(
            "Episodes in each run",
            1,
            MOST_EPISODES,
            step=100,
            **state.bind("compare.episodes"),
        )
        st.number_input(
            "Seed",
            0,
            2**32 - 1,
            help="Another seed draws other episodes.",
            **state.bind("seed"),
        )
        st.number_input(
            "Horizon",
            1,
            max(MOST_MEAN_LENGTH, scene.horizon or 0),
            value=None,
            step=10,
            placeholder="None: episodes run to their end",
            help="Cut each episode off after this many steps.",
            **state.bind("horizon"),
        )
