import json
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.workspace import Report

APP = Path(__file__).parents[2] / "app.py"


@pytest.fixture
def open_page(monkeypatch):
    """Run a page inside the whole app: `open_page("step", world="cliff", step={"method": "td0"})`.

    The scene is then `app.session_state.workspace.scene`, and `workspace.recall` reads what was remembered.
    """

    st.set_option("client.showErrorDetails", "full")
    # As under st.App. Otherwise AppTest would run a script in pages/ without app.py around it.
    monkeypatch.setattr("streamlit.runtime.pages_manager.PagesManager.is_pages_directory_enabled", False)

    def open_page(name, *, remembered=None, query=None, **scene_fields):
        app = AppTest.from_file(APP, default_timeout=120).run()
        # AppTest runs no JavaScript, so this stands in for the browser's storage.
        work = app.session_state.workspace
        work.receive(Report(shared={key: json.dumps(value) for key, value in (remembered or {}).items()}))
        work.scene = Scene().changed(**scene_fields)
        app.switch_page(f"pages/{name}.py")
        app.query_params.update(query or {})
        app.run()
        assert not app.exception, app.exception[0].stack_trace
        return app

    return open_page


@pytest.fixture(autouse=True)
def _wait_for_work(monkeypatch):
    """AppTest does not rerun a progress bar, so here a page waits for its result."""
    monkeypatch.setattr("pages.ui.work.PATIENCE", 500)
