from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine import InputError
from mcpe_engine.numerals import as_fraction, parse_number, show_number


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (0.925, 2, "0.93"),
        (-0.53125, 4, "−0.5313"),
        (12344.5, 4, "12345"),
        (-0.0, 4, "0"),
        (None, 4, "no data"),
    ],
)
def test_numbers_are_rounded_as_by_hand(value, digits, text):
    assert show_number(value, digits) == text


@given(st.fractions(-1000, 1000, max_denominator=1000))
def test_a_fraction_survives_being_shown_and_being_a_float(value):
    assert parse_number(show_number(value)) == as_fraction(float(value)) == value


@pytest.mark.parametrize("text", ["", "1/0", "nan", "1e999", "0,5", "1 2", "1½", "½1", "1/½", "2²"])
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_a_decimal_comma_is_read_when_allowed():
    assert parse_number("−0,75", decimal_comma=True) == Fraction(-3, 4)
