"""Exact bias and variance, against closed forms and against simulation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcpe_engine.experiments.comparison import compare
from mcpe_engine.experiments.curves import theory_of
from mcpe_engine.experiments.theory import theory, weighted_return_variance
from mcpe_engine.problems.loading import build_problem, load_problem
from mcpe_engine.problems.variations import varied

N = np.array([1, 2, 3, 5, 10, 20])


def test_the_loop_has_singh_and_suttons_closed_forms():
    loop = build_problem("loop")
    assert theory(loop, "first-visit", "s", N).variance == pytest.approx(90 / N)
    assert theory(loop, "every-visit", "s", N).bias == pytest.approx(-9 / (N + 1))


def test_constant_alpha_forgets_its_start_and_never_settles():
    known = theory(build_problem("loop"), "constant-alpha:alpha=0.2,visit=first,initial=4", "s", [3, 1000])
    assert known.bias == pytest.approx([-6 * 0.8**3, 0])
    assert known.variance[1] == pytest.approx(0.2 * 90 / 1.8)


def test_a_state_that_some_episodes_miss():
    # The walk reaches E with chance 3/5. After two episodes, given a visit, N is 1 or 2 in the ratio 12 : 9.
    known = theory(build_problem("random-walk"), "first-visit", "E", [0, 2, 10**7])
    assert np.isnan(known.variance[0])
    assert known.variance[1:] == pytest.approx(5 / 36 * np.array([(12 + 9 / 2) / 21, 1 / 6e6]))


def test_the_variance_of_a_weighted_return():
    blackjack = build_problem("blackjack")
    assert weighted_return_variance(blackjack, blackjack.states.index("soft13v2")) == pytest.approx(
        10.1562126206
    )
    assert weighted_return_variance(build_problem("infinite-variance"), 0) == np.inf


@pytest.mark.parametrize("gamma", [0.5, 0.74, 0.75, 0.9])
def test_discounting_makes_example_5_5_finite_only_below_a_threshold(gamma):
    ratio, value = 1.8 * gamma**2, 0.1 / (1 - 0.9 * gamma)
    expected = 0.2 / (1 - ratio) - value**2 if ratio < 1 else np.inf
    assert weighted_return_variance(load_problem("infinite-variance", gamma), 0) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("world", "method", "state"),
    [
        ("random-walk", "td0", "C"),
        ("random-walk", "constant-alpha:alpha=1/n,visit=first", "C"),
        ("random-walk", "batch-mc:replay=summed", "C"),
        ("random-walk", "first-visit", "Left"),
        ("gridworld-5x5", "first-visit", "r0c0"),
        (varied("loop", gamma=0.9), "every-visit", "s"),
        (varied("random-walk", change={"after": 5, "scale": 2}), "first-visit", "C"),
        (varied("random-walk", aliased=[["A", "C"]]), "first-visit", "C"),
    ],
)
def test_no_formula_is_offered_where_it_does_not_hold(world, method, state):
    assert theory(build_problem(world), method, state, N) is None


def test_no_formula_is_offered_under_a_horizon():
    comparison = compare("loop", "first-visit:cutoff=keep", runs=2, episodes=2, horizon=5)
    assert theory_of(comparison, comparison.methods["first-visit:cutoff=keep"], "s") is None


@st.composite
def small_worlds(draw):
    """Every move may end the episode, and the two policies are close, so all moments are finite."""
    rows = [
        {"from": state, "action": action, "to": to, "p": 0.5, "reward": draw(st.integers(-3, 3))}
        for state in "ABC"
        for action in "xy"
        for to in (draw(st.sampled_from("ABC")), "End")
    ]
    world = {"gamma": draw(st.sampled_from([0.7, 1, 1])), "start": {"A": 0.6, "B": 0.4}, "terminal": ["End"]}
    policy = {state: {"x": 0.6, "y": 0.4} for state in "ABC"}
    return load_problem(world | {"transitions": rows, "policy": policy, "behaviour": "uniform"})


@settings(max_examples=15)
@given(small_worlds())
def test_theory_agrees_with_simulation(problem):
    methods = ["first-visit", "every-visit", "constant-alpha:alpha=0.3,visit=first,initial=2", "ordinary-is"]
    comparison = compare(problem, methods, runs=20_000, episodes=4, snapshots=[1, 4])
    for result in comparison.methods.values():
        known = theory_of(comparison, result, "B")
        if known is None:
            assert result.method.name == "every-visit"
            continue
        s = problem.states.index("B")
        assert (np.abs(result.bias[:, s] - known.bias) <= 5 * result.bias_se[:, s] + 1e-9).all()
        if known.variance is not None:
            assert (
                np.abs(result.variance[:, s] - known.variance) <= 5 * result.variance_se[:, s] + 1e-9
            ).all()
