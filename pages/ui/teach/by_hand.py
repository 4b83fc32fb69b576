"""Written answers, marked on the page or in a spreadsheet. The marks are kept in the instructor's browser."""

import math
from collections.abc import Mapping
from typing import Any

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.assignment import MAX_TEXT, Assignment
from mcpe_engine.teaching.hand_marks import answer_text, hand_marks_csv, read_hand_marks
from mcpe_engine.teaching.maths import prose
from mcpe_engine.teaching.reports import BY_HAND_FILE, as_typed, for_spreadsheets
from mcpe_engine.teaching.results import ClassResults, HandMark, Student
from mcpe_engine.teaching.scoring import Response
from pages.ui import state
from pages.ui.solve.document import show_blocks
from pages.ui.teach.prose import show_prose
from pages.ui.text import plain, show_error

_ON_A_PAGE = 10
_MOST_BUTTONS = 7


def _name(assignment: Assignment) -> str:
    return f"teach.marks.{assignment.seed}"


def recall_marks(assignment: Assignment) -> dict[str, HandMark]:
    return {reference: HandMark(*given) for reference, given in state.recall(_name(assignment), {}).items()}


def _give(assignment: Assignment, marks: Mapping[str, HandMark]) -> None:
    merged = recall_marks(assignment) | dict(marks)
    state.remember(_name(assignment), {name: given for name, given in merged.items() if given != HandMark()})


def show_by_hand(results: ClassResults) -> None:
    by_question: dict[int, list[tuple[Student, Response]]] = {}
    for student, response in results.to_mark_by_hand():
        by_question.setdefault(response.number, []).append((student, response))
    if not by_question:
        st.success("There is nothing to mark by hand.", icon=":material/check:")
        return
    number = next(iter(by_question))
    if len(by_question) > 1:
        chosen = st.segmented_control(
            "Question", by_question, default=number, required=True, format_func="Question {}".format
        )
        number = chosen or number
    answers = by_question[number]
    if solution := getattr(item := results.assignment.questions[number - 1], "solution", ""):
        solution = f"Your solution: {solution}"
    show_prose(*prose(getattr(item, "ask", "")), *prose(solution))
    waiting = [at for at, (student, _) in enumerate(answers) if student.marks[number - 1] is None]
    pages, page = math.ceil(len(answers) / _ON_A_PAGE), 1 + min(waiting, default=0) // _ON_A_PAGE
    # Above the answers, so that the next page is read from its top.
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        _show_shortcuts(results, [answers[at][1] for at in waiting])
        if pages > 1:
            page = st.pagination(pages, default=page, key=f"teach-page-{number}-{len(answers)}")
    if fault := st.session_state.pop("teach.sheet-fault", None):
        show_error(fault)
    with st.container(key="teach-answers", gap=None):
        for student, response in answers[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE]:
            _show_answer(results, student, response)


def _show_shortcuts(results: ClassResults, waiting: list[Response]) -> None:
    assignment = results.assignment
    with st.container(horizontal=True, width="content"):
        if waiting:
            with (
                st.popover("Mark all the rest alike", key="teach-rest-menu"),
                st.form("teach-the-rest", border=False),
            ):
                points = float(waiting[0].points)
                mark = st.number_input("Mark for each", 0.0, points, points, step=0.5, format="%g")
                if st.form_submit_button(f"Give it to the {len(waiting)} not marked yet"):
                    before = {
                        each.reference: results.by_hand.get(each.reference, HandMark()) for each in waiting
                    }
                    _give(assignment, {name: given._replace(mark=mark) for name, given in before.items()})
                    st.rerun()
        with st.popover("Mark in a spreadsheet", key="teach-sheet-menu"):
            st.download_button(
                "Answers to mark (CSV)",
                lambda: for_spreadsheets(hand_marks_csv(results)),
                BY_HAND_FILE,
                on_click="ignore",
                icon=":material/download:",
            )
            st.file_uploader(
                "The same file, with its marks filled in",
                key="teach-sheet",
                on_change=_read_sheet,
                args=(assignment,),
            )


def _read_sheet(assignment: Assignment) -> None:
    try:
        if file := st.session_state["teach-sheet"]:
            _give(assignment, read_hand_marks(file.getvalue()))
    except InputError as error:
        st.session_state["teach.sheet-fault"] = str(error)


def _show_answer(results: ClassResults, student: Student, response: Response) -> None:
    assignment, reference = results.assignment, response.reference
    given = results.by_hand.get(reference, HandMark())._replace(mark=student.marks[response.number - 1])

    def bound(field: str) -> dict[str, Any]:
        key = f"teach-{field}-{student.paper.reference}-{reference}"
        if st.session_state.get(key, ()) != getattr(given, field):
            st.session_state[key] = getattr(given, field)

        def store() -> None:
            now = recall_marks(assignment).get(reference, HandMark())
            _give(assignment, {reference: now._replace(**{field: st.session_state[key]})})

        return {"key": key, "on_change": store, "label_visibility": "collapsed"}

    who = plain(student.id)
    whose, words, marking = st.columns([1, 6, 4], vertical_alignment="center")
    whose.caption(who)
    with words:
        show_blocks(*as_typed(answer_text(response)))
    with marking.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        if steps := _steps(response.points, given.mark):
            st.segmented_control(f"Mark for {who}", steps, format_func="{:g}".format, **bound("mark"))
        else:
            most = float(response.points)
            st.number_input(
                f"Mark for {who}", 0.0, most, None, 1.0, "%g", placeholder=f"of {most:g}", **bound("mark")
            )
        st.text_input(f"Comment for {who}", max_chars=MAX_TEXT, placeholder="Comment", **bound("comment"))


def _steps(points: float, given: float | None) -> list[float]:
    """Half marks if they fit on a row of buttons, else whole ones; none if those do not either."""
    for step in (0.5, 1.0):
        if points / step < _MOST_BUTTONS:
            return sorted({step * at for at in range(int(points / step) + 1)} | {float(points), given or 0.0})
    return []
