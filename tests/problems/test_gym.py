import sys

import numpy as np
import pytest
from pytest import approx

from mcpe_engine.errors import InputError
from mcpe_engine.exact import exact_values, expected_length, reachable
from mcpe_engine.problems.gym import gym_spec, toy_text_ids
from mcpe_engine.problems.loading import load_problem

gymnasium = pytest.importorskip("gymnasium")


def swept(table, gamma):
    """The uniform policy's values straight from Gymnasium's table."""
    moves, rewards = np.zeros((len(table), len(table))), np.zeros(len(table))
    for state, actions in table.items():
        for outcomes in actions.values():
            for p, to, reward, ends in outcomes:
                rewards[state] += p * reward / len(actions)
                moves[state, to] += p * (not ends) / len(actions)
    return np.linalg.solve(np.eye(len(table)) - gamma * moves, rewards)


@pytest.mark.parametrize("env_id", toy_text_ids())
def test_values_agree_with_the_environments_own_table(env_id):
    problem = load_problem(f"gym:{env_id}", gamma=0.9)
    values = exact_values(problem)
    expected = swept(gymnasium.make(env_id).unwrapped.P, 0.9)
    acting = np.array(problem.states)[reachable(problem) & ~problem.terminal].tolist()
    assert [values[name] for name in acting] == approx(expected[list(map(int, acting))])


def newest(name):
    return max(env_id for env_id in toy_text_ids() if env_id.startswith(f"{name}-"))


def test_end_states_with_ordinary_rows_are_terminal():
    cliff = load_problem(gym_spec(newest("CliffWalking")).edited(policy="optimal"))
    assert (exact_values(cliff)["47"], exact_values(cliff)["36"]) == approx((0, -13))
    taxi = load_problem(gym_spec(newest("Taxi")).edited(policy="optimal"))
    assert taxi.states[-4:] == ("0", "85", "410", "475")
    assert taxi.terminal.sum() == 4
    assert expected_length(taxi) < 20


def test_the_frozen_lake_preset_is_gymnasiums():
    theirs = exact_values(load_problem(gym_spec("FrozenLake-v1").edited(policy="optimal", gamma=0.99)))
    assert list(exact_values(load_problem("frozen-lake")).values()) == approx(
        [theirs[str(s)] for s in range(16)]
    )


def test_a_state_that_both_ends_and_goes_on_keeps_its_value(monkeypatch):
    class Halting(gymnasium.Env):
        def __init__(self):
            self.action_space = self.observation_space = gymnasium.spaces.Discrete(1)
            self.P = {0: {0: [(0.25, 0, 1, False), (0.25, 0, 1, False), (0.5, 0, 1, True)]}}

    spec = gymnasium.envs.registration.EnvSpec("Halting-v0", Halting)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    assert exact_values(load_problem("gym:Halting-v0")) == approx({"0": 2, "terminal": 0})


def test_an_id_never_imports_a_module(tmp_path, monkeypatch):
    (tmp_path / "my_envs.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="import a module"):
        load_problem("gym:my_envs:Walk-v0")
    assert "my_envs" not in sys.modules


@pytest.mark.parametrize(
    ("env_id", "cause"), [("CartPole-v1", "no transition table"), ("Nope-v0", "cannot make")]
)
def test_other_environments_are_refused(env_id, cause):
    with pytest.raises(InputError, match=cause):
        load_problem(f"gym:{env_id}")
