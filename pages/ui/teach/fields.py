"""The form for one question. Each widget writes straight into the draft."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from mcpe_engine.exercises.kinds import DIFFICULTIES, KINDS, MOST_TOLERANCE
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.teaching.assignment import MAX_POINTS, MAX_TEXT, form_of, right_choice, unused_fields
from pages.ui import state
from pages.ui.teach import draft

_KEPT, _BUILT = "(kept)", "(built)"
_MATHS = "Maths goes between dollar signs: $G_t$"
_NOT_ON_WORLDS = ("which-method",)
_NOT_ON_EPISODES = (*_NOT_ON_WORLDS, "dp", "bias-variance")


class Fields:
    """Widgets for the draft's own settings or, given its `index`, for one question's."""

    def __init__(self, data: draft.Draft, index: int | None = None) -> None:
        self.index = index
        self.values: dict[str, Any] = data if index is None else data["questions"][index]

    def bound(
        self, name: str, value: Any, read: Callable[[Any], Any] = lambda value: value
    ) -> dict[str, Any]:
        key = f"teach-field-{draft.edition()}-{self.index}-{name}"
        if key not in st.session_state:
            st.session_state[key] = value

        def store() -> None:
            data = draft.current()
            values = Fields(data, self.index).values
            values[name] = read(st.session_state[key])
            if values[name] is None:
                del values[name]
            if "kind" in values:
                for unused in unused_fields(values["kind"], "episodes" in values, "world" in values):
                    values.pop(unused, None)
            draft.keep(data)

        return {"key": key, "on_change": store}

    def text(self, label: str, name: str, default: str = "", **options: Any) -> None:
        st.text_input(label, **self.bound(name, self.values.get(name, default)), **options)

    def area(self, label: str, name: str, **options: Any) -> None:
        st.text_area(label, **self.bound(name, self.values.get(name, "")), **options)

    def number(self, label: str, name: str, default: float | None, **options: Any) -> None:
        """With no default, it may be left empty."""
        value = self.values.get(name, default)
        bound = self.bound(name, None if value is None else float(value))
        options = {"min_value": 0.0, "value": None if default is None else "min"} | options
        st.number_input(label, format="%g", **bound, **options)

    def count(self, label: str, name: str, default: int, most: int) -> None:
        st.number_input(label, 1, most, **self.bound(name, self.values.get(name, default)))

    def pick(self, label: str, name: str, titles: Mapping[str, str], default: str) -> None:
        bound = self.bound(name, self.values.get(name, default))
        st.selectbox(label, titles, format_func=titles.__getitem__, **bound)


def show_question_fields(fields: Fields) -> None:
    form = form_of(fields.values)
    if form == "exercise":
        _show_exercise(fields)
    else:
        fields.area("Question", "ask", max_chars=MAX_TEXT, height=80, placeholder=_MATHS)
        if form == "choice":
            _show_choices(fields)
        fields.area("Solution, shown only in feedback", "solution", max_chars=MAX_TEXT, height=68)
    with st.container(horizontal=True, wrap=False):
        fields.number("Points", "points", 1, max_value=float(MAX_POINTS), step=1.0)
        if form == "exercise":
            options = {"max_value": MOST_TOLERANCE, "step": 0.005, "placeholder": "The assignment's"}
            fields.number("Tolerance", "tolerance", None, **options)


def _show_choices(fields: Fields) -> None:
    def lines(text: str) -> list[str]:
        return [line.strip() for line in text.splitlines() if line.strip()]

    choices = fields.values["choices"]
    st.text_area("Choices, one on each line", **fields.bound("choices", "\n".join(choices), lines))
    bound = fields.bound("answer", None, lambda choice: choice or "")
    st.session_state[bound["key"]] = right_choice(choices, fields.values["answer"])
    st.selectbox("Right answer", choices, index=None, placeholder="Choose the right answer", **bound)


def _show_exercise(fields: Fields) -> None:
    values = fields.values
    on_episodes, on_world = "episodes" in values, "world" in values
    unused = unused_fields(values["kind"], on_episodes, on_world)
    left_out = _NOT_ON_EPISODES if on_episodes else _NOT_ON_WORLDS if on_world else ()
    kinds = {
        name: kind.title for name, kind in KINDS.items() if name not in left_out or name == values["kind"]
    }
    with st.container(horizontal=True, wrap=False):
        fields.pick("Kind", "kind", kinds, "")
        if not (on_world or on_episodes):
            fields.pick("Difficulty", "difficulty", {name: name.title() for name in DIFFICULTIES}, "medium")
    if on_world:
        _show_world(fields)
    if on_episodes:
        st.text_area(
            "Episodes, one on each line",
            max_chars=MAX_TEXT,
            **fields.bound("episodes", values["episodes"], lambda text: text.strip() or values["episodes"]),
        )
    if on_episodes or on_world:
        with st.container(horizontal=True, wrap=False):
            fields.number("γ", "gamma", None, max_value=1.0, step=0.1, placeholder="As given")
            if "alpha" not in unused:
                fields.text("α", "alpha", "1/2", max_chars=20)
            if "initial" not in unused and not isinstance(values.get("initial"), dict):
                fields.number("Initial V", "initial", None, min_value=-1e6, max_value=1e6, placeholder="0")
            if "sample" not in unused:
                fields.count("Episodes", "sample", 2, 7)
            if "sweeps" not in unused:
                fields.count("Sweeps", "sweeps", 1, 4)
    fields.area("Your own introduction, if any", "intro", max_chars=MAX_TEXT, height=68, placeholder=_MATHS)


def built_world() -> dict[str, Any] | None:
    """The instructor's own world from Build, as an assignment holds it."""
    world = state.scene().world
    return None if isinstance(world, str) else world.model_dump(mode="json", exclude_defaults=True)


def _show_world(fields: Fields) -> None:
    world = fields.values["world"]
    titles = {name: preset.title for name, preset in PRESETS.items()}
    own = {}
    if built := built_world():
        own[_BUILT] = built
        titles = {_BUILT: "My world, as it is now on Build"} | titles
    if isinstance(world, dict) and world != own.get(_BUILT):
        own[_KEPT] = world
        titles = {_KEPT: "My world, as it is in this question"} | titles
    bound = fields.bound("world", None, lambda name: own.get(name, name))
    st.session_state[bound["key"]] = next((name for name in own if own[name] == world), world)
    st.selectbox("World", titles, format_func=titles.__getitem__, **bound)
