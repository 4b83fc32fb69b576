"""What is wrong with some files, and the instructor's decisions on whom to count them for."""

import streamlit as st

from mcpe_engine.spreadsheets import csv_text
from mcpe_engine.teaching.identity import MAX_ID_CHARACTERS, folded
from mcpe_engine.teaching.printing import counted
from mcpe_engine.teaching.reports import for_spreadsheets, problem_rows
from mcpe_engine.teaching.results import ClassResults
from mcpe_engine.teaching.scoring import Problem, Scored
from mcpe_engine.worked.document import Paragraph, Table
from pages.ui import state
from pages.ui.solve.document import show_blocks
from pages.ui.text import plain

_MOST_OFFERS = 15
_MOST_LISTED = 100


def _name(scored: Scored) -> str:
    return f"teach.decisions.{scored.assignment.seed}"


def recall_decisions(scored: Scored) -> dict[str, str]:
    kept = state.recall(_name(scored), {})
    return {paper.file: kept[paper.reference] for paper in scored.papers if paper.reference in kept}


def _decide(scored: Scored, file: str, student: str) -> None:
    """No student takes the decision back. One for a student replaces any other for them."""
    kept, student = state.recall(_name(scored), {}), folded(student)
    reference = next(paper.reference for paper in scored.papers if paper.file == file)
    kept = {other: owner for other, owner in kept.items() if other != reference and owner != student}
    state.remember(_name(scored), kept | ({reference: student} if student else {}))


def show_problems(scored: Scored, results: ClassResults) -> None:
    if not results.problems:
        absent = "No one is missing." if results.gradebook else "Add the gradebook to see who is missing."
        st.success(f"Every file was marked. {absent}", icon=":material/check:")
    offers = [problem for problem in results.problems if problem.offer is not None]
    for problem in offers[:_MOST_OFFERS]:
        _show_offer(scored, problem)
    if len(offers) > _MOST_OFFERS:
        st.caption(f"{len(offers) - _MOST_OFFERS} more like these follow as you settle them.")
    rest = [
        (p.kind, p.student, f"{p.file}: " * bool(p.file) + p.detail)
        for p in results.problems
        if p.offer is None and p.kind != "Missing"
    ]
    if missing := [problem.student for problem in results.problems if problem.kind == "Missing"]:
        listed = ", ".join(missing[:_MOST_LISTED]) + " and more" * (len(missing) > _MOST_LISTED)
        rest.insert(
            0, ("Missing", counted(len(missing), "student"), f"Their grades stay as they were: {listed}.")
        )
    if rest:
        with st.container(key="teach-problems"):
            show_blocks(Table(("Problem", "Student", "What happened"), rest[:_MOST_LISTED]))
    if results.problems:
        st.download_button(
            "The full list, with names (CSV)",
            lambda: for_spreadsheets(csv_text(problem_rows(results))),
            "problems.csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    for file, student in recall_decisions(scored).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(f"You counted {file} for {student}."), width="content")
            st.button("Undo", key=f"undo-{file}", type="tertiary", on_click=_decide, args=(scored, file, ""))


def _show_offer(scored: Scored, problem: Problem) -> None:
    key = f"teach-offer-{problem.kind}-{problem.file}-{problem.offer}"
    with st.form(key), st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(gap=None, width="stretch", key=f"{key}-words"):
            st.markdown(f"**{plain(problem.kind)}:** {plain(problem.file)}")
            show_blocks(Paragraph(problem.detail))
        st.text_input("Count it for", problem.offer, MAX_ID_CHARACTERS, key=f"{key}-id", width=160)
        st.form_submit_button(
            "Count it", on_click=lambda: _decide(scored, problem.file, st.session_state[f"{key}-id"])
        )
