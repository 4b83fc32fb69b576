"""A lecture to and from files."""

import re

import streamlit as st

from mcpe_engine.lectures.model import Lecture
from mcpe_engine.scenes import links
from pages.ui.lecture import keeping
from pages.ui.step.offline import offline_copy
from pages.ui.text import input_errors, plain
from pages.ui.work import run_work

_EXPORTING = "lecture.exporting"


def _stem(lecture: Lecture) -> str:
    return re.sub(r"\W+", "-", lecture.title.lower()).strip("-") or "lecture"


@st.dialog("Open a saved lecture")
def _open() -> None:
    file = st.file_uploader("It takes the place of your lecture. Undo, under Edit, brings that back.")
    with input_errors():
        if file is not None:
            keeping.keep(links.from_file(Lecture, file.getvalue()))
            keeping.go_to(True)
            st.rerun()


def show_file_buttons(lecture: Lecture) -> None:
    if st.button("Open", icon=":material/folder_open:"):
        _open()
    st.download_button(
        "Save",
        lambda: links.to_file(lecture),
        f"{_stem(lecture)}.json",
        "application/json",
        on_click="ignore",
        icon=":material/save:",
        disabled=not lecture.slides,
    )
    if st.button("Offline copy", icon=":material/download:", disabled=not lecture.slides):
        st.session_state[_EXPORTING] = lecture


def show_export(lecture: Lecture) -> None:
    """Once asked for, and until the lecture changes or this is closed."""
    if st.session_state.get(_EXPORTING) != lecture:
        return
    what = ("offline", lecture.model_dump_json())
    with input_errors():
        copy = run_work(
            what, lambda progress: offline_copy(lecture, progress=progress), key="offline", heavy=True
        )
        if copy is None:
            return
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            told = ["The copy is one HTML file, which works with no network.", *copy.notes]
            st.markdown(plain(" ".join(told)), width="stretch")
            st.download_button(
                f"Download ({len(copy.html) / 1e6:.1f} MB)",
                lambda: copy.html,
                f"{_stem(lecture)}.html",
                "text/html",
                type="primary",
                on_click="ignore",  # a rerun that removed this button could cancel its download
            )
            st.button("Close", type="tertiary", on_click=st.session_state.pop, args=(_EXPORTING, None))
