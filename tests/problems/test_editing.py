import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mcpe_engine.episodes.model import from_pairs
from mcpe_engine.errors import InputError
from mcpe_engine.exact import exact_values, value_array
from mcpe_engine.problems.drawing import as_typed, drawing, drawing_of_episodes
from mcpe_engine.problems.editing import Stroke, painted, resized, with_transitions
from mcpe_engine.problems.loading import build_problem, dump_spec, parse_spec, spec_of
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.problems.spec import GridSpec


def paint(spec, tool, *cells, **settings):
    return painted(spec, Stroke(tool=tool, cells=cells, **settings))


def test_painting_the_4x3_world():
    spec = GridSpec(grid=["...."] * 3, slip=0.2, step_reward=-0.04, policy="optimal")
    spec = paint(paint(spec, "wall", (1, 1)), "start", (2, 0))
    spec = paint(paint(spec, "terminal", (0, 3), reward=1), "terminal", (1, 3), reward=-1)
    assert spec == spec_of("aima-4x3").edited(name="")


def test_an_arrow_changes_one_cell_of_the_policy_that_was_there():
    spec = paint(spec_of("aima-4x3"), "arrow", (2, 3), direction="down")
    assert spec.policy.split() == [">>>.", "^#^.", "^<<v"]
    spec = paint(spec, "arrow", (2, 0), whose="behaviour")
    assert (spec.policy.split()[2], spec.behaviour.split()[2]) == ("^<<v", ".<<v")


def test_shrinking_forgets_what_pointed_outside():
    spec = spec_of("gridworld-5x5").edited(aliased=[["r0c0", "r4c4"]], policy={"r4c4": "up", "r0c0": "down"})
    small = resized(spec, 3, 4)
    assert [cell.teleport for cell in small.cells.values()] == [None, "r2c3"]
    assert (small.aliased, small.policy.split()) == ((), ["v...", "....", "...."])
    assert resized(small, 30, 30).rows[29] == "." * 30


def test_the_cliff_still_leads_to_a_start_with_wind_on_it():
    spec = paint(spec_of("cliff"), "wind", (3, 0), direction="up")
    assert {tuple(mark["teleport"]) for mark in drawing(spec)["marks"] if "teleport" in mark} == {(36,)}
    with pytest.raises(InputError, match="needs a start"):
        paint(spec, "erase", (3, 0))


STROKES = st.builds(
    Stroke,
    tool=st.sampled_from(["wall", "erase", "start", "terminal", "reward", "teleport", "wind", "arrow"]),
    cells=st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=4),
    reward=st.sampled_from([None, 0, -1, 2.5]),
    teleport=st.sampled_from(["S", "r0c0", "r2c2"]),
    when=st.sampled_from(["entering", "leaving"]),
    direction=st.sampled_from([None, "up", "left"]),
    whose=st.sampled_from(["policy", "behaviour"]),
)


@given(st.sampled_from(["aima-4x3", "gridworld-5x5", "cliff"]), st.lists(STROKES, max_size=6))
def test_whatever_is_painted_saves_and_opens_the_same(name, strokes):
    spec = spec_of(name)
    for stroke in strokes:
        with contextlib.suppress(InputError):
            spec = painted(spec, stroke)
    problem = build_problem(spec)
    assert parse_spec(dump_spec(spec)) == spec
    assert problem.outcome_chances().sum() == approx((~problem.terminal).sum())
    assert len(drawing(spec)["places"]) == len(value_array(problem))


def test_a_new_table_finds_its_terminals_and_drops_stale_names():
    rows = [{"from": "t", "to": "Won", "p": "1/3", "reward": "3"}, {"from": "t", "to": "Lost", "p": "2/3"}]
    spec = with_transitions(spec_of("infinite-variance"), rows)
    assert exact_values(build_problem(spec)) == approx({"t": 1, "Won": 0, "Lost": 0})


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_draws_each_state_in_its_own_place(name):
    picture = json.loads(json.dumps(drawing(name), allow_nan=False))
    assert len(set(map(str, picture["places"]))) == len(picture["names"])


def test_a_chain_is_drawn_in_a_line_and_blackjack_as_two_maps():
    walk = drawing("random-walk")
    assert [name for _, name in sorted(zip(walk["places"], walk["names"], strict=True))] == [
        "Left",
        *"ABCDE",
        "Right",
    ]
    game = drawing("blackjack")
    assert game["places"][game["names"].index("soft13v2")] == [1, 8, 0]


@given(
    st.lists(st.lists(st.tuples(st.sampled_from("ABCDEFG"), st.just(0)), min_size=1), min_size=1, max_size=5)
)
def test_no_two_states_of_a_graph_share_a_place(episodes):
    picture = drawing_of_episodes(from_pairs(episodes))
    assert len(set(map(tuple, picture["places"]))) == len(picture["names"])


def test_the_fitted_model_shows_how_often_each_outcome_was_seen():
    picture = drawing_of_episodes(from_pairs([[("A", 0), ("B", 0)], *[[("B", 1)]] * 3]))
    assert picture["edges"][1]["labels"] == ["0.25, r = 0", "0.75, r = +1"]


def test_numbers_are_offered_for_editing_as_they_would_be_typed():
    assert [as_typed(x) for x in (0.25, -1.0, 1 / 3, 0.0, 0.12345, 0.00005)] == [
        "0.25",
        "-1",
        "1/3",
        "0",
        "0.12345",
        "5e-05",
    ]
