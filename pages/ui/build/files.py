"""Where a world comes from and goes to: presets, blank worlds, Gymnasium, files and text."""

import re
from importlib.util import find_spec

import streamlit as st

from mcpe_engine.documents import read_text
from mcpe_engine.problems.gym import gym_spec, toy_text_ids
from mcpe_engine.problems.loading import dump_spec, parse_spec, spec_from_data
from mcpe_engine.problems.spec import ProblemSpec
from pages.ui.build.history import edit, open_world
from pages.ui.shell.worlds import worlds_dialog
from pages.ui.text import input_errors

_BLANKS = {
    "A new grid": {
        "name": "My grid",
        "gamma": 0.9,
        "grid": [".....G", "......", "......", "......", "S....."],
        "cells": {"G": {"reward": 1, "terminal": True}},
    },
    "A new table of transitions": {
        "name": "My problem",
        "start": "A",
        "terminal": ["End"],
        "transitions": [
            {"from": "A", "to": "B", "p": 0.5, "reward": 1},
            {"from": "A", "to": "End", "p": 0.5},
            {"from": "B", "to": "End", "reward": 2},
        ],
    },
}


def show_file_buttons(spec: ProblemSpec) -> None:
    if st.button("Presets", icon=":material/grid_view:"):
        worlds_dialog()
    if st.button("New", icon=":material/add:"):
        _new_dialog()
    if st.button("Open", icon=":material/folder_open:"):
        _open_dialog()
    stem = "-".join(re.findall(r"\w+", spec.name.lower().replace("×", "x")))[:60] or "world"
    st.download_button(
        "Save",
        lambda: dump_spec(spec),
        f"{stem}.yaml",
        "application/yaml",
        icon=":material/save:",
        on_click="ignore",
    )
    if st.button("Edit as text", icon=":material/code:"):
        _text_dialog(spec)


@st.dialog("Start a new world")
def _new_dialog() -> None:
    for label, data in _BLANKS.items():
        if st.button(label, width="stretch"):
            open_world(spec_from_data(data))
            st.rerun()
    if find_spec("gymnasium") and (
        env_id := st.selectbox("Or one from Gymnasium", toy_text_ids(), index=None)
    ):
        with input_errors():
            open_world(gym_spec(env_id))
            st.rerun()
    st.caption("Undo brings back the world that you have now.")


@st.dialog("Open a problem file")
def _open_dialog() -> None:
    upload = st.file_uploader("A YAML or JSON problem file", max_upload_size=10)
    if upload is not None:
        with input_errors():
            open_world(parse_spec(read_text(upload.getvalue())))
            st.rerun()


@st.dialog("The problem file", width="medium")
def _text_dialog(spec: ProblemSpec) -> None:
    with st.form("build.text", border=False):
        text = st.text_area(
            "Name, start chances, aliased states and all else", dump_spec(spec), height=400, key="build-text"
        )
        applied = st.form_submit_button("Apply", type="primary")
    if applied:
        with input_errors():
            edit(lambda _: parse_spec(text))
            st.rerun()
