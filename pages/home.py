"""Home: what this is, and a way in for each kind of user."""

import streamlit as st

from mcpe_engine.exact import value_array
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from pages.ui import state
from pages.ui.world.view import show_world

WORLD = "aima-4x3"
WAYS_IN = {
    "Studying": (
        "From “what is a return?” to batch TD, with nothing taken on trust.",
        {
            "learn": "**Learn** from nine lessons that you can run",
            "solve": "**Solve** the episodes from a slide or a paper",
            "practice": "**Practise** on fresh questions, with hints",
        },
    ),
    "Lecturing": (
        "Made for a projector and a clicker. Share gives the room a QR code.",
        {
            "lecture": "**Lecture** for 80 minutes, ready to give",
            "build": "**Build** a world by painting it, then step through it",
            "compare": "**Compare** methods over many runs",
        },
    ),
    "Setting work": (
        "Each student gets their own variant. There are no accounts: it is all links and files.",
        {"teach": "**Teach**: write, hand out and mark"},
    ),
}

with st.container(key="mcpe-home", gap="medium"):
    words, picture = st.columns([3, 2], gap="large", vertical_alignment="center")
    words.title("See how a policy is evaluated", anchor=False)
    words.markdown(
        "How good is it to be in each state? MCPE Lab works that out by Monte Carlo, temporal-difference "
        "learning and dynamic programming, one update at a time, with the numbers put in and the exact "
        "value beside them."
    )
    if words.button("Watch Monte Carlo and TD learn", type="primary", icon=":material/play_arrow:"):
        st.session_state.autoplay = True
        step = StepScene(method="first-visit", beside="td0:alpha=0.1")
        state.open_scene(Scene(world=WORLD, notation=state.scene().notation, step=step))
    with picture:
        values = value_array(build_problem(WORLD))
        show_world(WORLD, values, key="home", height=270, legend=False, label="Exact values")
    for column, (heading, (summary, pages)) in zip(st.columns(3, border=True), WAYS_IN.items(), strict=True):
        column.header(heading, anchor=False)
        column.markdown(summary)
        for page, label in pages.items():
            column.page_link(state.script_of(page), label=label, icon=":material/arrow_forward:")
