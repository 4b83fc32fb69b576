"""Practice: fresh questions to do by hand, or an instructor's assignment."""

import streamlit as st

from pages.ui.autosave import keep_typing
from pages.ui.components import UI_FOLDER
from pages.ui.practice.attempt import show_attempt
from pages.ui.practice.picker import pick_question
from pages.ui.teach.student import offer_assignments, show_assignment

if not show_assignment():
    st.html(UI_FOLDER / "practice" / "practice.css")
    with st.container(key="practice"):
        pick_question()
        show_attempt()
        with st.expander("Have an assignment file?"):
            offer_assignments()
    keep_typing("mcpe-answers-")
