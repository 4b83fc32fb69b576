"""Marking and exporting, as long work whose result only this session holds."""

import secrets
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from mcpe_engine.experiments.pool import available_cores
from mcpe_engine.teaching.workers import Workers
from pages.ui.work import run_work

Made = TypeVar("Made")


def kept(name: str, inputs: object, make: Callable[[], Made]) -> Made:
    """Made again only when `inputs` change, and never shared with another session."""
    if st.session_state.get(name, (None,))[0] != inputs:
        st.session_state[name] = (inputs, make())
    return st.session_state[name][1]


def own_work(name: str, inputs: object, make: Callable[[Workers], Made], *, heavy: bool) -> Made | None:
    """As `kept`, but None while a progress bar stands in."""
    fresh: list[Made] = []
    token, made = kept(name, inputs, lambda: (secrets.token_hex(), fresh))

    # The server caches what a job returns, and neither marks nor keys may outlive the session.
    def compute(progress: Callable[[float], None]) -> bool:
        made.append(make(Workers(available_cores() if heavy else 0, progress, apart=True)))
        return True

    if not made and run_work(token, compute, key=name, heavy=heavy) is None:
        return None
    return made[0]
