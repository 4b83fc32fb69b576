"""What happens around a page on every run."""

from typing import cast

import streamlit as st
from streamlit.navigation.page import Page

from mcpe_engine.errors import InputError
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import PageName, Scene
from pages.ui import state
from pages.ui.components import bundle
from pages.ui.shell import storage
from pages.ui.shell.toolbar import show_toolbar
from pages.ui.text import input_errors, show_error

_STYLE = f"<style>{bundle('shell/shell.css')[1]}</style>"


def run_page(page: Page) -> None:
    st.html(_STYLE)
    # A page waits for the browser's stored work, so that it never saves defaults over it.
    if not storage.connect():
        return
    work = storage.workspace()
    name = cast(PageName, page.url_path or "home")
    if work.scene.page != name:
        work.scene = work.scene.model_copy(update={"page": name})
    if state.SCENE_PARAMETER in st.query_params and not _open_link():
        return
    show_toolbar()
    with input_errors():
        page.run()


def show_calm_message(error: Exception) -> bool:
    """Stands in for a traceback, which goes to the server's log."""
    if isinstance(error, InputError):
        show_error(error)
    else:
        show_error(
            "Something went wrong in MCPE Lab itself. Your work is kept. "
            "Change a setting or reload the page to carry on."
        )
    return True


def _open_link() -> bool:
    try:
        linked = links.decode(Scene, st.query_params[state.SCENE_PARAMETER])
    except InputError as error:
        show_error(error)
        st.button("Carry on without the link", on_click=st.query_params.clear)
        return False
    work = storage.workspace()
    before = work.scene
    state.take_in(linked)
    if linked.page != before.page:
        others = {key: text for key, text in st.query_params.items() if key != state.SCENE_PARAMETER}
        st.switch_page(state.script_of(linked.page), query_params=others)
    if work.unsaved:
        storage.save_now()
    # Left in the address, the link would undo later work at each refresh.
    del st.query_params[state.SCENE_PARAMETER]
    return True
