"""The world with its exact values, its painting tools, and undo and redo.

The browser numbers its edits and sends all that are unanswered each time, so lag loses none.
"""

from functools import partial
from typing import Any

import streamlit as st

from mcpe_engine.documents import validated
from mcpe_engine.errors import InputError
from mcpe_engine.problems.drawing import drawing
from mcpe_engine.problems.editing import Stroke, painted
from mcpe_engine.problems.spec import GridSpec, ProblemSpec, World
from pages.ui.build.history import history, travel, try_edit
from pages.ui.build.summary import summary
from pages.ui.components import component
from pages.ui.world.files import WORLD_FILES

KEY = "build-canvas"
_mount = component(
    "mcpe_build", *WORLD_FILES, "build/outbox.js", "build/tools.js", "build/canvas.js", "build/canvas.css"
)


def show_canvas(world: World) -> None:
    kept = history()
    data = {
        "drawing": drawing(world),
        "values": summary(world).values,
        "done": kept.done,
        "undo": bool(kept.past),
        "redo": bool(kept.future),
        "refusal": kept.refusal,
    }
    _mount(key=KEY, data=data, on_edits_change=_receive)


def _receive() -> None:
    message = st.session_state[KEY].get("edits")
    if not message:
        return
    sender, kept = message["sender"], history()
    for edit in message["edits"]:
        if edit["number"] <= kept.done.get(sender, 0):
            continue
        if edit["tool"] in ("undo", "redo"):
            travel(back=edit["tool"] == "undo")
        else:
            try_edit(partial(_paint, edit), gesture=f"{sender} {edit['gesture']}")
        kept.done = {sender: edit["number"]}


def _paint(edit: dict[str, Any], spec: ProblemSpec) -> ProblemSpec:
    if not isinstance(spec, GridSpec):
        raise InputError("Only a grid can be painted.")
    return painted(spec, validated(Stroke, edit, "the tool's settings"))
