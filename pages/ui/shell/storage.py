"""The session's workspace, and its traffic with the browser's storage."""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mcpe_engine.scenes.workspace import Report, Workspace
from pages.ui.components import component

LISTENER_KEY = "mcpe-keep"
_keep = component("mcpe_storage", "shell/typing.js", "shell/reconnecting.js", "shell/storage.js")


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
    return st.session_state.workspace


def connect() -> bool:
    """Begin a run: hear from the browser and save to it. False until its stored work has arrived."""
    st.session_state.pop("save_slot", None)
    with st.container(key="mcpe-keep-all"):
        heard = _keep(
            key=LISTENER_KEY,
            data=_message() | {"listens": True},
            on_report_change=_receive,
            on_refused_change=lambda: None,
        )
        st.session_state.save_slot = (st.empty(), _this_run())
    if heard.report is not None and not workspace().loaded:
        # A report that begins a session, after a restart, comes before its callback is known.
        _receive()
    if heard.refused:
        st.toast(
            "This browser's storage is full or switched off, so a refresh would lose your latest work. "
            "Save it as a file.",
            icon=":material/warning:",
            duration="infinite",
        )
    return workspace().loaded


def save_now() -> None:
    """Save a change made by a page's own code. One made in a callback is saved as the run begins."""
    slot, run = st.session_state.get("save_slot", (None, None))
    if slot is not None and run is _this_run():
        with slot:
            _keep(key=f"mcpe-keep-{workspace().version}", data=_message())


def save_from_fragment(name: str) -> None:
    """A fragment that runs alone cannot reach the slot above, so it carries its own."""
    if is_fragment_run() and workspace().unsaved:
        _keep(key=f"mcpe-keep-{name}", data=_message())


def is_fragment_run() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)


def _this_run() -> object:
    """An object that Streamlit makes anew for each run."""
    context = get_script_run_ctx()
    return context and context.cursors


def _message() -> dict[str, Any]:
    work = workspace()
    return {"id": work.id, "loaded": work.loaded, "version": work.version, "unsaved": dict(work.unsaved)}


def _receive() -> None:
    workspace().receive(Report.model_validate(st.session_state[LISTENER_KEY]["report"]))
