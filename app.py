"""Navigation. Start the app with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.ui.shell.frame import run_page, show_calm_message
from pages.ui.shell.startup import lifespan
from pages.ui.state import script_of

PAGES = ("home", "build", "step", "compare", "lecture", "solve", "learn", "practice", "teach")


def main() -> None:
    st.set_page_config(page_title="MCPE Lab", layout="wide")
    written = [name for name in PAGES if (Path(__file__).parent / script_of(name)).exists()]
    pages = [st.Page(script_of(name), title=name.title(), default=name == "home") for name in written]
    run_page(st.navigation(pages, position="top"))


# Given a script rather than a function, a cold server would run a linked page without this file.
app = st.App(main, lifespan=lifespan, on_script_error=show_calm_message)

if __name__ == "__main__":
    main()
