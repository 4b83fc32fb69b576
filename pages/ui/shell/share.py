"""Share: a link and a QR code for what is on screen, or a file where a link would be too long."""

import io
from urllib.parse import urlsplit

import segno
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from pages.ui import state
from pages.ui.components import component
from pages.ui.shell.dialogs import close_dialog
from pages.ui.text import input_errors

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_link_box = component("mcpe_link", "shell/link.js", "shell/link.css")


def show_link(address: str, key: str = "link") -> DeltaGenerator:
    """A link of up to links.MAX_LINK_CHARACTERS, to copy or to scan. Returns the space beside the code."""
    _link_box(key=key, data={"address": address})
    code, beside = st.columns([5, 3])
    code.image(qr_code(address), width="stretch", alt="QR code of the link")
    if urlsplit(address).hostname in _LOOPBACK:
        beside.caption(
            "This address works only on this computer. For a class, start the app with "
            "`mcpe app --host 0.0.0.0` or `python run.py app --server.address=0.0.0.0`, and open it by "
            "this computer's network name before you share."
        )
    return beside


def qr_code(address: str) -> str:
    """SVG, black on white in either theme, which is what scanners expect."""
    drawn = io.BytesIO()
    segno.make_qr(address, error="L").save(drawn, kind="svg", light="white", omitsize=True, xmldecl=False)
    return drawn.getvalue().decode()


@st.dialog("Share what is on screen", width="medium", on_dismiss=close_dialog)
def share_dialog() -> None:
    scene = state.scene_on_screen()
    address = state.link_to(scene, st.query_params.to_dict())
    fits = len(address) <= links.MAX_LINK_CHARACTERS
    if not fits:
        st.info("This scene is too large for a link. Send it as a file, which opens under Share.")
    with show_link(address, key="mcpe-link") if fits else st.container(horizontal=True):
        st.download_button(
            "Save as a file",
            links.to_file(scene, scene.out_of_sight()),
            file_name=f"{scene.page}-scene.json",
            mime="application/json",
            on_click="ignore",
            type="secondary" if fits else "primary",
            icon=":material/download:",
        )
        with st.popover("Open a file", icon=":material/folder_open:"):
            file = st.file_uploader("A scene saved from Share", key=f"scene-file-{state.revision()}")
    if file is not None:
        with input_errors():
            state.open_scene(links.from_file(Scene, file.getvalue()))
