"""Solve: episodes from a slide, a past paper or a log, and each method's worked solution."""

import streamlit as st

from pages.ui import state
from pages.ui.autosave import keep_typing
from pages.ui.components import UI_FOLDER
from pages.ui.solve import work
from pages.ui.solve.answers import show_answers, show_worked_solution
from pages.ui.solve.inputs import episode_input, settings_input
from pages.ui.solve.reading import show_reading
from pages.ui.text import input_errors

st.html(UI_FOLDER / "solve" / "solve.css")
given, solved = st.container(key="solve").columns([2, 3], gap="medium")

with given:
    reading = work.read(episode_input(), state.scene().solve.reading)
    settings_input(reading.episodes.gamma if reading.episodes else None)
    solution = None
    if reading.episodes:
        with input_errors():
            solution = work.solve(reading.episodes, state.scene().solve)
    show_reading(reading)
    keep_typing("scene-solve-")

if solution:
    with solved, input_errors():
        show_answers(solution)
        show_worked_solution(solution)
