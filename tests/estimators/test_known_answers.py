"""Worked answers from Sutton & Barto (2nd ed.) and Stanford CS234, and mistakes that people make."""

import numpy as np
import pytest

from mcpe_engine import InputError, estimate, exact_values, load_problem
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.estimators.batch import fit_model

AB = parse_episodes("A,0,B,0\n" + "B,1\n" * 6 + "B,0")
ROVER = parse_episodes("s3,0,s2,0,s2,0,s1,1")


def table(gamma, *rows):
    transitions = [dict(zip(("from", "to", "p", "reward"), row, strict=True)) for row in rows]
    return load_problem(
        {"gamma": gamma, "start": rows[-1][0], "terminal": ["End"], "transitions": transitions}
    )


@pytest.mark.parametrize(
    ("text", "method", "gamma", "expected"),
    [
        ("A,1,B,2,A,4", "first-visit", 1, {"A": 7, "B": 6}),
        ("A,1,B,2,A,4", "every-visit", 1, {"A": 5.5, "B": 6}),
        ("A,0,B,3", "first-visit", 1, {"A": 3, "B": 3}),
        ("A,1,B,0,C,4", "first-visit", 0.5, {"A": 2, "B": 2, "C": 4}),
        ("A,1", "td0:alpha=1,initial=5", 1, {"A": 1}),
        ("A,1,A,1,A,1,A,1", "td0:alpha=1/sqrt(n)", 0, {"A": 1}),
        ("A,0\nA,0\nA,0\nA,1", "td0:alpha=1/n^0.5", 1, {"A": 0.5}),
    ],
)
def test_by_hand(text, method, gamma, expected):
    assert estimate(parse_episodes(text), method, gamma=gamma).values == pytest.approx(expected)


def test_td_bootstraps_from_a_cut_off_and_mc_says_why_it_cannot():
    episodes = parse_episodes("A,1,B,cut off")
    assert estimate(episodes, "td0:alpha=1", 0.9, initial={"B": 10}).values == {"A": 10, "B": 10}
    assert estimate(episodes, "batch-td", 0.9, initial={"B": 10}).values == {"A": 10, "B": 10}
    refused = estimate(episodes, "first-visit", 0.9)
    assert refused.values == {"A": None, "B": None}
    assert "complete returns" in refused.notes[-1]
    assert estimate(episodes, "first-visit:cutoff=keep").values == {"A": 1, "B": None}
    assert estimate(episodes, "first-visit:cutoff=drop").values == {"A": None, "B": None}


@pytest.mark.parametrize(
    ("method", "gamma", "expected"),
    [
        ("first-visit", 1, [1, 1, 1]),
        ("every-visit", 1, [1, 1, 1]),
        ("td0:alpha=1", 1, [1, 0, 0]),
        ("certainty-equivalence", 1, [1, 1, 1]),
        ("first-visit", 0.9, [1, 0.81, 0.729]),
        ("every-visit", 0.9, [1, 0.855, 0.729]),
        ("td0:alpha=1", 0.9, [1, 0, 0]),
        ("certainty-equivalence", 0.9, [1, 0.9 / 1.1, 0.81 / 1.1]),
    ],
)
def test_mars_rover(method, gamma, expected):
    values = estimate(ROVER, method, gamma).values
    assert [values[s] for s in ("s1", "s2", "s3")] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("method", "gamma", "a"),
    [
        ("batch-mc", 1, 0),
        ("batch-td", 1, 0.75),
        ("batch-td", 0.9, 0.675),
        ("batch-td:replay=summed,alpha=0.24", 1, 0.75),
        ("batch-mc:replay=summed,alpha=0.24", 1, 0),
    ],
)
def test_example_6_4(method, gamma, a):
    assert estimate(AB, method, gamma).values == pytest.approx({"A": a, "B": 0.75}, abs=1e-9)


def test_the_drawn_model_is_the_one_that_is_solved():
    assert exact_values(fit_model(AB, 0.9)) == pytest.approx({"A": 0.675, "B": 0.75, "terminal": 0})


@pytest.mark.parametrize("name", ["batch-td", "batch-mc"])
def test_a_step_size_that_cannot_converge_is_explained(name):
    with pytest.raises(InputError, match=r"B is updated 8 times.*below 0\.25"):
        estimate(AB, f"{name}:replay=summed,alpha=0.25")


def test_diverging_passes_can_still_be_watched():
    result = estimate(AB, "batch-td:replay=summed,alpha=1,passes=3")
    assert result.values == {"A": -36, "B": 258}
    assert "do not converge" in result.notes[0]


def test_resampled_replay_fluctuates_around_the_batch_answer():
    alpha, seeds = 0.1, 200
    method = f"batch-td:replay=resampled,alpha={alpha},passes=30"
    finals = np.array([estimate(AB, f"{method},seed={seed}").values["B"] for seed in range(seeds)])
    variance = alpha * (0.75 * 0.25) / (2 - alpha)
    assert abs(finals.mean() - 0.75) < 4 * np.sqrt(variance / seeds)
    assert abs(finals.var() / variance - 1) < 4 * np.sqrt(2 / seeds)


@pytest.mark.parametrize(
    ("method", "top_rows"),
    [
        ("dp:sweeps=1", [0, -1, -1, -1, -1, -1, -1, -1]),
        ("dp:sweeps=2", [0, -1.75, -2, -2, -1.75, -2, -2, -2]),
        ("dp:sweeps=3", [0, -2.4375, -2.9375, -3, -2.4375, -2.875, -3, -2.9375]),
        ("dp:sweeps=1,sweep=in-place", [0, -1, -1.25, -1.3125, -1, -1.5, -1.6875, -1.75]),
        ("dp", [0, -14, -20, -22, -14, -18, -20, -20]),
        ("dp:sweep=in-place,initial=9", [0, -14, -20, -22, -14, -18, -20, -20]),
    ],
)
def test_figure_4_1(method, top_rows):
    values = list(estimate(load_problem("gridworld-4x4"), method).values.values())
    assert values[:8] == pytest.approx(top_rows, abs=1e-9)


@pytest.mark.parametrize("name", ["gridworld-5x5", "aima-4x3", "cliff", "frozen-lake", "blackjack"])
def test_dp_converges_to_the_exact_values(name):
    problem = load_problem(name)
    assert estimate(problem, "dp").values == pytest.approx(exact_values(problem), rel=1e-8, abs=1e-9)


@pytest.mark.parametrize("gamma", [0, 1])
def test_dp_stops_at_either_end_of_gamma(gamma):
    assert estimate(table(gamma, ("A", "End", 1, 1)), "dp").values["A"] == 1


def test_in_place_reads_the_newest_values():
    problem = table(1, ("A", "End", 1, 1), ("B", "A", 1, 1))
    assert estimate(problem, "dp:sweeps=1").values["B"] == 1
    assert estimate(problem, "dp:sweeps=1,sweep=in-place").values["B"] == 2


def test_dp_names_a_loop_that_pays_for_ever_and_keeps_the_rest():
    rows = ("B", "End", 1, 2), ("A", "A", 1, -1)
    result = estimate(table(1, *rows), "dp")
    assert result.values == {"A": None, "B": 2, "End": 0}
    assert "No finite value for A" in result.notes[-1]
    assert estimate(table(0.9, *rows), "dp").values["A"] == pytest.approx(-10)


def test_converged_dp_gives_a_free_loop_no_value_from_its_initial():
    rows = ("B", "End", 1, 2), ("C", "D", 1, 0), ("D", "C", 1, 0), ("A", "C", 1, 3)
    assert estimate(table(1, *rows), "dp:initial=5").values == {"A": 3, "B": 2, "C": 0, "D": 0, "End": 0}


def test_a_value_that_cancels_is_exactly_zero_and_a_tiny_one_is_kept():
    assert exact_values(load_problem("random-walk-19"))["s10"] == 0
    episodes = parse_episodes("A,0.1,B,0.2,C,-0.3\nD,1e-30")
    values = estimate(episodes, "batch-td").values
    assert (values["A"], values["D"]) == (0, 1e-30)


def test_a_whole_in_place_sweep_of_the_4x4_grid():
    values = list(estimate(load_problem("gridworld-4x4"), "dp:sweeps=1,sweep=in-place").values.values())
    assert values[8:] == [-1.25, -1.6875, -1.84375, -1.8984375, -1.3125, -1.75, -1.8984375, 0]
