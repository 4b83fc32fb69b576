"""Step: one or two methods learn from the same episodes, one update at a time."""

from typing import Any

import streamlit as st

from mcpe_engine.lectures.model import Slide
from mcpe_engine.stepping.timeline import CURSOR_FIELDS, settings_of
from pages.ui import state
from pages.ui.step.player import Player
from pages.ui.step.settings import resets, show_settings


def keep_cursor(_: int, cursor: dict[str, Any] | None) -> None:
    state.update_scene(step={name: value for name, value in (cursor or {}).items() if name in CURSOR_FIELDS})


@state.fragment
def show_player() -> None:
    scene = state.scene()
    Player(
        "step-player",
        [Slide(title="Step", scene=scene)],
        identity=f"{state.revision()} {resets()} {settings_of(scene)}",
        on_rest=keep_cursor,
        on_steer=lambda _, steered: state.update_scene(step=dict(steered.step)),
    ).show(autoplay=st.session_state.pop("autoplay", False))


show_settings()
show_player()
