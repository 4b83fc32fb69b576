"""The world's numbers: discount, slip, rewards and size."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mcpe_engine.problems.editing import resized
from mcpe_engine.problems.spec import MAX_REWARD, GridSpec, ProblemSpec
from pages.ui.build.history import set_fields, try_edit

MAX_PAINTED_SIDE = 30


def tied(name: str, value: Any, apply: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and on a change sets the field `name` or calls `apply`."""
    key = f"build.{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    store = apply or (lambda new: set_fields(**{name: new}))
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def chance_input(label: str, help: str, **tie: Any) -> None:
    st.number_input(label, 0.0, 1.0, step=0.05, format="%g", help=help, **tie)


def _reward_input(label: str, help: str, **options: Any) -> None:
    st.number_input(label, -MAX_REWARD, MAX_REWARD, step=1.0, format="%g", help=help, **options)


def show_discount(spec: ProblemSpec) -> None:
    help = "A reward k steps ahead counts γ to the power k."
    chance_input("Discount γ", help, **tied("gamma", float(spec.gamma)))


def show_grid_settings(spec: GridSpec) -> None:
    with st.container(horizontal=True, wrap=False):
        show_discount(spec)
        help = "The chance of moving sideways, half to each side."
        chance_input("Slip", help, **tied("slip", float(spec.slip)))
        help = "Paid for each step that has no other reward."
        _reward_input("Step reward", help, **tied("step_reward", float(spec.step_reward)))
    with st.container(horizontal=True, wrap=False):
        for label, size in (("Rows", len(spec.rows)), ("Columns", len(spec.rows[0]))):
            st.number_input(label, 1, max(MAX_PAINTED_SIDE, size), **tied(label, size, _resizer(label)))
        help = "Paid for walking into a wall or the edge. Empty: the step reward."
        _reward_input("Bump reward", help, value=None, **tied("bump_reward", spec.bump_reward))


def _resizer(side: str) -> Callable[[int], None]:
    def resize(spec: GridSpec, size: int) -> ProblemSpec:
        return (
            resized(spec, size, len(spec.rows[0])) if side == "Rows" else resized(spec, len(spec.rows), size)
        )

    return lambda size: try_edit(lambda spec: resize(spec, size))


def show_variations(spec: ProblemSpec) -> None:
    with st.container(horizontal=True):
        if spec.aliased:
            st.button("Tell the aliased states apart", on_click=lambda: set_fields(aliased=()))
        if spec.change:
            st.button("Keep the rewards fixed", on_click=lambda: set_fields(change=None))
