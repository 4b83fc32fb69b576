"""The choice of topic and difficulty."""

import streamlit as st

from mcpe_engine.exercises.kinds import DIFFICULTIES, KINDS
from pages.ui import state


def pick_question() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="practice-picker"):
        st.selectbox(
            "Topic",
            KINDS,
            format_func=lambda kind: KINDS[kind].title,
            label_visibility="collapsed",
            filter_mode=None,  # so that a phone does not bring up its keyboard
            **state.bind("practice.kind"),
        )
        st.segmented_control(
            "Difficulty",
            DIFFICULTIES,
            format_func=str.capitalize,
            label_visibility="collapsed",
            required=True,
            **state.bind("practice.difficulty"),
        )
