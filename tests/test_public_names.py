"""The commands and the Python names, used as someone new to them might."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from typer.testing import CliRunner

from mcpe_engine import (
    InputError,
    compare,
    estimate,
    exact_values,
    load_problem,
    parse_episodes,
    read_episodes,
    sample_episodes,
)
from mcpe_engine.cli import cli
from mcpe_engine.experiments.theory import theory

ONE_STEP = parse_episodes("A,1")
WALK = load_problem("random-walk")


def mcpe(*arguments, typed=None):
    return CliRunner().invoke(cli, arguments, input=typed)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: exact_values("random-walk"), "load_problem"),
        (lambda: estimate("episodes.txt", "td0"), "read_episodes"),
        (lambda: estimate(ONE_STEP, ["td0"]), "not a list"),
        (lambda: estimate(ONE_STEP, "incremental:initial=1e18"), "initial values go up to"),
        (lambda: estimate(ONE_STEP, "td0", initial={"A": math.nan}), "not a number"),
        (lambda: compare("loop", "td0", runs=1e3), "runs must be a whole number"),
        (lambda: compare("loop", "td0", seed=None), "seed must be a whole number"),
        (lambda: compare("loop", "td0", seed=1.5), "seed must be a whole number"),
        (lambda: compare("loop", "td0", horizon=2.5), "horizon must be a whole number"),
        (lambda: sample_episodes("loop", 1), "load_problem"),
        (lambda: sample_episodes(WALK, 1, seed=1.5), "seed must be a whole number"),
        (lambda: load_problem("loop", gamma="0.5"), "gamma must be a number"),
        (lambda: estimate(ONE_STEP, "td0", initial=0.5), "initial must be a mapping"),
        (lambda: estimate(ONE_STEP, "td0", initial={"A": None}), "initial value of 'A' must be a number"),
        (lambda: read_episodes([[("A", 1)]]), "a path, bytes or an open file"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


GOOD_ARGUMENTS = {
    load_problem: {"source": "random-walk", "gamma": None},
    exact_values: {"problem": WALK},
    read_episodes: {"file": b"A,0", "reading": ()},
    parse_episodes: {"text": "A,0", "reading": ()},
    sample_episodes: {"problem": WALK, "count": 2, "seed": 0, "run": 0, "first": 0, "horizon": None},
    estimate: {"episodes": ONE_STEP, "method": "td0", "gamma": None, "initial": None},
    compare: {"problem": WALK, "methods": ["td0"], "runs": 2, "episodes": 2, "seed": 0, "horizon": None}
    | {"snapshots": 1, "keep": (), "scored": None, "threads": None},
}
ODD_VALUES = [None, "x", "0.5", b"x", 1.5, -1, 10**30, True, math.nan, Fraction(1, 2), [1], {"a": 1}]
ODD_VALUES += [np.int64(2), np.float32(0.5)]


@pytest.mark.parametrize(
    ("function", "name"), [(function, name) for function, good in GOOD_ARGUMENTS.items() for name in good]
)
def test_any_argument_is_taken_or_refused_in_words(function, name):
    messages = []
    for value in ODD_VALUES:
        try:
            function(**GOOD_ARGUMENTS[function] | {name: value})
        except InputError as error:
            messages.append(str(error))
    assert messages and all(len(message.split()) > 3 for message in messages)


def test_numpy_numbers_give_what_python_numbers_give():
    def result(whole):
        sizes = {"runs": 3, "episodes": 9, "seed": 1, "horizon": 2, "snapshots": 3}
        given = {name: whole(size) for name, size in sizes.items()}
        return json.dumps(compare(WALK, "td0", **given).as_dict())

    assert result(np.int64) == result(np.uint8) == result(int)


def test_one_state_may_stand_for_a_list_of_them():
    alone, listed = (compare("gridworld-4x4", "td0", scored=s).as_dict() for s in ("r0c1", ["r0c1"]))
    assert alone == listed


def test_gamma_may_be_a_fraction_on_the_command_line():
    assert json.loads(mcpe("exact", "ab", "--gamma", "1/3", "--json").stdout)["values"]["A"] == pytest.approx(
        1 / 4
    )
    refused = mcpe("compare", "ab", "--method", "td0", "--gamma", "half")
    assert refused.exit_code and "'half' is not a number" in refused.stderr


def test_the_table_says_when_only_some_runs_have_an_estimate():
    arguments = ["compare", "gridworld-4x4", "--method", "first-visit", "--episodes", "1"]
    share = json.loads(mcpe(*arguments, "--json").stdout)["methods"]["first-visit"]["share"]["r0c1"]
    assert 0 < share < 1
    assert f"for r0c1 in {share:.0%} of the runs" in mcpe(*arguments).stdout


def test_a_fitted_loop_that_pays_for_ever_is_neither_no_data_nor_divergence():
    table = mcpe("estimate", "-", "--method", "batch-td", typed="A,1,B,1,A,cut off").stdout
    assert "no finite value" in table and "no data" not in table
    notes = " ".join(compare("loop", "batch-td", episodes=2, horizon=3).notes)
    assert "fitted model has no finite value" in notes and "Diverged" not in notes


def test_whole_return_ratios_are_not_called_unbiased_when_the_target_never_ends():
    rows = [
        {"from": "A", "action": "stay", "to": "A", "reward": 1},
        {"from": "A", "action": "quit", "to": "End"},
    ]
    policies = {"policy": {"A": "stay"}, "behaviour": {"A": {"stay": 0.95, "quit": 0.05}}}
    problem = load_problem({"gamma": 0.9, "terminal": ["End"], "transitions": rows} | policies)
    result = compare(problem, ["ordinary-is", "per-decision-is"])
    # V(A) = 10, but every episode ends by quitting, which has weight 0.
    assert result.methods["ordinary-is"].bias[-1, 0] == pytest.approx(-10)
    per_decision = result.methods["per-decision-is"]
    assert abs(per_decision.bias[-1, 0]) < 4 * per_decision.bias_se[-1, 0]
    assert any("From A the target policy may never end" in note for note in result.notes)
    assert theory(problem, "ordinary-is", "A", [10]) is None
    assert compare("infinite-variance", "ordinary-is").notes == []
