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


# At γ = 1/2 the returns are 3, 4, 4 and 5. Every-visit gives 7/2 and 9/2; an early discount halves them.
TWICE_WRONG = {"A": "1.75", "B": "2.25"}


def explained(typed):
    return diagnose_values(typed, parse_episodes("A,1,B,2,A,4\nB,5"), "first-visit", 0.5)


def test_two_mistakes_at_once_are_offered_as_a_possibility():
    diagnosis, hints = explained(TWICE_WRONG)
    assert hints == ["The worked solution gives V(A) = 3, V(B) = 9/2 = 4.5."]
    assert (keys(diagnosis), diagnosis.together) == (["every-for-first", "discount-early"], True)
    assert "chance" in diagnosis.lead
    assert "Or:" not in diagnosis.message


def test_one_value_is_too_little_to_name_a_pair_by():
    diagnosis, hints = explained({"A": TWICE_WRONG["A"]})
    assert diagnosis.mistakes == ()
    assert "value for B" in hints[-1]


def test_one_value_is_enough_where_there_is_no_other_state():
    # The returns are 1 + 10/2 = 6 and 10, so every-visit gives 8, and half of that is 4.
    diagnosis, _ = diagnose_values({"A": "4"}, parse_episodes("A,1,A,10"), "first-visit", 0.5)
    assert keys(diagnosis) == ["every-for-first", "discount-early"]


def test_one_mistake_is_preferred_to_two_and_is_not_stated_as_fact():
    diagnosis, _ = explained({"A": "1.5"})
    assert not diagnosis.together
    assert "discount-early" in keys(diagnosis)
    diagnosis, _ = explained({"A": "3.5"})
    assert keys(diagnosis) == ["every-for-first"]
    assert "chance" in diagnosis.lead


def test_values_that_no_pair_gives_are_put_down_to_arithmetic():
    diagnosis, _ = explained({"A": "123", "B": "456"})
    assert diagnosis.mistakes == ()
    assert "Nor was a pair" in diagnosis.lead


@pytest.mark.parametrize("typed", [{"A": "seven"}, {"A": " "}, {"Z": "1"}])
def test_an_unreadable_answer_is_refused(typed):
    with pytest.raises(InputError):
        diagnose_values(typed, parse_episodes("A,1"), "td0", 1)
