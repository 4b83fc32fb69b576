"""A student's view of an assignment. It works from the handout, and draws questions but never keys."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import streamlit as st
from pydantic import BaseModel

from mcpe_engine.errors import InputError
from mcpe_engine.exercises.model import Question
from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import Assignment, Handout
from mcpe_engine.teaching.handing_out import PARAMETER, read_handout
from mcpe_engine.teaching.identity import MAX_ID_CHARACTERS, digest, student_id
from mcpe_engine.teaching.maths import prose
from mcpe_engine.teaching.printing import counted, points_text
from mcpe_engine.teaching.submission import loose_ends, recovered, submit
from mcpe_engine.teaching.variants import Variants
from pages.ui import state
from pages.ui.autosave import keep_typing
from pages.ui.components import bundle
from pages.ui.practice.form import answers_in
from pages.ui.teach.prose import show_prose, show_set_question
from pages.ui.text import input_errors, plain, show_error

PAGE_WIDTH = 760
STYLE = f"<style>{bundle('teach/teach.css')[1]}</style>"
_KEPT_PARAMETER = "handout"  # names a handout that this browser keeps
_BEGUN = "assignments"
_MOST_BEGUN = 12
_FINISHING = "assignment.finishing"


class Work(BaseModel):
    """What this browser keeps of one assignment."""

    student: str = ""
    typed: dict[str, dict[str, dict[str, str]]] = {}  # by student, question and blank


def show_assignment() -> bool:
    """Draw the assignment that the address names. False if it names none."""
    if PARAMETER not in st.query_params and _KEPT_PARAMETER not in st.query_params:
        return False
    st.html(STYLE)
    with st.container(horizontal_alignment="center"), st.container(width=PAGE_WIDTH):
        with input_errors():
            _show(_handout_in_address())
        _button("Go to Practice", st.query_params.clear, type="tertiary", icon=":material/arrow_back:")
    return True


def offer_assignments() -> None:
    """Open a handout file, or go back to an assignment that was begun in this browser."""
    file = st.file_uploader("Open the handout file that your instructor gave you")
    if file is not None:
        with input_errors():
            st.query_params[_KEPT_PARAMETER] = _keep(read_handout(file.getvalue()))
            st.rerun()
    for name, title in reversed(state.recall(_BEGUN, {}).items()):
        st.button(
            f"Carry on with {plain(title)}",
            key=f"begun-{name}",
            on_click=st.query_params.from_dict,
            args=({_KEPT_PARAMETER: name},),
        )


def show_heading(source: Assignment | Handout, index: int, question: Question) -> None:
    item = source.questions[index]
    about = points_text(item.points)
    if question.blanks:
        tolerance = source.tolerance_of(item)
        about += f". A fraction, or a decimal to within {tolerance:g}." if tolerance else ". Exact answers."
    with st.container(gap=None):
        st.subheader(plain(f"{index + 1}. {question.title}"), anchor=False)
        st.caption(about)


def _name_of(handout: Handout) -> str:
    return digest(handout.title, handout.seed)


def _keep(handout: Handout) -> str:
    name = _name_of(handout)
    state.remember(f"handout.{name}", links.encode(handout))
    begun = state.recall(_BEGUN, {}) | {name: handout.title}
    for old in list(begun)[:-_MOST_BEGUN]:
        state.remember(f"handout.{old}", None)
        del begun[old]
    state.remember(_BEGUN, begun)
    return name


def _handout_in_address() -> Handout:
    if PARAMETER in st.query_params:
        return links.decode(Handout, st.query_params[PARAMETER], "this assignment's link")
    if kept := state.recall(f"handout.{st.query_params[_KEPT_PARAMETER]}"):
        return links.decode(Handout, kept, "this assignment")
    raise InputError(
        "This assignment came as a file, in another browser. Open that file on the Practice page."
    )


def _work(name: str) -> Work:
    with suppress(ValueError):
        return Work.model_validate(state.recall(f"answers.{name}", {}))
    return Work()


def _save(name: str, work: Work) -> None:
    state.remember(f"answers.{name}", work.model_dump())


@lru_cache(maxsize=512)
def _questions(handout_text: str, student: str) -> list[Question]:
    return Variants(links.decode(Handout, handout_text)).questions(student)


def _show(handout: Handout) -> None:
    name, variants = _name_of(handout), Variants(handout)
    work = _work(name)
    st.header(plain(handout.title), anchor=False)
    st.caption(f"{counted(len(handout.questions), 'question')}, {points_text(handout.points)}")
    show_prose(*prose(handout.instructions))
    if not work.student:
        _ask_who(variants, name, work)
        return
    _keep(handout)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Questions for **{plain(work.student)}**", width="content")
        _button("Not your ID?", lambda: _sign_out(name), type="tertiary")
    questions = _questions(links.encode(handout), work.student)
    for index, question in enumerate(questions):
        with st.container(border=True, key=f"assignment-question-{index + 1}"):
            show_heading(handout, index, question)
            _answer(name, work.student, variants.ids[index], question)
    st.caption(
        "Your answers are kept in this browser. To hand them in, upload your file to the course system."
    )
    keep_typing("assignment-answer")
    # The file is made only after this click, which also sends whatever was typed last.
    _button("Finish and get my file", lambda: st.session_state.update({_FINISHING: True}), type="primary")
    if st.session_state.pop(_FINISHING, False):
        _finish(variants, questions, name)


def _button(label: str, act: Callable[[], object], **options: Any) -> None:
    """A tap straight from a field arrives with that field's change, as a rerun of its fragment alone."""

    def clicked() -> None:
        act()
        st.rerun()

    st.button(label, on_click=clicked, **options)


def _sign_out(name: str) -> None:
    _save(name, _work(name).model_copy(update={"student": ""}))


def _ask_who(variants: Variants, name: str, work: Work) -> None:
    with st.form("assignment-student"):
        typed = st.text_input("Your student ID", max_chars=MAX_ID_CHARACTERS, autocomplete="off")
        st.caption("Check it carefully. It picks your own numbers, and says whose mark this is.")
        started = st.form_submit_button("Start", type="primary")
    with st.expander("Began on another device?"):
        file = st.file_uploader("Carry on from your submission file")
    with input_errors():
        if file is not None:
            work.student, answers = recovered(variants, file.getvalue())
            work.typed[work.student] = work.typed.get(work.student, {}) | answers
        elif started:
            work.student = student_id(typed)
    if work.student:
        _save(name, work)
        st.rerun()


@state.fragment
def _answer(name: str, student: str, question_id: str, question: Question) -> None:
    saved = _work(name).typed.get(student, {}).get(question_id, {})
    # Another tab may have saved newer answers; fresh fields then take those up rather than undo them.
    slot = f"assignment-answer-{name}-{digest(student)}-{question_id}"
    known, edition = st.session_state.get(slot, ([saved], 0))
    edition += saved not in known
    st.session_state[slot] = ([saved], edition)

    # In a callback, since a tap from one question to the next reruns only the first.
    def keep() -> None:
        work, given = _work(name), answers_in(question, f"{slot}-{edition}")
        st.session_state[slot] = ([saved, given], edition)
        work.typed.setdefault(student, {})[question_id] = given
        _save(name, work)

    if show_set_question(question, f"{slot}-{edition}", saved, on_change=keep) != saved:
        keep()  # a restarted server gets the fields' values before it knows their callbacks


@st.dialog("Hand in")
def _finish(variants: Variants, questions: list[Question], name: str) -> None:
    work = _work(name)
    typed = work.typed.get(work.student, {})
    try:
        submission = submit(variants, work.student, typed)
    except InputError as error:
        show_error(error)
        return
    if loose := loose_ends(questions, [typed.get(each, {}) for each in variants.ids]):
        st.warning(plain("\n".join(loose)), icon=":material/warning:")
    else:
        st.success("Everything is answered.", icon=":material/check:")
    st.markdown(
        f"This file holds the answers of **{plain(work.student)}**. Upload it to the course system. "
        "If you change an answer, get a new file and upload that."
    )
    st.download_button(
        "Download my submission",
        submission.text(),
        submission.file_name,
        "application/json",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
    with st.expander("On a shared computer?", type="compact"):
        if st.button("I have my file: erase my answers from this browser"):
            work.typed.pop(work.student, None)
            _save(name, Work(typed=work.typed))
            st.rerun()
