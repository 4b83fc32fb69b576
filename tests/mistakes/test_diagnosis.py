from fractions import Fraction

import pytest

from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.mistakes.diagnosis import diagnose, diagnose_values

RIGHT = {"A": Fraction(2, 3)}
WRONG = {
    "last-visit": {"A": Fraction(-1, 6)},
    "reward-only": {"A": Fraction(7, 10)},
    "start-only": {"A": None},
}


def keys(diagnosis):
    return [mistake.key for mistake in diagnosis.mistakes]


@pytest.mark.parametrize("typed", ["2/3", "4/6", "0.67", "0,667", ".66", "+0.6666"])
def test_the_right_answer_may_be_rounded_or_cut_short(typed):
    assert diagnose({"A": typed}, RIGHT, WRONG).right


@pytest.mark.parametrize("typed", ["1", "0.6", "0.65", "0.670"])
def test_what_is_not_a_rounding_is_not_right(typed):
    assert not diagnose({"A": typed}, RIGHT, WRONG).right


@pytest.mark.parametrize("typed", ["-1/6", "−0.17", "-0,16", "-0.2"])
def test_a_mistake_is_found_through_rounding(typed):
    assert keys(diagnose({"A": typed}, RIGHT, WRONG)) == ["last-visit"]


def test_no_data_is_an_answer():
    assert keys(diagnose({"A": "no data"}, RIGHT, WRONG)) == ["start-only"]


def test_a_rounding_that_is_also_a_mistake_says_both():
    diagnosis = diagnose({"A": "0.7"}, RIGHT, WRONG)
    assert keys(diagnosis) == ["reward-only"]
    assert "rounded" in diagnosis.message


def test_a_tolerance_decides_what_is_right():
    assert diagnose({"A": "0.65"}, RIGHT, WRONG, tolerance=0.02).right
    assert "more decimal places" in diagnose({"A": "0.67"}, RIGHT, WRONG, tolerance=0.001).message


def test_several_or_none_may_fit_and_a_second_value_tells_them_apart():
    episodes = parse_episodes("A,1,B,2,A,4")
    several, hints = diagnose_values({"A": "7"}, episodes, "every-visit", 1)
    assert {"first-for-every", "whole-episode-return"} <= set(keys(several))
    assert "explanations fit" in several.message
    assert "for B" in hints[-1]
    assert keys(diagnose_values({"A": "7", "B": "7"}, episodes, "every-visit", 1)[0]) == [
        "whole-episode-return"
    ]
    none, _ = diagnose_values({"A": "123"}, episodes, "every-visit", 1)
    assert (none.right, none.mistakes) == (False, ())
    assert "No single known mistake" in none.message


@pytest.mark.parametrize("typed", [{"A": "seven"}, {"A": " "}, {"Z": "1"}])
def test_an_unreadable_answer_is_refused(typed):
    with pytest.raises(InputError):
        diagnose_values(typed, parse_episodes("A,1"), "td0", 1)
