"""Checks on what a caller passes to the public functions. NumPy's numbers count as Python's."""

import reprlib
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from mcpe_engine.errors import InputError


def require(name: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {wanted}, not {reprlib.repr(value)}.")


def whole_number(name: str, value: Any) -> int:
    require(name, value, Integral, "a whole number")
    return int(value)


def one_or_more(name: str, value: Any, kind: Any, wanted: str) -> tuple[Any, ...]:
    """A list of items, for which one alone may stand."""
    items = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    for item in items:
        require(name, item, kind, wanted)
    return items
