"""Where the episodes and the settings come from: typing, a file, an example or the current world."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import streamlit as st

from mcpe_engine.documents import read_text
from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.episodes.writing import episodes_as_csv, episodes_as_text
from mcpe_engine.errors import InputError
from mcpe_engine.estimators import parameters
from mcpe_engine.exact import expected_length
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.scenes.solve import SolveScene
from mcpe_engine.solving import parse_gamma
from pages.ui import state
from pages.ui.shell.worlds import world_name
from pages.ui.text import plain

MOST_BYTES_IN_THE_BOX = 50_000
MOST_MEGABYTES = 30
MOST_SAMPLED_STEPS = 200_000
_ENDLESS_HORIZON = 20
_FILE, _EARLIER, _LOADED, _FAULT = "solve.file", "solve.earlier", "solve.loaded", "solve.fault"

EXAMPLES = {
    "Repeat visits": SolveScene(),
    "A and B (Sutton & Barto, Example 6.4)": SolveScene(text="A,0,B,0\nB,1 ×6\nB,0", method="batch-td"),
    "Mars rover, with actions": SolveScene(
        text="gamma = 0.9\ns3, left, 0, s2, left, 0, s2, left, 0, s1, left, 1, terminal",
        alpha="1",
        numbers="decimals",
        method="td0",
    ),
    "Off-policy": SolveScene(
        text="A,up,π=1,b=1/2,1,B,up,π=1,b=1/2,2\nA,down,π=0,b=1/2,5\nB,up,π=1,b=1/2,4",
        method="weighted-is",
    ),
    "A cut-off episode": SolveScene(text="gamma = 0.9\nB,10\nA,1,B,cut off", alpha="1", method="td0"),
}
_HOW_TO_WRITE = """
`A,0,B,1` leaves A with reward 0, then B with reward 1, and ends.

Also understood: actions (`s3,left,0,s2,left,1`), labels, arrows and brackets, `3/4`, `B,1 ×6`, a line
`gamma = 0.9`, `A,1,B,cut off`, and a table with the columns episode, state and reward.
"""


class File(NamedTuple):
    """Episodes too long for the box, or a workbook. It stays in this session, and out of links."""

    name: str
    data: bytes
    revision: int


def current_file() -> File | None:
    file = st.session_state.get(_FILE)
    return file if file and file.revision == state.revision() else None


def episode_input() -> bytes:
    if file := current_file():
        with st.container(border=True):
            st.text(file.name)
            st.caption("This file is not kept by a refresh or a link.")
            st.button(
                "Remove the file", on_click=st.session_state.pop, args=[_FILE, None], icon=":material/close:"
            )
    else:
        st.text_area(
            "Episodes, one a line: state, reward, state, reward, …",
            height="content",
            help=_HOW_TO_WRITE,
            placeholder="A,0,B,1",
            **state.bind("solve.text"),
        )
    _sources()
    if fault := st.session_state.pop(_FAULT, None):
        st.error(plain(fault), icon=":material/error:")
    return file.data if file else state.scene().solve.text.encode(errors="replace")


def settings_input(stated_gamma: float | None) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", key="solve-settings"):
        usual = "1" if stated_gamma is None else f"{stated_gamma:g}"
        bound = state.bind("solve.gamma")
        bound |= {"on_change": _store_gamma, "args": [bound["on_change"]]}
        st.text_input("γ", placeholder=usual, width=64, autocomplete="off", **bound)
        st.text_input("α", width=64, autocomplete="off", **state.bind("solve.alpha"))
        st.text_input(
            "Initial V",
            help="One number for every state, values by state (`A=1, B=2`), or both (`0.5, A=1`).",
            autocomplete="off",
            **state.bind("solve.initial"),
        )
        with st.popover("More"):
            _more_settings()


def _store_gamma(store: Callable[[], None]) -> None:
    """Whoever types 0.9 works in decimals, and would not know 25077/10000 for their own 2.5077."""
    store()
    typed = state.scene().solve.gamma
    with suppress(InputError):
        if "/" not in typed and (parse_gamma(typed) or 1).denominator % 5 == 0:
            state.update_scene(solve={"numbers": "decimals"})


def _more_settings() -> None:
    st.text_input("n, for n-step TD", **state.bind("solve.n"))
    st.text_input("λ, for TD(λ)", **state.bind("solve.lam"))
    for parameter, label in ((parameters.TRACE, "Traces"), (parameters.CUTOFF, "Cut-off episodes in MC")):
        bound = state.bind(f"solve.{parameter.name}")
        st.radio(label, parameter.choices, horizontal=True, help=parameter.help, **bound)
    st.radio(
        "Visits, where a method has the choice",
        ["usual", "first", "every"],
        horizontal=True,
        help="Usually the first visit in importance sampling, and every visit in the other methods.",
        **state.bind("solve.visit"),
    )


def _sources() -> None:
    # A new key closes the popovers and empties the uploader once one has been used.
    turn = st.session_state.get("solve.turn", 0)
    with st.container(horizontal=True, gap="xsmall"):
        # Leaving the box sends its text, and a phone has no Ctrl+Enter.
        st.button("Solve", type="primary")
        with st.popover("Upload", key=f"solve.upload.{turn}"):
            key = f"solve.uploader.{turn}"
            label = "A text, CSV or .xlsx file"
            st.file_uploader(label, key=key, max_upload_size=MOST_MEGABYTES, on_change=_upload, args=[key])
        with st.popover("Examples", key=f"solve.examples.{turn}"):
            with st.container(gap=None):
                for title, example in EXAMPLES.items():
                    st.button(title, type="tertiary", on_click=_replace, args=[dict(example)])
            _sampling()
        if st.session_state.get(_EARLIER):
            st.button("Undo", help="Go back to the episodes that you had.", on_click=_undo)


def _replace(fields: dict[str, Any], file: File | None = None) -> None:
    before = state.scene().solve
    if "text" in fields:
        # Undo leads back to what the user typed, however many examples they look at on the way.
        if before.text != st.session_state.get(_LOADED, SolveScene().text):
            st.session_state[_EARLIER] = before
        st.session_state[_LOADED] = fields["text"]
    st.session_state[_FILE] = file
    st.session_state["solve.turn"] = st.session_state.get("solve.turn", 0) + 1
    state.update_scene(solve=fields)


def _undo() -> None:
    st.session_state[_FILE] = None
    state.update_scene(solve=st.session_state.pop(_EARLIER))


def _take(name: str, data: bytes) -> None:
    """Short text goes in the box, where it can be edited and linked to."""
    fresh: dict[str, Any] = {"reading": (), "gamma": ""}
    try:
        if len(data) <= MOST_BYTES_IN_THE_BOX and b"\0" not in data:
            _replace(fresh | {"text": read_text(data)})
        else:
            _replace(fresh, File(name, data, state.revision()))
    except InputError as error:
        st.session_state[_FAULT] = str(error)


def _upload(key: str) -> None:
    if upload := st.session_state[key]:
        _take(upload.name, upload.getvalue())


def _sampling() -> None:
    with st.form("solve.sample", border=False):
        label = f"Or sample episodes from your world, {plain(world_name(state.scene().world))}"
        st.number_input(label, 1, 10_000, 3, key="solve.count")
        st.form_submit_button("Sample", on_click=_sample)


def _sample() -> None:
    scene, count = state.scene(), st.session_state["solve.count"]
    try:
        problem = build_problem(scene.world)
        length = expected_length(problem.under_behaviour())
        horizon = scene.horizon or (_ENDLESS_HORIZON if length == float("inf") else None)
        if count * min(length, horizon or length) > MOST_SAMPLED_STEPS:
            raise InputError(f"That is over {MOST_SAMPLED_STEPS:,} steps. Ask for fewer, or use mcpe sample.")
        episodes = sample_episodes(
            problem, count, seed=scene.seed, horizon=horizon, behaviour=problem.behaviour is not None
        )
        write = episodes_as_text if episodes.steps < MOST_BYTES_IN_THE_BOX else episodes_as_csv
        _take(f"{count:,} sampled episodes", write(episodes).encode())
    except InputError as error:
        st.session_state[_FAULT] = str(error)
