"""Tabs that reopen where the instructor left them, after another page or a refresh."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.ui import state


def stages(names: Sequence[str], key: str) -> Sequence[Any]:
    if key not in st.session_state:
        st.session_state[key] = last if (last := state.recall(key)) in names else names[0]
    return st.tabs(names, key=key, on_change=lambda: state.remember(key, st.session_state[key]))
