"""Every preset against its published values."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

from mcpe_engine.exact import exact_values, expected_length, observed_values, return_variance, value_array
from mcpe_engine.problems.loading import dump_spec, load_problem, parse_spec, spec_of
from mcpe_engine.problems.presets import PRESETS


def values_of(name):
    return value_array(load_problem(name))


def test_4x4_gridworld_matches_figure_4_1():
    figure = [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0]
    assert values_of("gridworld-4x4") == approx(figure, abs=1e-9)


def test_5x5_gridworld_matches_figure_3_2_and_never_ends():
    figure = [
        [3.3, 8.8, 4.4, 5.3, 1.5],
        [1.5, 3.0, 2.3, 1.9, 0.5],
        [0.1, 0.7, 0.7, 0.4, -0.4],
        [-1.0, -0.4, -0.4, -0.6, -1.2],
        [-1.9, -1.3, -1.2, -1.4, -2.0],
    ]
    assert values_of("gridworld-5x5") == approx(np.ravel(figure), abs=0.05)
    assert values_of("gridworld-5x5")[[1, 24]] == approx([8.7892918626, -1.9751790483], abs=1e-9)
    assert expected_length(load_problem("gridworld-5x5")) == np.inf


def test_optimal_5x5_gridworld_matches_figure_3_5():
    best = value_array(load_problem(spec_of("gridworld-5x5").edited(policy="optimal")))
    assert best[:5] == approx([22.0, 24.4, 22.0, 19.4, 17.5], abs=0.05)


def test_4x3_world_matches_russell_and_norvig():
    figure = [0.8516, 0.9078, 0.9578, 0, 0.8016, 0.7003, 0, 0.7453, 0.6953, 0.6514, 0.4279]
    assert values_of("aima-4x3") == approx(figure, abs=5e-5)


def test_random_walks():
    walk = load_problem("random-walk")
    assert [exact_values(walk)[name] for name in "ABCDE"] == approx(np.arange(1, 6) / 6)
    assert expected_length(walk) == approx(9)
    assert values_of("random-walk-19")[:19] == approx(np.arange(-9, 10) / 10)
    assert expected_length(load_problem("random-walk-19")) == approx(100)


@pytest.mark.parametrize(("name", "steps"), [("cliff", 13), ("windy", 15)])
def test_shortest_routes_match_examples_6_5_and_6_6(name, steps):
    best = load_problem(spec_of(name).edited(policy="optimal"))
    assert expected_length(best) == approx(steps)
    assert best.start @ value_array(best) == approx(-steps)


def test_blackjack_matches_example_5_4():
    game = load_problem("blackjack")
    assert game.start @ value_array(game) == approx(-0.27726, abs=2e-4)  # the book's simulation
    assert exact_values(game)["soft13v2"] == approx(-0.2772041918, abs=1e-9)
    assert exact_values(game.under_behaviour())["soft13v2"] == approx(-0.2528301929, abs=1e-9)
    assert np.count_nonzero(~game.terminal) == 200


def test_dealt_blackjack_can_start_anywhere():
    game = load_problem("blackjack-dealt")
    assert (game.start[~game.terminal] > 0).all()
    # A hard 21 cannot be dealt in two cards: it takes an 11 and then a ten.
    start = dict(zip(game.states, game.start, strict=True))
    assert start["hard20v2"] > (4 / 13) ** 2 / 13 > start["hard21v2"]


def test_small_examples():
    assert exact_values(load_problem("ab")) == approx({"A": 0.75, "B": 0.75, "End": 0})
    assert exact_values(load_problem("ab", gamma=0.9))["A"] == approx(0.675)
    assert values_of("loop")[0] == approx(10)
    assert return_variance(load_problem("loop"))[0] == approx(90)
    risky = load_problem("infinite-variance")
    assert value_array(risky)[0] == approx(1)
    assert risky.behaviour[0].tolist() == [0.5, 0.5]


def test_the_rover_is_paid_on_leaving_its_end_states():
    values = exact_values(load_problem("mars-rover"))
    assert (values["s1"], values["s7"], values["End"]) == approx((1, 10, 0))


def test_aliased_and_changing():
    assert values_of("aliased")[:4] == approx([1, 0, 1, 0])
    assert observed_values(load_problem("aliased"))[:4] == approx([1, 0, 0.5, 0.5])
    changing = load_problem("changing")
    assert value_array(changing.at_episode(99))[2] == approx(0.5)
    assert value_array(changing.at_episode(100))[2] == approx(-0.5)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_sound_and_survives_saving(name):
    spec, problem = spec_of(name), load_problem(name)
    assert parse_spec(dump_spec(spec)) == spec == parse_spec(spec.model_dump_json())
    leaving = Counter()
    for state, chance in zip(problem.transitions.state, problem.outcome_chances(), strict=True):
        leaving[state] += chance
    assert [leaving[state] for state in range(len(problem.states))] == approx(1.0 - problem.terminal)
    assert problem.start.sum() == approx(1)
