"""A tabular problem with the policy to evaluate: what every other part of the engine consumes."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mcpe_engine.arguments import require
from mcpe_engine.arrays import Flags, Floats, Indices
from mcpe_engine.errors import InputError


class Transitions(NamedTuple):
    """p(s', r | s, a), one outcome a row, sorted by state and then action. Terminal states have no rows."""

    state: Indices
    action: Indices
    next_state: Indices
    probability: Floats
    reward: Floats


class Change(NamedTuple):
    """After `after` episodes the rows of `Transitions` pay `reward` instead."""

    after: int
    reward: Floats


@dataclass(frozen=True, eq=False)
class Problem:
    states: tuple[str, ...]
    actions: tuple[str, ...]
    terminal: Flags
    start: Floats
    gamma: float
    transitions: Transitions
    policy: Floats  # π(a|s), states × actions
    behaviour: Floats | None = None  # b(a|s); None means that the policy itself acts
    seen_as: Indices | None = None  # aliasing: the first state of the group that each state looks like
    change: Change | None = None
    name: str = ""

    def outcome_chances(self) -> Floats:
        """π(a|s) p(s', r | s, a) for each row of `transitions`."""
        rows = self.transitions
        return self.policy[rows.state, rows.action] * rows.probability

    def observations(self) -> Indices:
        """For each state, the state that a learner takes it for."""
        return np.arange(len(self.states), dtype=np.int32) if self.seen_as is None else self.seen_as

    def under_behaviour(self) -> "Problem":
        """The same world with the behaviour policy as its policy."""
        return self if self.behaviour is None else replace(self, policy=self.behaviour, behaviour=None)

    def at_episode(self, episode: int) -> "Problem":
        """The unchanging world that episode number `episode` (from 0) takes place in."""
        if self.change is None:
            return self
        reward = self.change.reward if episode >= self.change.after else self.transitions.reward
        return replace(self, transitions=self.transitions._replace(reward=reward), change=None)


def checked_problem(problem: object) -> Problem:
    if not isinstance(problem, Problem):
        raise InputError("That is not a problem. Load one first, as in load_problem('random-walk').")
    return problem


def checked_gamma(gamma: Any) -> float:
    require("gamma", gamma, Real, "a number")
    if not 0 <= gamma <= 1:
        raise InputError(f"gamma must be between 0 and 1, not {gamma}.")
    return float(gamma)
