from fractions import Fraction as F

import pytest

from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.solving import (
    MOST_STEPS_IN_FRACTIONS,
    answer,
    applicable_methods,
    in_natural_order,
    parse_initial,
    shown,
)


@pytest.mark.parametrize(
    ("text", "everywhere", "by_state"),
    [
        ("", 0, {}),
        ("0,5", F(1, 2), {}),
        ("A=1,B=−2", 0, {"A": 1, "B": -2}),
        ("1/3; V(A) = 0,5, Class 1: 2", F(1, 3), {"A": F(1, 2), "Class 1": 2}),
        ("0.5 A=1 B=2", F(1, 2), {"A": 1, "B": 2}),
        ("1=2,3=4", 0, {"1": 2, "3": 4}),
        ("(1,2)=3, V((2,2))=1", 0, {"(1,2)": 3, "(2,2)": 1}),
    ],
)
def test_initial_values(text, everywhere, by_state):
    assert parse_initial(text) == (everywhere, by_state)


@pytest.mark.parametrize("text", ["A", "A=", "1 2", "A=1, A=2", "A=1e200", "1..2"])
def test_unclear_initial_values_are_refused(text):
    with pytest.raises(InputError):
        parse_initial(text)


def test_fractions_give_way_to_decimals_past_a_size_and_say_so():
    small = answer(parse_episodes(f"A,1/3 ×{MOST_STEPS_IN_FRACTIONS}"), "first-visit")
    assert (small.estimate.values, small.notes) == ({"A": F(1, 3)}, [])
    large = answer(parse_episodes(f"A,1/3 ×{MOST_STEPS_IN_FRACTIONS + 1}"), "first-visit")
    assert not large.in_fractions
    assert large.estimate.values["A"] == pytest.approx(1 / 3)
    assert "up to 200 steps" in large.notes[-1]


def test_a_fraction_too_long_to_read_is_a_decimal():
    result = answer(parse_episodes("A,1 ×20"), "td0:alpha=0.1")
    assert result.estimate.values["A"] == pytest.approx(1 - 0.9**20)
    assert "digits" in result.notes[-1]


def test_off_policy_methods_need_probabilities():
    def names(text):
        return {method.name for method in applicable_methods(parse_episodes(text), {"alpha": "1"})}

    extra = names("A,go,π=1,b=1,0") - names("A,0")
    assert extra == {"ordinary-is", "weighted-is", "per-decision-is", "off-policy-td0"}


def test_an_on_policy_method_says_whose_values_it_gives():
    episodes = parse_episodes("A,go,π=1,b=1/2,0")
    assert "behaviour policy" in answer(episodes, "td0").notes[0]
    assert answer(episodes, "ordinary-is").notes == []


def test_numbers_and_names_as_shown():
    values = [F(3, 4), F(-2, 3), F(2), None]
    assert [shown(x, both=True) for x in values] == ["3/4 = 0.75", "−2/3 ≈ −0.6667", "2", "no data"]
    assert in_natural_order(["s10", "s2", "A"]) == ["A", "s2", "s10"]


@pytest.mark.parametrize("method", ["batch-td", "certainty-equivalence"])
@pytest.mark.parametrize(
    ("text", "values"),
    [
        # 3 V(A) = 7 + γ V(B) and 3 V(B) = 5 + 2γ V(A)
        ("A,1,B,2,A,4\nB,0,A,2\nB,3", {"A": F(26, 7), "B": F(29, 7)}),
        ("gamma = 0.9\nA,1,B,2,A,4\nB,0,A,2\nB,3", {"A": F(425, 123), "B": F(460, 123)}),
        ("A,1/3,B,cut off", {"A": F(1, 3)}),
    ],
)
def test_the_fitted_model_is_solved_in_fractions(method, text, values):
    result = answer(parse_episodes(text), method)
    assert result.in_fractions
    assert {name: result.estimate.values[name] for name in values} == values


def test_a_fraction_that_is_only_near_the_fitted_value_is_not_shown():
    result = answer(parse_episodes("gamma = 0.9973\nA,0,B,0,C,1"), "batch-td")
    assert not result.in_fractions
    assert result.estimate.values["A"] == pytest.approx(0.9973**2)
