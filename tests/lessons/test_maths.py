import itertools
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.estimation import estimate
from mcpe_engine.lessons.demos.off_policy import episode_ratios, leaning_walk
from mcpe_engine.lessons.intervals import running_intervals
from mcpe_engine.lessons.loop import loop_every_visit, loop_stays
from mcpe_engine.lessons.weights import return_weights
from mcpe_engine.problems.loading import build_problem

# The loop of Singh & Sutton (1996), staying with chance 0.9: episodes, bias and variance.
EVERY_VISIT = [
    (1, -4.5, 22.5),
    (2, -3.0, 22.7860894712),
    (3, -2.25, 21.0231517548),
    (5, -1.5, 17.4002520834),
    (10, -0.8181818182, 11.7245108204),
    (20, -0.4285714286, 6.9920266075),
]


@pytest.mark.parametrize(("episodes", "bias", "variance"), EVERY_VISIT)
def test_every_visit_on_the_loop(episodes, bias, variance):
    assert loop_every_visit(0.9, episodes) == approx((bias, variance), abs=1e-8)


def test_every_visit_against_a_sum_over_episode_lengths():
    lengths = np.array(list(itertools.product(range(1, 45), repeat=3)))
    chance = 0.5 ** lengths.sum(axis=1)
    estimates = (lengths * (lengths + 1) / 2).sum(axis=1) / lengths.sum(axis=1)
    mean = chance @ estimates
    assert loop_every_visit(0.5, 3) == approx((mean - 2, chance @ (estimates - mean) ** 2), abs=1e-8)


@given(st.floats(0.05, 0.97), st.integers(1, 60))
def test_the_loops_closed_forms(stay, episodes):
    assert loop_stays(stay, episodes).sum() == approx(1)
    assert loop_every_visit(stay, episodes)[0] == approx(-stay / (1 - stay) / (episodes + 1))


@given(st.lists(st.sampled_from([0, 0.1, -3, 50]), min_size=1, max_size=30), st.sampled_from([0, 1e6]))
def test_an_interval_has_a_width_or_is_not_given(returns, offset):
    returns = [offset + G for G in returns]
    found = running_intervals(np.array(returns, float))
    for n in range(1, len(returns) + 1):
        assert found.mean[n - 1] == approx(statistics.fmean(returns[:n]), abs=1e-9)
        if len(set(returns[:n])) == 1:
            assert np.isnan(found.half_width[n - 1])
            assert not found.covers(returns[0])[n - 1]
        else:
            assert found.half_width[n - 1] == approx(1.959964 * statistics.stdev(returns[:n]) / n**0.5)


@given(st.lists(st.floats(0.01, 20), min_size=1, max_size=6))
def test_importance_weights(ratios):
    ratios = np.array(ratios)
    assert return_weights("weighted-is", ratios) == approx(ratios / ratios.sum())
    assert return_weights("ordinary-is", ratios) == approx(ratios / len(ratios))


def test_the_weights_rebuild_a_real_estimate():
    episodes = sample_episodes(build_problem(leaning_walk()), 12, behaviour=True)
    returns = [steps[-1][1] for steps in episodes.pairs()]
    for method in "first-visit", "constant-alpha:alpha=0.3,visit=first", "weighted-is":
        weights = return_weights(method, episode_ratios(episodes))
        assert weights @ returns == approx(estimate(episodes, method).values["C"])
