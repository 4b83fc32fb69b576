"""Mark: the class's files in; marks, feedback and the gradebook out. Files stay in this session's memory."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.assignment import Assignment
from mcpe_engine.teaching.gradebook import Gradebook
from mcpe_engine.teaching.inbox import read_uploads
from mcpe_engine.teaching.reports import summary
from mcpe_engine.teaching.results import ClassResults
from mcpe_engine.teaching.scoring import Scored, score
from pages.ui.teach.by_hand import recall_marks, show_by_hand
from pages.ui.teach.decisions import recall_decisions, show_problems
from pages.ui.teach.outcome import show_outcome
from pages.ui.teach.stages import stages
from pages.ui.text import plain, show_error

Made = TypeVar("Made")
_FILES_AT_A_TIME = 20
_STAGES = ("Problems", "Written answers", "Results")


class Uploads(NamedTuple):
    submissions: list[UploadedFile]
    gradebook: UploadedFile | None


def show_uploaders() -> Uploads:
    left, right = st.columns(2)
    return Uploads(
        left.file_uploader("Submissions: the course system's zip, or the files", accept_multiple_files=True),
        right.file_uploader("Gradebook export from Canvas or Moodle (CSV), to fill in"),
    )


def show_marking(assignment: Assignment, uploads: Uploads) -> None:
    if not uploads.submissions:
        st.session_state.pop("teach.scored", None)
        st.caption(
            "They are marked against the assignment named above. A gradebook shows who is missing. "
            "Nothing is stored on the server."
        )
        return
    bar = st.empty()
    scored = _kept(
        "teach.scored",
        (assignment.model_dump_json(), [file.file_id for file in uploads.submissions]),
        lambda: _score(assignment, uploads.submissions, bar),
    )
    gradebook = _gradebook(uploads.gradebook) if uploads.gradebook else None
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


def _score(assignment: Assignment, uploaded: list[UploadedFile], bar: DeltaGenerator) -> Scored:
    files = read_uploads((file.name, file.getvalue()) for file in uploaded)

    # Each update is also Streamlit's chance to stop work that its user has left.
    def progress(done: int) -> None:
        if done % _FILES_AT_A_TIME == 0:
            bar.progress(done / len(files), f"Marking {len(files)} files")

    scored = score(assignment, files, progress)
    bar.empty()
    return scored


def _gradebook(file: UploadedFile) -> Gradebook | None:
    heading = st.session_state.get("teach.id-column") or None
    gradebook = None
    try:
        gradebook = _kept(
            "teach.gradebook", (file.file_id, heading), lambda: Gradebook(file.getvalue(), heading)
        )
    except InputError as error:
        show_error(error)
    if heading or gradebook is None:
        st.text_input(
            "The heading of the gradebook's column of student IDs", key="teach.id-column", width=400
        )
    return gradebook


def _kept(name: str, inputs: object, make: Callable[[], Made]) -> Made:
    """Made again only when `inputs` change, and never shared with another session."""
    if st.session_state.get(name, (None,))[0] != inputs:
        st.session_state[name] = (inputs, make())
    return st.session_state[name][1]
