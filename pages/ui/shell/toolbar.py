"""The controls that every page has, beside the navigation: world, notation and Share."""

import streamlit as st

from pages.ui import state
from pages.ui.shell.share import share_dialog
from pages.ui.shell.worlds import world_name, worlds_dialog
from pages.ui.text import plain

_NOTATIONS = {"cs234": "r*t*", "sutton-barto": "R*t+1*"}


def show_toolbar() -> None:
    with st.container(key="mcpe-toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = plain(world_name(state.scene().world))
        if st.button(name, key="mcpe-world", icon=":material/expand_more:", icon_position="right"):
            worlds_dialog()
        st.segmented_control(
            "Notation for the reward after step t",
            _NOTATIONS,
            format_func=_NOTATIONS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **state.bind("notation"),
        )
        if st.button("Share", key="mcpe-share"):
            share_dialog()
