"""Write: the list of questions beside the one being edited, or the whole file as YAML."""

import re
from typing import Any

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.exercises.kinds import KINDS, MOST_TOLERANCE
from mcpe_engine.teaching.assignment import (
    MAX_QUESTIONS,
    MAX_TEXT,
    assignment_data,
    assignment_from_data,
    form_of,
    parse_assignment,
)
from mcpe_engine.teaching.maths import prose
from mcpe_engine.teaching.printing import counted, points_text
from mcpe_engine.teaching.variants import Variants
from pages.ui import state
from pages.ui.autosave import keep_typing
from pages.ui.teach import draft
from pages.ui.teach.fields import Fields, built_world, show_question_fields
from pages.ui.teach.prose import show_prose
from pages.ui.text import plain, show_error

_CHOSEN = "teach.chosen"
_NEW: dict[str, dict[str, Any]] = {
    "Generated, different for each student": {"kind": "td0"},
    "On my own episodes": {"kind": "first-visit", "episodes": "A,1,B,2,A,0\nB,4"},
    "On a world": {"kind": "td0", "world": "random-walk"},
    "Multiple choice": {"ask": "", "choices": [], "answer": ""},
    "Written answer": {"ask": ""},
}
_NOTATIONS = {"cs234": "rₜ", "sutton-barto": "Rₜ₊₁"}


def show_writing() -> None:
    keep_typing("teach-field-")
    unread = state.recall(draft.UNREAD_YAML)
    if unread is not None:
        st.session_state["teach.as-yaml"] = True
    if st.toggle("Edit as YAML", key="teach.as-yaml", disabled=unread is not None, on_change=_redraw):
        _show_yaml(unread)
        return
    data = draft.current()
    listing, editing, showing = st.columns([4, 5, 5], gap="medium")
    with listing:
        index = _show_list(data)
        _show_settings(Fields(data))
    if index is not None:
        with editing:
            st.markdown(f"**Question {index + 1}**")
            show_question_fields(Fields(data, index))
            _show_moves(index, len(data["questions"]))
        with showing.container(border=True):
            _show_sample(data, index)


def _redraw() -> None:
    draft.rewrite(draft.current())


def _show_yaml(unread: str | None) -> None:
    key = f"teach-field-yaml-{draft.edition()}"

    def read() -> None:
        try:
            draft.keep(assignment_data(parse_assignment(st.session_state[key])))
            state.remember(draft.UNREAD_YAML, None)
        except InputError:
            state.remember(draft.UNREAD_YAML, st.session_state[key])

    text = draft.file_text(draft.current()) if unread is None else unread
    st.text_area(
        "The assignment file", text, height=380, key=key, on_change=read, label_visibility="collapsed"
    )
    try:
        assignment = draft.assignment() if unread is None else parse_assignment(unread)
        Variants(assignment).check(1)
        st.caption(f"{counted(len(assignment.questions), 'question')}, {points_text(assignment.points)}.")
    except InputError as error:
        show_error(error)
    if unread is not None:
        st.button("Go back to the last version without a fault", on_click=_redraw)


def _label(number: int, question: dict[str, Any]) -> str:
    if form_of(question) == "exercise":
        source = "own episodes" if "episodes" in question else "on a world" if "world" in question else ""
        words = f"{KINDS[question['kind']].title}, {source or question.get('difficulty', 'medium')}"
    else:
        words = "Multiple choice" if form_of(question) == "choice" else "Written answer"
    return plain(f"{number}. {words} ({question.get('points', 1):g})")


def _show_list(data: draft.Draft) -> int | None:
    questions = data["questions"]
    Fields(data).text("Title", "title", max_chars=200)
    index = None
    if questions:
        index = min(st.session_state.get(_CHOSEN, 0), len(questions) - 1)
        with st.container(key="teach-list", gap=None):
            st.caption(f"Questions ({points_text(sum(each.get('points', 1) for each in questions))})")
            # Not a radio: the browser knows an option by its label, which editing changes.
            for place, question in enumerate(questions):
                st.button(
                    _label(place + 1, question),
                    key=f"teach-question-{place}",
                    type="secondary" if place == index else "tertiary",
                    width="stretch",
                    on_click=st.session_state.update,
                    args=({_CHOSEN: place},),
                )
    with st.container(horizontal=True):
        st.menu_button(
            "Add a question",
            _NEW,
            key="teach-add",
            icon=":material/add:",
            disabled=len(questions) >= MAX_QUESTIONS,
            on_click=lambda: _insert(len(questions), _new_question(st.session_state["teach-add"])),
        )
        if removed := st.session_state.get("teach.removed"):
            st.button("Undo remove", icon=":material/undo:", on_click=_insert, args=removed)
    return index


def _new_question(sort: str) -> dict[str, Any]:
    question = dict(_NEW[sort])
    if "world" in question:
        question["world"] = built_world() or question["world"]
    return question


def _insert(place: int, question: dict[str, Any]) -> None:
    data = draft.current()
    data["questions"].insert(place, question)
    draft.rewrite(data)
    st.session_state.update({_CHOSEN: place, "teach.removed": None})


def _remove(index: int) -> None:
    data = draft.current()
    st.session_state["teach.removed"] = (index, data["questions"].pop(index))
    draft.rewrite(data)


def _move(index: int, place: int) -> None:
    _remove(index)
    _insert(place, st.session_state["teach.removed"][1])


def _show_moves(index: int, count: int) -> None:
    with st.container(horizontal=True):
        for label, icon, place in (("Move up", "upward", index - 1), ("Move down", "downward", index + 1)):
            st.button(
                label,
                icon=f":material/arrow_{icon}:",
                type="tertiary",
                disabled=not 0 <= place < count,
                on_click=_move,
                args=(index, place),
            )
        st.button("Remove", icon=":material/delete:", type="tertiary", on_click=_remove, args=(index,))


def _show_settings(fields: Fields) -> None:
    with st.expander("Instructions and marking"):
        fields.area("Instructions for students", "instructions", max_chars=MAX_TEXT)
        fields.number("Tolerance", "tolerance", 0.01, max_value=MOST_TOLERANCE, step=0.005)
        fields.number(
            "Follow-through credit",
            "follow_through",
            1.0,
            max_value=1.0,
            step=0.25,
            help="The share of a cell's mark for an answer that rightly carries on from an earlier slip.",
        )
        fields.pick("Notation for the reward after step t", "notation", _NOTATIONS, "cs234")


def _show_sample(data: draft.Draft, index: int) -> None:
    question = data["questions"][index]
    if form_of(question) != "exercise" and not (question.get("ask") and question.get("answer", True)):
        st.caption("Fill in the question, and it appears here.")
        return
    # Alone, so that a fault in another question does not hide this one.
    try:
        variants = Variants(assignment_from_data(data | {"questions": [question]}))
        shown, key = variants.one(0, "s001")
    except InputError as error:
        show_error(
            re.sub(r"^(In the assignment: question|Question) 1\b", f"Question {index + 1}", str(error))
        )
        return
    varies = variants.varies(0)
    st.caption(
        "One student's variant, with its key." if varies else "The same for every student, with its key."
    )
    solution = question.get("solution")
    show_prose(*shown.as_blocks(key.shown()), *prose(f"Solution: {solution}" if solution else ""))
