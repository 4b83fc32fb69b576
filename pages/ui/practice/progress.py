"""Progress by topic: kept in the browser, and shown beside the question."""

import streamlit as st
from pydantic import ValidationError

from mcpe_engine.exercises.kinds import KINDS
from mcpe_engine.exercises.progress import Progress, Tally
from mcpe_engine.worked.document import Table
from pages.ui import state
from pages.ui.solve.document import show_blocks
from pages.ui.text import plain

_KEY = "practice.progress"


def load_progress() -> Progress:
    try:
        return Progress.model_validate(state.recall(_KEY, {}))
    except ValidationError:
        return Progress()


def save_progress(progress: Progress) -> None:
    state.remember(_KEY, {"format": progress.format, **progress.model_dump(exclude_defaults=True)})


def show_progress(progress: Progress, kind: str) -> None:
    tallies = {name: progress.topics.get(name, Tally()) for name in KINDS}
    rows = [
        [KINDS[name].title, f"{tally.right} of {tally.tried}" if tally.tried else "–"]
        for name, tally in tallies.items()
    ]
    with st.container(key="practice-progress", gap="xsmall"):
        show_blocks(Table(["Your progress", "Right first time"], rows))
        if mistake := tallies[kind].usual_mistake():
            st.caption(plain(f"To watch for in this topic: {mistake.advice}"))
        if progress.topics:
            with st.popover("Start afresh", type="tertiary"):
                st.button("Clear my progress", on_click=_clear)


def _clear() -> None:
    progress = load_progress()
    progress.topics = {}
    save_progress(progress)
