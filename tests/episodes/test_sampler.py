import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mcpe_engine import InputError, load_problem, sample_episodes
from mcpe_engine.compiled import compiled
from mcpe_engine.episodes import sampler
from mcpe_engine.episodes.randomness import branch
from mcpe_engine.episodes.walk import dice_for, new_path

WALK = load_problem("random-walk")
PINNED = {
    "gridworld-4x4": [3, 1, 5, 4, 54],
    "aima-4x3": [5, 5, 5, 5, 5],
    "windy": [16, 15, 15, 16, 16],
    "frozen-lake": [74, 143, 30, 53, 29],
    "blackjack-dealt": [3, 2, 1, 1, 2],
}


def one_state(outcomes, **more):
    rows = [{"from": "A", "to": to, "p": p, "reward": r} for to, p, r in outcomes]
    return load_problem({"start": "A", "terminal": ["End"], "transitions": rows, **more})


def test_the_generator_is_splitmix64():
    """Against the algorithm in Python's unbounded integers."""
    counter = 1234567
    for index in range(5):
        z = counter = (counter + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        with np.errstate(over="ignore"):
            assert int(branch(np.uint64(1234567), index)) == z ^ z >> 31


def test_saved_links_keep_their_episodes():
    paths = ["".join(s for s, _ in episode) for episode in sample_episodes(WALK, 3).pairs()]
    assert paths == ["CBABCBCBCBABCDEDE", "CDCDCDCBA", "CDE"]
    lengths = {
        name: np.diff(sample_episodes(load_problem(name), 5, seed=7, run=2).offsets).tolist()
        for name in PINNED
    }
    assert lengths == PINNED


@given(st.integers(0, 2**64 - 1), st.integers(0, 10**6), st.integers(0, 5))
def test_an_episode_does_not_depend_on_the_others(seed, run, index):
    alone = sample_episodes(WALK, 1, seed=seed, run=run, first=index)
    assert alone.pairs() == [sample_episodes(WALK, 6, seed=seed, run=run).pairs()[index]]


def test_compiled_and_uncompiled_sampling_agree():
    dice, results = dice_for(load_problem("aima-4x3"), False), []
    for loop in sampler.walk_many, compiled(sampler.walk_many):
        path, offsets = new_path(5000), np.zeros(41, np.int64)
        with np.errstate(over="ignore"):
            assert loop(dice, np.uint64(2**63 + 5), np.arange(2), 3, 1000, path, offsets)
        results.append(path.face[: offsets[-1]].tolist())
    assert results[0] == results[1]


@given(st.lists(st.integers(0, 50), min_size=1, max_size=12).filter(any))
def test_the_alias_table_holds_exactly_the_chances(weights):
    problem = one_state([("End", f"{w}/{sum(weights)}", k) for k, w in enumerate(weights)])
    dice = dice_for(problem, False)
    first = dice.thresholds[: dice.width] / 2**32
    faces = np.column_stack([first, 1 - first]).ravel() / dice.width
    held = np.bincount(dice.reward[: len(faces)].astype(int), faces, len(weights))
    np.testing.assert_allclose(held, np.array(weights) / sum(weights), atol=1e-8)
    assert not held[np.array(weights) == 0].any()


def test_steps_and_starts_come_up_with_their_chances():
    problem = load_problem({"grid": "...\n..G", "cells": {"G": {"terminal": True}}, "slip": 0.3})
    episodes, rows = sample_episodes(problem, 20_000), problem.transitions
    observed, expected = np.zeros((2, 6, 4, 6))
    np.add.at(observed, (episodes.states, episodes.actions, episodes.next_states), 1)
    np.add.at(expected, (rows.state, rows.action, rows.next_state), problem.outcome_chances())
    expected *= observed.sum(axis=(1, 2), keepdims=True)
    assert not observed[expected == 0].any()
    assert stats.chisquare(observed[expected > 0], expected[expected > 0], ddof=4).pvalue > 1e-4
    assert stats.chisquare(np.bincount(episodes.states[episodes.offsets[:-1]])).pvalue > 1e-4


def test_a_rare_long_episode_is_not_cut_short():
    rows = [("A", "End", 0.999), ("A", "B", 0.001), ("B", "B", 0.9999), ("B", "End", 0.0001)]
    transitions = [{"from": s, "to": to, "p": p} for s, to, p in rows]
    problem = load_problem({"start": "A", "terminal": ["End"], "transitions": transitions})
    lengths = np.diff(sample_episodes(problem, 5000).offsets)
    alone = sample_episodes(problem, 1, first=int(lengths.argmax()))
    assert alone.steps == lengths.max() > 2000
    assert not alone.cut_off.any()


def test_a_horizon_marks_only_unfinished_episodes():
    episodes = sample_episodes(WALK, 200, horizon=3)
    assert episodes.cut_off.tolist() == (np.diff(sample_episodes(WALK, 200).offsets) > 3).tolist()


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ({"grid": "S.#G", "cells": {"G": {"terminal": True}}}, "no way to a terminal state from r0c0, r0c1"),
        ({"grid": "S.", "gamma": 1}, "set a horizon"),
    ],
)
def test_no_way_out_says_what_to_change(problem, cause):
    with pytest.raises(InputError, match=cause):
        sample_episodes(load_problem(problem), 1)


def test_too_much_is_refused_before_sampling():
    with pytest.raises(InputError, match="1,000,000,000 steps on average"):
        sample_episodes(one_state([("A", 1 - 1e-9, 0), ("End", 1e-9, 0)]), 1)
    with pytest.raises(InputError, match="Ask for fewer"):
        sample_episodes(WALK, 10**9)


def test_an_action_that_behaviour_never_takes_is_refused_by_name():
    rows = [{"from": "A", "action": action, "to": "End", "p": 1} for action in ("wait", "jump")]
    spec = {"start": "A", "terminal": ["End"], "transitions": rows, "behaviour": {"A": {"wait": 1}}}
    with pytest.raises(InputError, match="takes jump in A"):
        sample_episodes(load_problem(spec), 1, behaviour=True)
