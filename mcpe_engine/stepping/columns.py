"""A learner's tables as a player shows them: by true state, with no data left empty, and the error added."""

import math
from typing import Any

import numpy as np

from mcpe_engine.arrays import Array, Flags, Floats
from mcpe_engine.stepping.timeline import Side
from mcpe_engine.trace import Event

# A trace takes thousands of steps to fade to nothing; sending only what can be seen keeps windows small.
_DECIMALS = {"z": 4, "error": 6}


def listed(values: Floats) -> list[Any]:
    """For JSON: None is no number, and an infinity is text."""
    if np.isfinite(values).all():
        return values.tolist()
    return [
        x if math.isfinite(x) else None if x != x else "-" * (x < 0) + "Infinity" for x in values.tolist()
    ]


class ShownColumns:
    def __init__(self, side: Side, era: int, columns: dict[str, Array], known: Flags) -> None:
        self.seen_as, self.exact = side.seen_as, side.exact[era] if side.exact else None
        self.columns = {name: column.astype(float) for name, column in columns.items()}
        self.known = known
        self.shown = self._shown()

    def _shown(self) -> dict[str, Floats]:
        columns = self.columns | {"V": np.where(self.known, self.columns["V"], np.nan)}
        shown = {name: column[self.seen_as] for name, column in columns.items()}
        with np.errstate(all="ignore"):
            if self.exact is not None:
                shown["error"] = shown["V"] - self.exact
            return shown | {
                name: shown[name].round(places) for name, places in _DECIMALS.items() if name in shown
            }

    def whole(self) -> dict[str, list[Any]]:
        return {name: listed(column) for name, column in self.shown.items()}

    def apply(self, event: Event, gives_value: bool) -> dict[str, list[list[Any]]]:
        """Take an event in, and return the states and new entries of each column that it visibly changed."""
        for name, (states, entries) in event.changes.items():
            self.columns[name][states] = entries
        self.known[event.state] |= gives_value
        old, self.shown = self.shown, self._shown()
        changes = {}
        for name, column in self.shown.items():
            states = np.flatnonzero(
                column.view(np.int64) != old[name].view(np.int64)
            )  # so that NaN equals NaN
            if len(states):
                changes[name] = [states.tolist(), listed(column[states])]
        return changes
