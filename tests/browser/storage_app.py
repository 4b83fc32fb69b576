"""The real shell around a page that changes its state in every way that a page can."""

import sys
from pathlib import Path

import streamlit as st

sys.path.insert(0, str(Path(__file__).parents[2]))

from mcpe_engine.problems.spec import GridSpec
from pages.ui import state
from pages.ui.shell.frame import run_page, show_calm_message
from pages.ui.text import plain


def count():
    state.remember("count", state.recall("count", 0) + 1)


@state.fragment
def in_a_fragment():
    st.button("Fragment callback", on_click=count)
    if st.button("Fragment body"):
        count()
    st.text(f"count {state.recall('count', 0)}")


def step():
    st.button("Page callback", on_click=count)
    if st.button("Page body"):
        count()
    if st.button("Then stop"):
        count()
        st.text(f"count {state.recall('count')}")
        st.stop()
    if st.button("Fail"):
        raise KeyError("an internal detail")
    if st.button("Next seed"):
        state.update_scene(seed=state.scene().seed + 1)
    for name in ("Maze", "Garden"):
        if st.button(f"Paint {name}"):
            state.update_scene(world=GridSpec(name=name, grid="S.#\n..G", cells={"G": {"terminal": True}}))
    in_a_fragment()
    world = state.scene().world
    st.text(f"world {getattr(world, 'name', world)}, seed {state.scene().seed}")
    with st.container(key="said"):
        for text in st.query_params.get_all("say"):
            st.markdown(plain(text))


def main():
    pages = [st.Page(lambda: None, title="Home", default=True), st.Page(step)]
    run_page(st.navigation(pages, position="top"))


app = st.App(main, on_script_error=show_calm_message)
