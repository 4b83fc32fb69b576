"""Numbers as people type and read them."""

import math
import re
from fractions import Fraction
from typing import TypeAlias
from unicodedata import normalize

from mcpe_engine.errors import InputError

Number: TypeAlias = float | Fraction

_MINUS_SIGNS = str.maketrans("−–—‒‐﹣－⁄", "-------/")
_ONE_GLYPH_FRACTION = re.compile(r"(?<![\d.,/])[¼-¾⅐-⅞]$")
# Digits and exponents are bounded because Fraction("1e999999999") would take minutes.
_DECIMAL = r"(?:\d{1,60}\.?\d{0,60}|\.\d{1,60})(?:[eE][+-]?\d{1,3})?"
_NUMBER = re.compile(rf"([+-]?)\s*({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)


def parse_number(text: str, *, decimal_comma: bool = False) -> Fraction:
    """Read `0.75`, `3/4`, `¾`, `+1`, `−2` or `1e-3` exactly; with `decimal_comma`, `0,75` too."""
    plain = _ONE_GLYPH_FRACTION.sub(lambda glyph: normalize("NFKC", glyph[0]), text.strip())
    plain = plain.translate(_MINUS_SIGNS)
    match = _NUMBER.fullmatch(plain.replace(",", ".") if decimal_comma else plain)
    if match is None:
        raise InputError(f"'{text.strip()[:40]}' is not a number. Write it like 0.75, -2 or 3/4.")
    sign, numerator, denominator = match.groups("1")
    if Fraction(denominator) == 0:
        raise InputError(f"'{text.strip()}' divides by zero.")
    value = Fraction(sign + numerator) / Fraction(denominator)
    if abs(value) > 1e300:
        raise InputError(f"'{text.strip()}' is too large: numbers go up to 1e300.")
    return value


def as_fraction(value: Number) -> Fraction:
    """The fraction that a float was typed as: 0.1 gives 1/10, and 1 / 3 gives 1/3."""
    if isinstance(value, Fraction):
        return value
    simple = Fraction(value).limit_denominator(10**6)
    return simple if float(simple) == value else Fraction(repr(float(value)))


def show_number(value: Number | None, digits: int = 4) -> str:
    """A fraction exactly, a float to `digits` significant figures (whole digits are never dropped)."""
    if value is None or (not isinstance(value, Fraction) and math.isnan(value)):
        return "no data"
    if isinstance(value, Fraction):
        text = str(value)
    elif math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    else:
        # Halves round away from zero, as they do by hand, though the float for 0.925 is a hair short.
        nudged = value * (1 + 0.1 ** (digits + 9)) + 0.0
        text = f"{nudged:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{nudged:.{digits}g}"
    return text.replace("-", "−")
