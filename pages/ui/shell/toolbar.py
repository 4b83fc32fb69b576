"""The controls that every page has, beside the navigation: world, notation and Share."""

import streamlit as st
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.problems.spec import World

from pages.ui import state
from pages.ui.text import plain

_NOTATIONS = {"cs234": "rₜ", "sutton-barto": "Rₜ₊₁"}


def world_name(world: World) -> str:
    return PRESETS[world].title if isinstance(world, str) else "Your own world"


def show_toolbar() -> None:
    with st.container(key="mcpe-toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(plain(world_name(state.scene().world)), key="mcpe-world", type="tertiary")
        st.segmented_control(
            "Notation for the reward after step t",
            _NOTATIONS,
            format_func=_NOTATIONS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **state.bind("notation"),
        )
        st.button("Share", key="mcpe-share", icon=":material/share:")
