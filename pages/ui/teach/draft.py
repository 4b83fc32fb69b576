"""The assignment being written. It lives in the instructor's browser, never in a scene for Share."""

from contextlib import suppress
from typing import Any

import streamlit as st

from mcpe_engine.documents import dump_document
from mcpe_engine.errors import InputError
from mcpe_engine.teaching.assignment import (
    Assignment,
    assignment_data,
    assignment_from_data,
    dump_assignment,
    parse_assignment,
    read_assignment,
)
from mcpe_engine.teaching.examples import EXAMPLES, example_text, example_title, new_seed
from mcpe_engine.teaching.handing_out import maths_notes
from mcpe_engine.teaching.identity import slug
from pages.ui import state
from pages.ui.text import plain, show_error

Draft = dict[str, Any]
"""An assignment file as plain data. While it is being edited it need not be a valid one."""

_DRAFT = "teach.draft"
_EARLIER = "teach.earlier"
_MOST_EARLIER = 8
_MOST_NOTES = 5
UNREAD_YAML = "teach.yaml"


def current() -> Draft:
    data = state.recall(_DRAFT)
    if not (isinstance(data, dict) and isinstance(data.get("questions"), list)):
        data = _ready("monte-carlo")
        keep(data)
    return data


def assignment() -> Assignment:
    if state.recall(UNREAD_YAML) is not None:
        raise InputError("The YAML that you typed has a fault, so it is not in use yet.")
    return assignment_from_data(current())


def show_maths_notes() -> None:
    with suppress(InputError):  # each stage reports a fault in its own way
        if notes := maths_notes(assignment()):
            st.warning(plain("\n".join(notes[:_MOST_NOTES])), icon=":material/warning:")


def keep(data: Draft) -> None:
    state.remember(_DRAFT, data)


def edition() -> int:
    """Put it in widgets' keys. It changes when the draft does by any way but those widgets."""
    return st.session_state.get("teach.edition", 0)


def rewrite(data: Draft) -> None:
    keep(data)
    state.remember(UNREAD_YAML, None)
    st.session_state["teach.edition"] = edition() + 1


def file_text(data: Draft) -> str:
    try:
        return dump_assignment(assignment_from_data(data))
    except InputError:
        return dump_document(data)


def show_save_button(key: str) -> None:
    data = current()
    st.download_button(
        "Save the assignment",
        lambda: file_text(data),
        f"{slug(data.get('title', ''))}-with-answers.yaml",
        "application/yaml",
        key=key,
        on_click="ignore",
        icon=":material/download:",
    )


def show_file_menu() -> None:
    with st.popover("Open or save", icon=":material/folder_open:", key=f"teach-menu-{edition()}"):
        show_save_button("teach-save")
        key = f"teach-open-{edition()}"
        st.file_uploader("Open an assignment file", key=key, on_change=_open_upload, args=(key,))
        if fault := st.session_state.pop("teach.fault", None):
            show_error(fault)
        st.caption("Or start another. The present one stays in this menu.")
        st.button("A new assignment", icon=":material/add:", on_click=lambda: _switch_to(_blank()))
        for name in EXAMPLES:
            st.button(
                f"Ready: {plain(example_title(name))}",
                on_click=lambda name=name: _switch_to(_ready(name)),
                type="tertiary",
            )
        for place, data in enumerate(state.recall(_EARLIER, [])):
            label = f"Earlier: {plain(data.get('title', 'Untitled'))} (seed {plain(data.get('seed', 0))})"
            st.button(label, key=f"teach-earlier-{place}", on_click=_switch_to, args=(data,), type="tertiary")


def _ready(name: str) -> Draft:
    return assignment_data(parse_assignment(example_text(name)))


def _blank() -> Draft:
    cover = {"format": 1, "title": "Homework", "seed": new_seed(), "notation": state.scene().notation}
    return cover | {"questions": [{"kind": "first-visit"}]}


def _open_upload(key: str) -> None:
    try:
        if file := st.session_state[key]:
            _switch_to(assignment_data(read_assignment(file.getvalue())))
    except InputError as error:
        st.session_state["teach.fault"] = str(error)


def _switch_to(data: Draft) -> None:
    earlier = [current(), *state.recall(_EARLIER, [])]
    distinct = [each for at, each in enumerate(earlier) if each != data and each not in earlier[:at]]
    state.remember(_EARLIER, distinct[:_MOST_EARLIER])
    rewrite(data)
    st.session_state["teach.chosen"] = 0
