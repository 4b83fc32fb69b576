"""Properties of the readers and writers together."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.questions import ANSWERS
from mcpe_engine.episodes.reading import parse_episodes, read_episodes
from mcpe_engine.episodes.writing import episodes_as_csv, episodes_as_text
from mcpe_engine.errors import InputError
from mcpe_engine.spreadsheets import csv_text, original_cell, safe_cell

AWKWARD = [
    "NA",
    "007",
    "1",
    "-1",
    "=1+1",
    "'=x",
    "a,b",
    'say "x"',
    "(1, 2)",
    "terminal",
    "end",
    "cut off",
    "x3",
]
AWKWARD += [
    "Episode 1",
    "e1",
    "gamma",
    "state",
    "reward",
    "s",
    "r",
    "b=1",
    "#1",
    "a→b",
    "...",
    "nan",
    "1,5",
    ";",
]
NAMES = st.sampled_from(AWKWARD) | st.text("Aaé0 1.,;:'\"=-+([#>|", min_size=1, max_size=5).filter(
    lambda name: name == name.strip()
)
REWARDS = st.sampled_from([0, 1, -0.04, 1 / 3]) | st.floats(-1e30, 1e30)
PIECES = [
    *"AB01,,,;\t\n\n()[]'\": -+/.#×",
    "->",
    "→",
    "terminal",
    "...",
    "nan",
    "Episode 1:",
    "gamma=",
    "π=",
    "b=",
]
HEADERS = [
    "",
    "",
    "episode,state,reward\n",
    "s;r;done\n",
    "episode,t,state,action,reward,next_state,truncated\n",
]


@st.composite
def any_episodes(draw):
    names = draw(st.lists(NAMES, min_size=2, max_size=4, unique=True))
    lengths = draw(st.lists(st.integers(1, 3), min_size=1, max_size=3))
    offsets = np.cumsum([0, *lengths])

    def column(elements, dtype, size=offsets[-1]):
        return np.array([draw(elements) for _ in range(size)], dtype)

    states = column(st.integers(0, len(names) - 2), np.int32)
    cut_off = column(st.booleans(), np.bool_, len(lengths))
    next_states = np.roll(states, -1)
    next_states[offsets[1:] - 1] = np.where(cut_off, 0, len(names) - 1)
    action_names = draw(st.lists(NAMES, max_size=2, unique=True))
    off_policy = draw(st.booleans())
    return Episodes(
        names=tuple(names),
        terminal=np.arange(len(names)) == len(names) - 1,
        states=states,
        rewards=column(REWARDS, np.float64),
        next_states=next_states,
        offsets=offsets,
        cut_off=cut_off,
        action_names=tuple(action_names),
        actions=column(st.integers(0, len(action_names) - 1), np.int32) if action_names else None,
        target_probs=column(st.floats(0, 1), np.float64) if off_policy else None,
        behaviour_probs=column(st.floats(1e-9, 1), np.float64) if off_policy else None,
        gamma=draw(st.none() | st.floats(0, 1)),
    )


def content(episodes):
    def listed(column, names=None):
        return None if column is None else [names[x] if names else x for x in column.tolist()]

    return (
        episodes.pairs(),
        listed(episodes.next_states, episodes.names),
        listed(episodes.terminal[episodes.next_states]),
        listed(episodes.cut_off),
        listed(episodes.actions, episodes.action_names),
        listed(episodes.target_probs),
        listed(episodes.behaviour_probs),
        episodes.gamma,
    )


def assert_sound(episodes):
    last = episodes.offsets[1:] - 1
    assert (np.diff(episodes.offsets) > 0).all()
    assert np.isfinite(episodes.rewards).all()
    assert len(set(episodes.names)) == len(episodes.names)
    assert not episodes.terminal[episodes.states].any()
    assert (episodes.terminal[episodes.next_states[last]] != episodes.cut_off).all()
    assert (np.delete(episodes.next_states, last) == np.delete(episodes.states, episodes.offsets[:-1])).all()


@pytest.mark.parametrize("write", [episodes_as_text, episodes_as_csv])
@given(episodes=any_episodes())
def test_what_is_written_reads_back_the_same(write, episodes):
    assert content(parse_episodes(write(episodes))) == content(episodes)


@given(
    st.sampled_from(HEADERS),
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(),
    st.lists(st.sampled_from(list(ANSWERS)), max_size=3),
)
def test_any_text_gives_episodes_or_a_clear_error(header, body, reading):
    with contextlib.suppress(InputError):
        assert_sound(parse_episodes(header + body, reading))


@given(any_episodes(), st.sampled_from([episodes_as_text, episodes_as_csv]), st.data())
def test_a_damaged_file_gives_episodes_or_a_clear_error(episodes, write, data):
    whole = write(episodes).encode()
    start = data.draw(st.integers(0, len(whole)))
    patch = data.draw(st.binary(max_size=2) | st.sampled_from(PIECES).map(str.encode))
    with contextlib.suppress(InputError):
        assert_sound(read_episodes(whole[:start] + patch + whole[start + data.draw(st.integers(0, 6)) :]))


def test_text_is_written_as_courses_write_it():
    text = "gamma = 0.9\nA,1/3,B,-1\nB,0.5,A,cut off\n"
    assert episodes_as_text(parse_episodes(text)) == text


def test_a_formula_stays_text_in_a_spreadsheet():
    assert csv_text([["=1+1", "@x", "-2", -2, "+A1", None, float("nan")]]) == "'=1+1,'@x,-2,-2,'+A1,,\r\n"


@given(st.text("'=+-@ \t1a", max_size=5))
def test_guarding_a_cell_can_be_undone(text):
    assert original_cell(safe_cell(text)) == text
