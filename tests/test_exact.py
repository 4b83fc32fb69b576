import itertools
import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from typer.testing import CliRunner

from mcpe_engine.cli import cli
from mcpe_engine.errors import InputError
from mcpe_engine.exact import (
    exact_values,
    expected_length,
    observed_values,
    reachable,
    return_variance,
    trapped,
    value_array,
    value_notes,
)
from mcpe_engine.problems.loading import load_problem


def chain(*rows, **fields):
    table = [dict(zip(("from", "to", "p", "reward"), row, strict=True)) for row in rows]
    return load_problem({"terminal": ["End"], "transitions": table, **fields})


@pytest.mark.parametrize("gamma", [0, 0.5, 1])
def test_one_step(gamma):
    assert exact_values(chain(("A", "End", 1, 1), gamma=gamma)) == {"A": 1, "End": 0}


def test_a_paying_loop_has_no_value_and_spoils_only_those_who_can_fall_in():
    rows = ("A", "A", 1, -1), ("B", "A", 0.001, 0), ("B", "End", 0.999, 1), ("C", "End", 1, 3)
    problem = chain(*rows, start="C")
    assert exact_values(problem) == {"A": None, "B": None, "C": 3, "End": 0}
    assert "No finite value for A, B:" in value_notes(problem)[0]
    assert expected_length(problem) == 1
    assert reachable(problem).tolist() == [False, False, True, True]
    assert trapped(problem).tolist() == [True, False, False, False]
    assert exact_values(chain(*rows, gamma=0.9))["A"] == approx(-10)


def test_a_free_loop_is_worth_nothing():
    problem = chain(("A", "B", 1, 5), ("B", "C", 1, 0), ("C", "B", 1, 0))
    assert exact_values(problem) == {"A": 5, "B": 0, "C": 0, "End": 0}
    assert expected_length(problem) == np.inf
    assert return_variance(problem).tolist() == [0, 0, 0, 0]


def test_a_loop_that_pays_nothing_only_on_average_has_no_value():
    assert exact_values(chain(("A", "A", 0.5, 1), ("A", "A", 0.5, -1)))["A"] is None


def test_an_astronomically_rare_ending_keeps_its_precision():
    # Gambler's ruin against the odds: from k the next state up takes t(k) = (1 + 0.9 t(k − 1)) / 0.1 steps.
    size = 30
    rows = [(k, k + 1 if k < size - 1 else "End", 0.1, 1) for k in range(size)]
    rows += [(k, max(k - 1, 0), 0.9, 1) for k in range(size)]
    climbs = itertools.accumulate(range(size - 1), lambda t, _: 10 + 9 * t, initial=10)
    assert expected_length(chain(*rows, start=0)) == approx(sum(climbs), rel=1e-9)


def test_aliased_states_are_worth_the_return_from_the_first_visit():
    rows = ("A", "X", 0.25, 0), ("A", "Y", 0.75, 0), ("X", "Y", 1, 8), ("Y", "End", 1, 4)
    seen = observed_values(chain(*rows, start="A", aliased=[["X", "Y"]]))
    assert seen == approx([6, 0.25 * 12 + 0.75 * 4, 6, 0])


@st.composite
def problems(draw):
    """Small tables full of ties, free loops and paying loops."""
    states = list("ABCD"[: draw(st.integers(1, 4))])
    outcome = st.tuples(st.sampled_from([*states, "End"]), st.sampled_from([0, 0, 0, -1, -1, 1, 2]))
    rows = []
    for state in states:
        for action in "xyz"[: draw(st.integers(1, 3))]:
            outcomes = draw(st.lists(outcome, min_size=1, max_size=2))
            rows += [
                {"from": state, "action": action, "to": to, "p": 1 / len(outcomes), "reward": reward}
                for to, reward in outcomes
            ]
    return {"gamma": draw(st.sampled_from([0, 0.5, 0.9, 1, 1, 1])), "terminal": "End", "transitions": rows}


def moments(problem, doublings=40):
    """E[G], E[G²] and E[Σ γᵗ|r|] over 2^doublings steps, by squaring one dense matrix."""
    size, gamma = len(problem.states), problem.gamma
    step = np.zeros((3 * size + 1, 3 * size + 1))
    step[-1, -1] = 1
    rows = problem.transitions
    for s, to, p, r in zip(rows.state, rows.next_state, problem.outcome_chances(), rows.reward, strict=True):
        step[s, [to, -1]] += p * gamma, p * r
        step[size + s, [size + to, to, -1]] += p * gamma**2, 2 * p * gamma * r, p * r * r
        step[2 * size + s, [2 * size + to, -1]] += p * gamma, p * abs(r)
    return np.linalg.matrix_power(step, 2**doublings)[:-1, -1].reshape(3, size)


@given(problems())
def test_values_and_variances_agree_with_summing_the_rewards(data):
    problem = load_problem(data)
    mean, square, size = moments(problem)
    finite = size < 1e6
    assert np.isfinite(value_array(problem)).tolist() == finite.tolist()
    assert value_array(problem)[finite] == approx(mean[finite], abs=1e-7)
    assert return_variance(problem)[finite] == approx((square - mean**2)[finite], abs=1e-6)


@given(problems())
def test_no_deterministic_policy_beats_optimal(data):
    uniform, optimal = load_problem(data), load_problem(data | {"policy": "optimal"})
    choices = [np.flatnonzero(row) if row.any() else [0] for row in uniform.policy]
    rivals = [
        replace(uniform, policy=np.eye(len(uniform.actions))[list(c)]) for c in itertools.product(*choices)
    ]
    mean, _, size = np.array([moments(rival) for rival in rivals]).transpose(1, 0, 2)
    gaining = (mean > 1e6).any(axis=0)
    best = np.where(size < 1e6, mean, -np.inf).max(axis=0)
    values = value_array(optimal)
    assert np.isnan(values[gaining]).all()
    # A state that can reach a gaining loop only at the risk of a losing one has no best policy.
    clear = np.array([not gaining[reachable(replace(uniform, start=s))].any() for s in np.eye(len(best))])
    assert np.nan_to_num(values, nan=-np.inf)[clear] == approx(best[clear], abs=1e-7)


def corridor(reward, **fields):
    cells = {"G": {"reward": reward, "terminal": True}}
    return {"grid": "S..G", "cells": cells, "policy": "optimal", **fields}


@pytest.mark.parametrize("reward", [0, 1])
def test_optimal_breaks_ties_toward_ending(reward):
    assert expected_length(load_problem(corridor(reward))) == approx(3)


def test_optimal_stays_out_of_a_pit_when_waiting_is_free():
    problem = load_problem(corridor(-1))
    assert value_array(problem).tolist() == [0, 0, 0, 0]
    assert expected_length(problem) == np.inf


def test_a_near_tie_that_is_repeated_for_ages_is_not_a_tie():
    rows = [
        {"from": "A", "action": "wait", "to": "A", "p": 1 - 1e-12},
        {"from": "A", "action": "wait", "to": "End", "p": 1e-12},
        {"from": "A", "to": "B"},
        {"from": "B", "to": "End", "reward": 1},
    ]
    assert exact_values(load_problem({"transitions": rows, "terminal": "End", "policy": "optimal"}))["A"] == 1


def test_a_new_gamma_gives_a_new_optimal_policy():
    cells = {"N": {"reward": 1, "terminal": True}, "F": {"reward": 10, "terminal": True}}
    world = {"grid": "NS...F", "cells": cells, "policy": "optimal"}
    assert exact_values(load_problem(world))["r0c1"] == approx(10)
    assert exact_values(load_problem(world, gamma=0.1))["r0c1"] == approx(1)


def test_a_100_by_100_grid_needs_no_dense_matrix():
    grid = ["." * 100] * 99 + ["." * 99 + "G"]
    world = corridor(None, step_reward=-1) | {"grid": grid}
    tracemalloc.start()
    values = value_array(load_problem(world))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values == approx(-np.add.outer(np.arange(100), np.arange(100)).ravel()[::-1])
    assert peak < 10_000**2 * 8 / 10


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout


def test_the_exact_command():
    assert json.loads(run("exact", "ab", "--gamma", "0.9", "--json"))["values"]["A"] == approx(0.675)
    swept = json.loads(run("exact", "gridworld-4x4", "--method", "dp:sweeps=2", "--json"))
    assert (swept["values"]["r0c0"], swept["values"]["r0c1"]) == (0, -1.75)
    endless = json.loads(run("exact", "gridworld-5x5", "--gamma", "1", "--json"))
    assert set(endless["values"].values()) == {None}
    assert "r0c0" in endless["notes"][0]
    assert ["s10", "0"] in [line.split() for line in run("exact", "random-walk-19").splitlines()]
    with pytest.raises(InputError, match="mcpe compare"):
        run("exact", "ab", "--method", "td0:alpha=0.1")


def test_a_printed_preset_is_a_problem_file(tmp_path):
    assert "random-walk-19" in run("presets")
    file = tmp_path / "mine.yaml"
    file.write_text(run("presets", "cliff"), encoding="utf-8")
    assert run("exact", str(file)) == run("exact", "cliff")
