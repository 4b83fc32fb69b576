"""Which of the toolbar's dialogs is open. Opened by a button alone, one would close at the next run,
such as when an experiment finishes behind it."""

import streamlit as st

from pages.ui import state
from pages.ui.shell.storage import is_fragment_run

_KEY = "shell.dialog"


def open_dialog(name: str) -> None:
    st.session_state[_KEY] = _here(name)
    # The browser merges a click with a fragment's message sent just before it, and runs only the fragment.
    if is_fragment_run():
        st.rerun(scope="app")


def close_dialog() -> None:
    st.session_state.pop(_KEY, None)


def is_open(name: str) -> bool:
    opened = st.session_state.get(_KEY)
    if opened and opened != _here(opened[0]):
        close_dialog()
    return opened == _here(name)


def _here(name: str) -> tuple[str, str, int]:
    """Going to another page or scene closes it."""
    return name, state.scene().page, state.revision()
