"""State names in problem files and in messages."""

import difflib
from collections.abc import Collection, Mapping, Sequence

from mcpe_engine.errors import InputError


def listed(names: Sequence[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def suggestion(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from {listed(list(known), 20)}."


def state_index(index: Mapping[str, int], name: str, where: str) -> int:
    if name not in index:
        raise InputError(f"{where} names '{name}', which is not a state. {suggestion(name, index)}")
    return index[name]
