"""The controls that every page has, beside the navigation: world, notation and Share."""

import streamlit as st

from pages.ui import state
from pages.ui.shell.dialogs import is_open, open_dialog
from pages.ui.shell.share import share_dialog
from pages.ui.shell.worlds import world_name, worlds_dialog
from pages.ui.text import plain

_NOTATIONS = {"cs234": "r*t*", "sutton-barto": "R*t+1*"}


def show_toolbar() -> None:
    with st.container(key="mcpe-toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if state.scene().shows_the_world:
            st.button(
                "Typed episodes"
                if state.scene().shows_typed_episodes
                else plain(world_name(state.scene().world)),
                key="mcpe-world",
                icon=":material/expand_more:",
                icon_position="right",
                on_click=open_dialog,
                args=["worlds"],
            )
        st.segmented_control(
            "Notation for the reward after step t",
            _NOTATIONS,
            format_func=_NOTATIONS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **state.bind("notation"),
        )
        st.button("Share", key="mcpe-share", on_click=open_dialog, args=["share"])
        if is_open("worlds"):
            worlds_dialog()
        if is_open("share"):
            share_dialog()
