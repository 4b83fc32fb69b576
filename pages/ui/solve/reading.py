"""How the episodes were read: any questions about them, and the table of steps."""

import streamlit as st

from mcpe_engine.solving import size_of
from mcpe_engine.worked.steps import steps_as_read
from pages.ui import state
from pages.ui.solve.document import show_blocks
from pages.ui.solve.work import Reading
from pages.ui.text import plain, show_error

STEPS_SHOWN = 200
_STEPS_WITHOUT_SCROLLING = 12


def show_reading(reading: Reading) -> None:
    for question, choices in reading.questions:
        _ask(question, choices)
    if reading.fault:
        show_error(reading.fault)
    if reading.episodes is None:
        return
    st.subheader("How it was read", anchor=False)
    # A phone draws no scroll bar, so without a word the last steps would seem to be missing.
    scrolls = reading.episodes.steps > _STEPS_WITHOUT_SCROLLING
    st.caption(size_of(reading.episodes) + ". Scroll the table for more." * scrolls)
    for note in reading.episodes.notes:
        st.info(plain(note), icon=":material/info:")
    with st.container(key="solve-steps" + "-scrolling" * scrolls):
        show_blocks(steps_as_read(reading.episodes, STEPS_SHOWN))


def _ask(question: str, choices: dict[str, str]) -> None:
    answers = state.scene().solve.reading
    key = f"solve.question.{list(choices)}"
    st.session_state[key] = next((each for each in answers if each in choices), None)

    def store() -> None:
        others = [each for each in answers if each not in choices][-10:]
        state.update_scene(solve={"reading": (*others, st.session_state[key])})

    with st.container(border=True):
        words = {answer: plain(text) for answer, text in choices.items()}
        st.markdown(plain(question))
        st.radio("Read it as", list(choices), None, words.__getitem__, key, on_change=store)
