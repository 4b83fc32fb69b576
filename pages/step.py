"""Step: one or two methods learn from the same episodes, one update at a time."""

import streamlit as st

from mcpe_engine.lectures.model import Slide
from mcpe_engine.stepping.timeline import at_cursor, settings_of
from pages.ui import state
from pages.ui.step.player import Player
from pages.ui.step.settings import resets, show_settings


@state.fragment
def show_player() -> None:
    scene = state.scene()
    Player(
        "step-player",
        [Slide(title="Step", scene=scene)],
        identity=f"{state.revision()} {resets()} {settings_of(scene)}",
        on_rest=lambda _, cursor: state.update_scene(step=at_cursor(state.scene(), cursor).step),
        on_steer=lambda _, steered: state.update_scene(step=steered.step),
    ).show(autoplay=st.session_state.pop("autoplay", False))


show_settings()
show_player()
