"""Choosing the world from any page, and the way back to work that a link or a preset replaced."""

import streamlit as st

from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.problems.spec import GridSpec, ProblemSpec, World
from pages.ui import state
from pages.ui.shell.dialogs import close_dialog
from pages.ui.shell.storage import workspace
from pages.ui.text import plain


def world_name(world: World) -> str:
    return PRESETS[world].title if isinstance(world, str) else world.name or "Your own world"


@st.dialog("Choose a world", width="medium", on_dismiss=close_dialog)
def worlds_dialog() -> None:
    work = workspace()
    with st.container(horizontal=True):
        if st.button("Edit this world", icon=":material/edit:"):
            close_dialog()
            st.switch_page(state.script_of("build"))
        before = work.scene_before()
        if before is not None and st.button("Back to what you had before", icon=":material/undo:"):
            work.replace(before)
            st.switch_page(state.script_of(before.page))
    own = [world for world in work.earlier_worlds() if world != work.scene.world]
    if work.scene.shows_typed_episodes and not isinstance(work.scene.world, str):
        own.insert(0, work.scene.world)
    if own:
        st.subheader("Your earlier worlds", anchor=False)
    for place, world in enumerate(own, 1):
        _offer(world, world_name(world), _summary(world), f"own-{place}")
    st.subheader("Presets", anchor=False)
    for name, preset in PRESETS.items():
        _offer(name, preset.title, preset.description, name)


def _summary(world: ProblemSpec) -> str:
    if isinstance(world, GridSpec):
        walls = world.grid.count("#")
        shape = f"A {len(world.rows[0])}×{len(world.rows)} grid with {walls} wall{'s' * (walls != 1)}"
    else:
        shape = f"A table of {len(world.transitions)} transitions"
    return f"{shape}, γ = {world.gamma:g}."


def _offer(world: World, title: str, description: str, key: str) -> None:
    button, words = st.columns([2, 3], vertical_alignment="center")
    words.caption(plain(description))
    scene = state.scene()
    current = world == scene.world and not scene.shows_typed_episodes
    if button.button(plain(title), key=f"world-{key}", width="stretch", disabled=current):
        step = {"step": scene.step.for_another_world()} if scene.shows_typed_episodes else {}
        workspace().replace(scene.changed(world=world, **step))
        st.rerun()
