"""The user's own lecture, which their browser keeps, with one step back."""

import streamlit as st

from mcpe_engine.documents import validated
from mcpe_engine.lectures.model import Lecture
from pages.ui import state

_OWN, _PLACE, _BEFORE = "lecture.own", "lecture.place", "lecture.before"


def own_lecture() -> Lecture:
    return validated(Lecture, state.recall(_OWN, {"slides": []}), "the lecture that this browser kept")


def keep(lecture: Lecture) -> None:
    before = state.recall(_OWN, {"slides": []})
    state.remember(_OWN, lecture.model_dump(mode="json"))
    st.session_state[_BEFORE] = before


def can_undo() -> bool:
    return _BEFORE in st.session_state


def undo() -> None:
    state.remember(_OWN, st.session_state.pop(_BEFORE))


def place() -> tuple[bool, int]:
    """Whether the user's own lecture is the one open, and at which scene."""
    match state.recall(_PLACE):
        case [bool(own), int(index)]:
            return own, max(index, 0)
    return False, 0


def go_to(own: bool, index: int = 0) -> None:
    state.remember(_PLACE, [own, index])
