"""The class's files and the gradebook, which move from their uploaders into the session.

An uploader would drop them when it left the page, and redraw a chip for each of them on every click.
"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcpe_engine.teaching.printing import counted
from pages.ui.text import plain

_SUBMISSIONS, _GRADEBOOK = "teach.submission-files", "teach.gradebook-file"


def show_uploads() -> tuple[list[UploadedFile], UploadedFile | None]:
    submissions, gradebook = (st.session_state.get(name, []) for name in (_SUBMISSIONS, _GRADEBOOK))
    left, right = st.columns(2)
    with left:
        label = "Submissions: the course system's zip (the quickest), or the files"
        if submissions:
            with (
                _held("Submissions", _SUBMISSIONS),
                st.popover("Add more", type="tertiary", key=f"{_key(_SUBMISSIONS)}-add"),
            ):
                _show_uploader(label, _SUBMISSIONS)
        else:
            _show_uploader(label, _SUBMISSIONS)
    with right:
        if gradebook:
            _held("Gradebook", _GRADEBOOK)
        else:
            _show_uploader("Gradebook export from Canvas or Moodle (CSV), to fill in", _GRADEBOOK)
    return submissions, gradebook[0] if gradebook else None


def _key(name: str) -> str:
    """A new key empties an uploader."""
    return f"{name}-{st.session_state.get(f'{name}.taken', 0)}"


def _show_uploader(label: str, name: str) -> None:
    key = _key(name)

    def take() -> None:
        given = st.session_state[key]
        files = given if isinstance(given, list) else [given] * (given is not None)
        st.session_state[name] = st.session_state.get(name, []) + files
        st.session_state[f"{name}.taken"] = st.session_state.get(f"{name}.taken", 0) + 1

    st.file_uploader(label, accept_multiple_files=name == _SUBMISSIONS, key=key, on_change=take)


def _held(title: str, name: str) -> DeltaGenerator:
    files = st.session_state[name]
    row = st.container(horizontal=True, vertical_alignment="center")
    what = files[0].name if len(files) == 1 else counted(len(files), "file")
    row.markdown(f"{title}: **{plain(what)}**", width="content")
    row.button("Remove", key=f"{name}.remove", type="tertiary", on_click=st.session_state.pop, args=(name,))
    return row
