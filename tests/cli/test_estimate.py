import json

import pytest
from typer.testing import CliRunner

from mcpe_engine.cli import cli
from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import estimate
from mcpe_engine.problems.loading import load_problem

REPEAT = "A,1,B,2,A,4"


def mcpe(*arguments, text=None):
    return CliRunner().invoke(cli, list(arguments), input=text, catch_exceptions=False).stdout


def estimated(text, *options):
    return json.loads(mcpe("estimate", "-", "--json", *options, text=text))


def test_json_has_values_counts_and_notes():
    result = estimated(REPEAT, "--method", "every-visit", "--fractions")
    assert (result["values"], result["counts"], result["notes"]) == ({"A": 5.5, "B": 6}, {"A": 2, "B": 1}, [])
    assert result["fractions"] == {"A": "11/2", "B": "6"}


def test_gamma_is_the_option_else_the_file_else_one_and_is_printed():
    stated = f"gamma = 0.5\n{REPEAT}"
    results = [estimated(stated, "--gamma", "0"), estimated(stated), estimated(REPEAT)]
    assert [(each["gamma"], each["values"]["A"]) for each in results] == [(0, 1), (0.5, 3), (1, 7)]
    assert "γ = 0.5" in mcpe("estimate", "-", text=stated)


def test_a_cut_off_episode_bootstraps_in_td_and_has_no_number_in_mc():
    text = "gamma = 0.9\nA,1,B,cut off"
    assert estimated(text, "--method", "td0:alpha=1", "--initial", "B=10")["values"]["A"] == 10
    assert estimated(text)["values"] == {"A": None, "B": None}


def test_an_ambiguous_file_names_the_option_that_settles_it():
    with pytest.raises(InputError, match=r"--reading.*state-action-reward"):
        estimated("0,1,5,2,1,7")
    assert estimated("0,1,5,2,1,7", "--reading", "state-action-reward")["values"] == {"0": 12, "2": 7}


@pytest.mark.parametrize(
    ("form", "sign"),
    [("text", "V(A) ← 7 / 1 = 7"), ("html", "<!doctype html>"), ("latex", r"\end{document}")],
)
def test_the_worked_solution(form, sign):
    assert sign in mcpe("estimate", "-", "--worked", form, text=REPEAT)


def test_the_steps_and_a_diagnosis():
    printed = mcpe("estimate", "-", "--steps", "--mine", "A=4,B=6", text=REPEAT)
    assert printed.splitlines()[3].split() == ["1", "A", "4", "terminal"]
    assert "The last visit in place of the first" in printed


@pytest.mark.parametrize("name", ["sampled.txt", "sampled.csv"])
@pytest.mark.parametrize(
    ("preset", "method", "options", "settings"),
    [
        ("aima-4x3", "first-visit", [], {}),
        ("gridworld-5x5", "td0", ["--horizon", "7"], {"horizon": 7}),
        ("blackjack", "weighted-is", ["--behaviour"], {"behaviour": True}),
    ],
)
def test_sampled_episodes_read_back_to_the_same_estimate(tmp_path, name, preset, method, options, settings):
    path = str(tmp_path / name)
    mcpe("sample", preset, "--episodes", "30", "--seed", "4", "-o", path, *options)
    values = json.loads(mcpe("estimate", path, "--method", method, "--json"))["values"]
    direct = estimate(sample_episodes(load_problem(preset), 30, seed=4, **settings), method)
    assert {state for state, count in direct.counts.items() if count} <= set(values)
    assert values == {state: direct.values[state] for state in values}
