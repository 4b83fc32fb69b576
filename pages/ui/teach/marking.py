"""Mark: the class's files in; marks, feedback and the gradebook out. Files stay in this session's memory."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.assignment import Assignment
from mcpe_engine.teaching.gradebook import Gradebook
from mcpe_engine.teaching.inbox import read_uploads
from mcpe_engine.teaching.reports import summary
from mcpe_engine.teaching.results import ClassResults
from mcpe_engine.teaching.scoring import FILES_A_PROCESS, score
from pages.ui.teach.by_hand import recall_marks, show_by_hand
from pages.ui.teach.decisions import recall_decisions, show_problems
from pages.ui.teach.outcome import show_outcome
from pages.ui.teach.stages import stages
from pages.ui.teach.uploads import show_uploads
from pages.ui.teach.work import kept, own_work
from pages.ui.text import plain, show_error

_STAGES = ("Problems", "Written answers", "Results")


def show_marking(assignment: Assignment) -> None:
    submissions, book = show_uploads()
    if not submissions:
        for name in ("teach.files", "teach.scored"):
            st.session_state.pop(name, None)
        st.caption(
            "They are marked against the assignment named above. A gradebook shows who is missing. "
            "Nothing is stored on the server."
        )
        return
    ids = [file.file_id for file in submissions]
    files = kept("teach.files", ids, lambda: read_uploads((f.name, f.getvalue()) for f in submissions))
    if not files:
        raise InputError("There are no files to mark in that zip.")
    scored = own_work(
        "teach.scored",
        (assignment, ids),
        lambda workers: score(assignment, files, workers),
        heavy=len(files) >= FILES_A_PROCESS,
    )
    if scored is None:
        return
    gradebook = _gradebook(book) if book else None
    results = ClassResults(scored, gradebook, recall_decisions(scored), recall_marks(assignment))
    st.markdown(f"**{summary(results)}**")
    for note in results.notes:
        st.warning(plain(note), icon=":material/warning:")
    # By seed, so that the next assignment starts at its problems.
    problems, by_hand, outcome = stages(_STAGES, f"teach.marking-stage.{assignment.seed}")
    if problems.open:
        with problems:
            show_problems(scored, results)
    if by_hand.open:
        with by_hand:
            show_by_hand(results)
    if outcome.open:
        with outcome:
            show_outcome(results)


def _gradebook(file: UploadedFile) -> Gradebook | None:
    heading = st.session_state.get("teach.id-column") or None
    gradebook = None
    try:
        gradebook = kept(
            "teach.gradebook", (file.file_id, heading), lambda: Gradebook(file.getvalue(), heading)
        )
    except InputError as error:
        show_error(error)
    if heading or gradebook is None:
        st.text_input(
            "The heading of the gradebook's column of student IDs", key="teach.id-column", width=400
        )
    return gradebook
