"""What a grid and a table both come down to: states, actions and outcomes, with no policy yet."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mcpe_engine.arrays import Flags, Floats
from mcpe_engine.errors import InputError
from mcpe_engine.problems.model import Transitions
from mcpe_engine.problems.spec import Choice

ROUNDING = 1e-12
TOLERANCE = 2e-6  # lets 0.333333 stand for a third


class Dynamics(NamedTuple):
    states: tuple[str, ...]
    actions: tuple[str, ...]
    terminal: Flags
    start: Floats
    transitions: Transitions

    def numbering(self) -> dict[str, int]:
        return {name: state for state, name in enumerate(self.states)}

    def available(self) -> Flags:
        """Which actions each state has, states × actions."""
        available = np.zeros((len(self.states), len(self.actions)), dtype=np.bool_)
        available[self.transitions.state, self.transitions.action] = True
        return available


def not_one(total: float, what: str) -> InputError:
    return InputError(
        f"The probabilities {what} add up to {total:.7g}, not 1. "
        "Change them so that they do; fractions such as 1/3 are allowed."
    )


def chances(choice: Choice, what: str) -> Mapping[str, float]:
    """A choice as probabilities by name."""
    if isinstance(choice, str):
        return {choice: 1.0}
    if isinstance(choice, tuple):
        choice = dict.fromkeys(choice, 1 / max(len(set(choice)), 1))
    total = sum(choice.values())
    if abs(total - 1) > TOLERANCE:
        raise not_one(total, what)
    return choice if abs(total - 1) < ROUNDING else {name: p / total for name, p in choice.items()}
