"""Lecture: scenes in order, with captions, for a clicker."""

import streamlit as st

from mcpe_engine.lectures.model import ready_lecture
from pages.ui import state
from pages.ui.lecture import keeping
from pages.ui.lecture.editing import show_outline
from pages.ui.lecture.files import show_export, show_file_buttons
from pages.ui.lecture.presenting import in_notation, show_lecture

own = st.session_state["lecture.which"] = keeping.place()[0]
lecture = keeping.own_lecture() if own else ready_lecture()
shown = in_notation(lecture, state.scene().notation)

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.segmented_control(
        "Lecture",
        (False, True),
        format_func=lambda mine: "My lecture" if mine else "The 80-minute class",
        required=True,
        label_visibility="collapsed",
        key="lecture.which",
        on_change=lambda: keeping.go_to(st.session_state["lecture.which"]),
    )
    editing = st.toggle("Edit", key="lecture.editing")
    st.space("stretch")
    show_file_buttons(shown)
show_export(shown)
if editing or not lecture.slides:
    state.share_instead(None)
    show_outline(lecture, own)
else:
    show_lecture(shown, own)
