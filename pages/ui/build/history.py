"""Every change to the world goes through here, so that it is checked first and can be undone.

Streamlit may abandon a run wherever session state is read. So a change fetches what it needs first, and then
alters the scene and the history together; it is saved as the next run begins.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.problems.drawing import drawing
from mcpe_engine.problems.loading import spec_of
from mcpe_engine.problems.spec import ProblemSpec, World
from mcpe_engine.problems.variations import varied
from mcpe_engine.scenes.workspace import Workspace
from pages.ui.shell.storage import workspace

MAX_UNDO = 100


@dataclass
class History:
    work: Workspace
    present: World
    past: deque[World] = field(default_factory=lambda: deque(maxlen=MAX_UNDO))
    future: list[World] = field(default_factory=list)
    gesture: str | None = None  # the parts of one drag are undone together
    refusal: str = ""
    done: dict[str, int] = field(default_factory=dict)  # the last edit dealt with, by browser canvas

    def move_on(self, world: World, gesture: str | None = None) -> None:
        if world == self.present:
            return
        if gesture is None or gesture != self.gesture:
            self.past.append(self.present)
        self.future.clear()
        self.present, self.gesture, self.refusal = world, gesture, ""


def history() -> History:
    work = workspace()
    kept: History = st.session_state.setdefault("build.history", History(work, work.scene.world))
    kept.move_on(work.scene.world)  # it may have been changed on another page
    return kept


def edit(change: Callable[[Any], ProblemSpec], gesture: str | None = None) -> None:
    """Apply `change` to the world's spec. If that raises InputError, the world is as it was."""
    kept = history()
    before = spec_of(kept.present)
    spec = change(before)
    kept.refusal = ""
    if spec == before:
        return
    if isinstance(kept.present, str) and spec.name == before.name:
        spec = spec.edited(name=f"{spec.name}, edited")
    drawing(spec)
    kept.work.edit(kept.work.scene.changed(world=spec))
    kept.move_on(spec, gesture)


def try_edit(change: Callable[[Any], ProblemSpec], gesture: str | None = None) -> None:
    """`edit` for callbacks: a refusal is kept for the page to show."""
    try:
        edit(change, gesture)
    except InputError as error:
        history().refusal = f"{error} Your world is unchanged."


def set_fields(**fields: Any) -> None:
    try_edit(lambda spec: varied(spec, **fields))


def open_world(spec: ProblemSpec) -> None:
    """Replace the world by another. The present one stays among the user's earlier worlds."""
    drawing(spec)
    work = history().work
    work.replace(work.scene.changed(world=spec))


def travel(back: bool) -> None:
    kept = history()
    source, other = (kept.past, kept.future) if back else (kept.future, kept.past)
    if source:
        other.append(kept.present)
        kept.present, kept.gesture, kept.refusal = source.pop(), None, ""
        kept.work.edit(kept.work.scene.changed(world=kept.present))
