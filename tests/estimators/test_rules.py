"""Every update rule against the plain reference: exactly in fractions, and closely when compiled."""

from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given

from mcpe_engine import estimate
from mcpe_engine.compiled import compile_eagerly
from mcpe_engine.estimation import start_learner
from mcpe_engine.estimators.catalogue import CATALOGUE
from tests.estimators import reference as plain
from tests.estimators.reference import as_engine_episodes, finished, gammas, perhaps_cut_off

MONTE_CARLO = {
    "first-visit": lambda e, g: plain.average(e, g, True),
    "every-visit": lambda e, g: plain.average(e, g, False),
    "incremental:initial=3": lambda e, g: plain.average(e, g, False),
    "incremental:visit=first": lambda e, g: plain.average(e, g, True),
    "batch-mc": lambda e, g: plain.average(e, g, False),
    "constant-alpha:alpha=1/4,initial=2": lambda e, g: plain.constant_alpha(e, g, False, F(1, 4), 2),
    "constant-alpha:alpha=0.3,visit=first": lambda e, g: plain.constant_alpha(e, g, True, F(3, 10), 0),
    "ordinary-is": lambda e, g: plain.average(e, g, True, "ordinary"),
    "ordinary-is:visit=every": lambda e, g: plain.average(e, g, False, "ordinary"),
    "weighted-is:initial=7": lambda e, g: plain.average(e, g, True, "weighted", 7),
    "weighted-is:visit=every": lambda e, g: plain.average(e, g, False, "weighted"),
    "per-decision-is": lambda e, g: plain.average(e, g, True, "per-decision"),
    "per-decision-is:visit=every": lambda e, g: plain.average(e, g, False, "per-decision"),
}
BOOTSTRAPPING = {
    "td0:alpha=1/2,initial=5": lambda e, g: plain.n_step(e, g, 1, lambda n: F(1, 2), 5),
    "td0:alpha=1/n": lambda e, g: plain.n_step(e, g, 1, lambda n: F(1, n), 0),
    "td0:alpha=3/(n+4)": lambda e, g: plain.n_step(e, g, 1, lambda n: F(3, n + 4), 0),
    "n-step:n=1,alpha=1/2,initial=5": lambda e, g: plain.n_step(e, g, 1, lambda n: F(1, 2), 5),
    "n-step:n=3,alpha=1/n,initial=1": lambda e, g: plain.n_step(e, g, 3, lambda n: F(1, n), 1),
    "td-lambda:lambda=0,alpha=1/n": lambda e, g: plain.n_step(e, g, 1, lambda n: F(1, n), 0),
    "td-lambda:lambda=0.5,initial=1": lambda e, g: plain.td_lambda(e, g, F(1, 2), F(1, 10), 1, False),
    "td-lambda:lambda=1,trace=replacing": lambda e, g: plain.td_lambda(e, g, 1, F(1, 10), 0, True),
    "off-policy-td0:initial=2": lambda e, g: plain.n_step(e, g, 1, lambda n: F(1, 10), 2, off_policy=True),
}


def check(method, reference, episodes, gamma):
    expected, given_episodes = reference(episodes, gamma), as_engine_episodes(episodes)
    exact = estimate(given_episodes, method, gamma, fractions=True).values
    assert exact == expected
    assert all(isinstance(value, F) for value in exact.values())
    with compile_eagerly():
        assert estimate(given_episodes, method, float(gamma)).values == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("method", MONTE_CARLO)
@given(finished, gammas)
def test_monte_carlo(method, episodes, gamma):
    check(method, MONTE_CARLO[method], episodes, gamma)


@pytest.mark.parametrize("method", BOOTSTRAPPING)
@given(perhaps_cut_off(), gammas)
def test_bootstrapping(method, episodes, gamma):
    check(method, BOOTSTRAPPING[method], episodes, gamma)


def test_every_online_estimator_has_a_reference():
    checked = {method.split(":")[0] for method in MONTE_CARLO | BOOTSTRAPPING}
    assert checked == {name for name, entry in CATALOGUE.items() if entry.learner == "online"}


@given(finished, gammas)
def test_n_step_beyond_the_episode_is_constant_alpha_mc(episodes, gamma):
    episodes = as_engine_episodes(episodes)
    long = estimate(episodes, "n-step:n=50", gamma, fractions=True)
    assert long.values == estimate(episodes, "constant-alpha", gamma, fractions=True).values


@given(perhaps_cut_off(), gammas.filter(lambda gamma: gamma < 1))
def test_summed_td_replay_converges_to_the_fitted_model(episodes, gamma):
    episodes = as_engine_episodes(episodes)
    replayed = estimate(episodes, "batch-td:replay=summed,alpha=0.03,initial=1", gamma).values
    assert replayed == pytest.approx(estimate(episodes, "certainty-equivalence", gamma).values, abs=1e-8)


@given(finished, gammas)
def test_summed_mc_replay_converges_to_the_average(episodes, gamma):
    replayed = estimate(as_engine_episodes(episodes), "batch-mc:replay=summed,alpha=0.03", gamma).values
    assert replayed == pytest.approx(plain.average(episodes, gamma, False), abs=1e-8)


@pytest.mark.parametrize("method", [name for name in CATALOGUE if name != "dp"])
@given(finished)
def test_learning_in_parts_is_learning_at_once(method, episodes):
    episodes = as_engine_episodes(episodes)
    whole, parts = start_learner(method, episodes, 0.9), start_learner(method, episodes, 0.9)
    whole.learn(episodes)
    for i in range(len(episodes)):
        parts = parts.copy()
        parts.learn(episodes.part(i, i + 1))
    np.testing.assert_allclose(parts.tables.V, whole.tables.V, atol=1e-12)
    assert whole.tables.V[episodes.terminal].tolist() == [0]


@pytest.mark.parametrize("ratios", [[F(2)] * 1500, [F(1, 2)] * 1500, [F(2)] * 1500 + [F(1, 2)] * 1500])
def test_weighted_is_survives_weights_beyond_any_float(ratios):
    def episode(reward, last_ratio):
        path = [("A", F(0), last_ratio)] + [("B", F(0), ratio) for ratio in ratios] + [("C", reward, F(1))]
        return path, None

    episodes = as_engine_episodes([episode(F(1), F(1)), episode(F(4), F(2))])
    assert estimate(episodes, "weighted-is").values["A"] == pytest.approx((1 + 2 * 4) / 3)


@pytest.mark.parametrize("method", ["ordinary-is", "per-decision-is"])
@pytest.mark.parametrize("order", [1, -1])
def test_ratios_that_cancel_after_leaving_the_float_range(method, order):
    ratios = ([F(2)] * 1500 + [F(1, 2)] * 1500)[::order]
    path = [("A", F(0), F(1))] + [("B", F(0), ratio) for ratio in ratios] + [("C", F(3), F(1))]
    assert estimate(as_engine_episodes([(path, None)]), method).values["A"] == 3


def test_an_estimate_too_large_to_hold_is_said_to_be():
    result = estimate(as_engine_episodes([([("A", F(1), F(2))] * 1500, None)]), "ordinary-is")
    assert result.values == {"A": None}
    assert "too large" in result.notes[0]
