"""Results: the downloads, the marks, and the class's most common mistakes."""

import textwrap
from collections.abc import Callable
from typing import Any

import streamlit as st

from mcpe_engine.spreadsheets import csv_text, safe_cell
from mcpe_engine.teaching import reports
from mcpe_engine.teaching.printing import counted
from mcpe_engine.teaching.results import ClassResults
from mcpe_engine.worked.html import as_html
from pages.ui.charts.style import Chart, as_text, axis, figure, looks
from pages.ui.charts.view import show_chart
from pages.ui.solve.document import show_blocks
from pages.ui.teach.prose import show_prose
from pages.ui.text import input_errors, plain

_MOST_BARS = 8


def show_outcome(results: ClassResults) -> None:
    if not results.students:
        st.info("No submission counts yet. See Problems.")
        return
    files, charts = st.columns(2, gap="large")
    with files:
        if results.gradebook:
            with input_errors():
                _show_gradebook(results, results.gradebook.grade_columns())
        solutions = st.checkbox("Put worked solutions in the feedback")
        with st.container(horizontal=True):
            marks = reports.marks_rows(results)
            _offer("Marks", lambda: reports.for_spreadsheets(csv_text(marks)), "marks.csv")
            _offer("Feedback", lambda: reports.feedback_zip(results, solutions), "feedback.zip")
            _offer("Class report", lambda: as_html(reports.class_report(results)), "class.html")
        show_blocks(reports.question_table(results))
    with charts:
        if mistakes := [(mistake.name, count) for mistake, count in results.common_mistakes()]:
            height = 110 + 44 * min(len(mistakes), _MOST_BARS)
            show_chart(mistakes_chart(mistakes), key="teach-mistakes", height=height)
        else:
            st.caption("No wrong answer fits a known mistake.")
    # The table has a download button of its own, which guards nothing.
    header, *rows = ([safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in marks)
    columns = {str(name): [row[at] for row in rows] for at, name in enumerate(header)}
    st.dataframe(columns, hide_index=True, placeholder="", alt="Marks by student and question")
    students = {student.id: student for student in results.students}
    if chosen := st.selectbox("Read a student's feedback", students, index=None, width=300):
        with st.container(border=True):
            show_prose(*reports.feedback(results, students[chosen], solutions).blocks)


def _offer(label: str, make: Callable[[], bytes | str], name: str, **options: Any) -> None:
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", **options)


def _show_gradebook(results: ClassResults, columns: list[str]) -> None:
    named = results.gradebook.columns_named(results.assignment.title) if results.gradebook else []
    with st.container(horizontal=True, wrap=False):
        column = st.selectbox(
            "Gradebook column",
            columns,
            index=columns.index(named[0]) if len(named) == 1 else None,
            placeholder="Choose one, or a new one is added",
        )
        out_of = st.number_input("Scale to", 0.01, 1e6, None, 1.0, "%g", placeholder="Automatic", width=160)
    filled = results.filled_gradebook(column, out_of)
    label = f"Gradebook with {counted(filled.count, 'grade')} filled in"
    _offer(label, lambda: filled.content, reports.GRADEBOOK_FILE, type="primary")
    if filled.notes:
        st.info("\n\n".join(map(plain, filled.notes)))


def mistakes_chart(mistakes: list[tuple[str, int]]) -> Chart:
    """Bars on their side, since the names are long."""
    names, counts = zip(*mistakes[:_MOST_BARS], strict=True)
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": ["<br>".join(map(as_text, textwrap.wrap(name, 28))) for name in names],
        "x": counts,
        "text": counts,
        "textangle": 0,
        "hoverinfo": "skip",
        "marker": {"color": looks([""])[0].colour},
    }
    across = axis("Students") | ({"dtick": 1} if counts[0] < 6 else {})
    drawn = figure([bars], across, axis("") | {"type": "category", "autorange": "reversed"}, showlegend=False)
    return Chart("Most common mistakes", drawn, lambda: [["Mistake", "Students"], *map(list, mistakes)])
