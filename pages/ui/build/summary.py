"""The exact values and episode length of the world being built."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import streamlit as st

from mcpe_engine.exact import expected_length, reachable, start_value, trapped, value_array, value_notes
from mcpe_engine.numerals import show_number
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.names import listed
from mcpe_engine.problems.spec import World
from pages.ui.text import plain
from pages.ui.world.view import json_values


class Summary(NamedTuple):
    values: list[float | None]
    start_value: str
    length: str
    notes: list[str]


@lru_cache(maxsize=64)
def summary(world: World) -> Summary:
    problem = build_problem(world)
    values, length = value_array(problem), expected_length(problem)
    notes = value_notes(problem, values)
    stuck = [problem.states[state] for state in np.flatnonzero(trapped(problem) & reachable(problem))]
    if stuck and problem.terminal.any():
        notes.insert(0, f"No way out of {listed(stuck, 4)}. Monte Carlo needs every episode to end.")
    elif stuck:
        notes.insert(0, "There is no terminal state, so episodes never end: TD and DP can run, but not MC.")
    value = start_value(problem, values)
    return Summary(
        json_values(values),
        "not finite" if math.isnan(value) else show_number(round(value, 12)),
        "endless" if math.isinf(length) else f"{show_number(length, 3)} step{'s' * (length != 1)}",
        notes,
    )


def show_figures(world: World) -> None:
    with st.container(horizontal=True, key="build-figures"):
        st.metric("Exact value of the start", summary(world).start_value)
        st.metric("Expected episode length", summary(world).length)


def show_notes(world: World) -> None:
    for note in summary(world).notes:
        st.info(plain(note))
