"""Tracing changes nothing, tells everything, and reads as the sums that were done."""

import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine import load_problem, sample_episodes
from mcpe_engine.compiled import compile_eagerly
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.estimation import start_learner
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.explanation import explain, kernel_source, pseudocode
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.variations import varied
from mcpe_engine.trace import clocks, record

METHODS = [
    *CATALOGUE,
    "dp:sweep=in-place",
    "td-lambda:trace=replacing",
    *(f"batch-{kind}:replay={way},passes=1" for kind in ("mc", "td") for way in ("summed", "resampled")),
]
WORLD = build_problem(
    varied("aima-4x3", gamma=0.5, policy="epsilon-greedy:0.2", behaviour="epsilon-greedy:0.4")
)


def scene(method, seed, fractions=False):
    episode = sample_episodes(WORLD, 1, seed=seed, behaviour=True)
    learner = start_learner(
        parse_method(method).with_values(initial=1), WORLD if "dp" in method else episode, fractions=fractions
    )
    if learner.method.unit == "episode":
        return learner, lambda it, trace: it.learn(episode, trace)
    return learner, lambda it, trace: it.iterate(trace)


@pytest.mark.parametrize("method", METHODS)
@given(st.integers(0, 1000))
def test_replaying_a_trace_gives_exactly_the_untraced_result(method, seed):
    learner, action = scene(method, seed)
    untraced, times = learner.copy(), clocks(learner, action)
    with compile_eagerly():
        action(untraced, None)
    shown, events = record(learner, action)
    for event in events:
        for name, (states, entries) in event.changes.items():
            shown[name][states] = entries
    for name, column in untraced.columns().items():
        np.testing.assert_array_equal(shown[name], column)
    assert times == [event.clock for event in events]


@pytest.mark.parametrize("method", METHODS)
def test_a_window_is_a_slice_of_the_whole(method):
    learner, action = scene(method, 3)
    window = record(learner, action, 2, 5).events
    assert [explain(e, learner) for e in window] == [
        explain(e, learner) for e in record(learner, action).events[2:5]
    ]


@pytest.mark.parametrize("method", METHODS)
def test_every_equation_shown_is_true(method):
    learner, action = scene(method, 5, fractions=True)
    checked = 0
    for event in record(learner, action).events:
        equations, sentence, lines = explain(event, learner, digits=14)
        assert sentence.endswith(".")
        assert lines
        for equation in equations:
            *_, left, right = ["", *re.split(" [=←] ", equation)][-3:] if " = " in equation else ("", "")
            left = left.translate(str.maketrans({"−": "-", "×": "*", "²": "**2", "³": "**3", "⁴": "**4"}))
            if re.fullmatch(r"[-+*/().\d ]+", left):
                assert eval(left) == pytest.approx(float(Fraction(right.replace("−", "-")))), equation
                checked += 1
    assert checked


def test_first_visit_in_words():
    episodes = parse_episodes("A,1,B,2,A,4")
    learner = start_learner("first-visit", episodes)
    events = record(learner, lambda it, trace: it.learn(episodes, trace)).events
    assert explain(events[1], learner).equations == ["G₁ = r₁ + γ G₂ = 2 + 1 × 4 = 6"]
    assert explain(events[1], learner, "sutton-barto").equations[0].startswith("G₁ = R₂ +")
    assert explain(events[3], learner).equations == [
        "N(A) ← 0 + 1 = 1",
        "G(A) ← 0 + 7 = 7",
        "V(A) ← 7 / 1 = 7",
    ]
    assert "skip" in pseudocode(learner.method)[explain(events[5], learner).lines[0]]


def test_the_source_shown_includes_the_helpers_that_run():
    source = kernel_source(parse_method("first-visit"))
    assert "V[s] = G[s] / N[s]" in source
    assert "def work_out_returns" in source


def test_dp_traces_every_state_that_is_not_terminal():
    learner = start_learner("dp", load_problem("gridworld-4x4"))
    assert [e.state for e in record(learner, lambda it, trace: it.iterate(trace)).events] == list(
        range(1, 15)
    )
