"""TD(λ) follows only the states that have a trace. That must change no number."""

from fractions import Fraction

import numpy as np
import pytest

from mcpe_engine import compare, estimate, load_problem, parse_episodes, sample_episodes
from mcpe_engine.estimation import start_learner

GRID = load_problem(
    {"gamma": 0.95, "grid": ["." * 12] * 11 + ["." * 11 + "G"], "step_reward": -1}
    | {"cells": {"G": {"reward": 5, "terminal": True}}}
)


def with_every_trace(episodes, lam, alpha, replacing):
    V = np.zeros(len(episodes.names))
    for start, stop in zip(episodes.offsets, episodes.offsets[1:], strict=False):
        z = np.zeros(len(V))
        for t in range(start, stop):
            s = episodes.states[t]
            delta = episodes.rewards[t] + GRID.gamma * V[episodes.next_states[t]] - V[s]
            z *= GRID.gamma * lam
            z[s] = 1 if replacing else z[s] + 1
            V += alpha * delta * z
    return V


@pytest.mark.parametrize("lam", [0, 0.3, 0.8, 1])
@pytest.mark.parametrize("kind", ["accumulating", "replacing"])
def test_long_episodes_give_what_keeping_every_trace_gives(lam, kind):
    method, episodes = f"td-lambda:lambda={lam},alpha=0.05,trace={kind}", sample_episodes(GRID, 4)
    assert np.diff(episodes.offsets).max() > 500
    expected = pytest.approx(with_every_trace(episodes, lam, 0.05, kind == "replacing"), abs=1e-12)
    stepped = start_learner(method, episodes)
    stepped.learn(episodes, lambda *_, **__: None)
    assert expected == stepped.tables.V
    assert expected == np.array(list(estimate(episodes, method).values.values()))
    assert expected == compare(GRID, method, runs=1, episodes=4).methods[method].first_run[-1]


def test_an_exact_trace_never_fades_away():
    episode = parse_episodes(",".join(f"s{t},{int(t == 19)}" for t in range(20)))
    values = estimate(episode, "td-lambda:lambda=0.01,alpha=1", fractions=True).values
    assert values["s0"] == Fraction(1, 100) ** 19
