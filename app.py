"""Navigation. Start the app with `streamlit run app.py`."""

from typing import get_args

import streamlit as st
from starlette.middleware import Middleware

from mcpe_engine.scenes.scene import PageName
from pages.ui.shell.assets import CompressedAssets
from pages.ui.shell.frame import run_page, show_calm_message
from pages.ui.shell.startup import lifespan
from pages.ui.state import script_of


def main() -> None:
    st.set_page_config(page_title="MCPE Lab", layout="wide")
    pages = [
        st.Page(script_of(name), title=name.title(), default=name == "home") for name in get_args(PageName)
    ]
    run_page(st.navigation(pages, position="top"))


# Given a script rather than a function, a cold server would run a linked page without this file.
app = st.App(
    main, lifespan=lifespan, middleware=[Middleware(CompressedAssets)], on_script_error=show_calm_message
)

if __name__ == "__main__":
    main()
