"""What the estimators aim at, worked out from the model. All of it is for `problem.policy`."""

import math
from typing import NamedTuple

import numpy as np

from mcpe_engine.arrays import Flags, Floats, Indices
from mcpe_engine.chains import can_reach, chain_values, endless_loops, steps_from
from mcpe_engine.problems.model import Problem, checked_problem
from mcpe_engine.problems.names import listed

__all__ = [
    "can_be_trapped",
    "chain_values",
    "exact_values",
    "expected_length",
    "observed_values",
    "reachable",
    "return_variance",
    "start_value",
    "trapped",
    "value_array",
    "value_notes",
]


class _Chain(NamedTuple):
    state: Indices
    next_state: Indices
    chance: Floats
    reward: Floats

    def where(self, kept: Flags) -> "_Chain":
        return _Chain(self.state[kept], self.next_state[kept], self.chance[kept], self.reward[kept])


def _chain(problem: Problem) -> _Chain:
    rows, chance = problem.transitions, problem.outcome_chances()
    return _Chain(rows.state, rows.next_state, chance, rows.reward).where(chance > 0)


def exact_values(problem: Problem) -> dict[str, float | None]:
    """V(s) for every state, by name; None where there is no finite value."""
    values = value_array(checked_problem(problem)).tolist()
    return {name: None if math.isnan(v) else v for name, v in zip(problem.states, values, strict=True)}


def value_array(problem: Problem) -> Floats:
    """V(s) by state; NaN where there is no finite value."""
    return chain_values(*_chain(problem), len(problem.states), problem.gamma)


def start_value(problem: Problem, values: Floats) -> float:
    """The mean of `values` over the start states."""
    starts = problem.start > 0
    return float(problem.start[starts] @ values[starts])


def value_notes(problem: Problem, values: Floats | None = None) -> list[str]:
    """What a reader of the exact values should know. Pass `values` if you have them, to save a solve."""
    notes = []
    chain = _chain(problem)
    missing = np.isnan(value_array(problem) if values is None else values)

    def names(flags: Flags) -> str:
        return listed([problem.states[state] for state in np.flatnonzero(flags)])

    if problem.gamma == 1:
        looping = endless_loops(chain.state, chain.next_state, len(problem.states))
        unbounded = missing & can_reach(looping & missing, chain.state, chain.next_state)
        if unbounded.any():
            notes.append(
                f"No finite value for {names(unbounded)}: with γ = 1, the policy can fall into a loop that "
                "never ends and keeps paying. Use γ below 1, or give the loop a way out."
            )
        if (looping & ~missing).any():
            notes.append(f"A loop that never ends and pays nothing is worth 0: {names(looping & ~missing)}.")
        missing = missing & ~unbounded
    if missing.any():
        notes.append(
            f"No value is given for {names(missing)}: an ending is so rare that rounding would swamp the "
            "answer. Use a smaller γ, or a policy that ends sooner."
        )
    if problem.change is not None:
        notes.append(
            f"These are the values before the rewards change, after {problem.change.after} episodes."
        )
    if problem.seen_as is not None:
        notes.append("These are the values of the true states; a learner cannot tell the aliased ones apart.")
    return notes


def observed_values(problem: Problem) -> Floats:
    """By state, the expected return from an episode's first visit to any state that looks like it."""
    values = value_array(problem)
    if problem.seen_as is None:
        return values
    chain, observed = _chain(problem), values.copy()
    for first in np.flatnonzero(np.bincount(problem.seen_as) > 1):
        group = problem.seen_as == first
        outside = chain.where(~group[chain.state])
        visited, total, unbounded = (
            _paid_on_arrival(outside, problem.start, group, prize)
            for prize in (np.ones(len(values)), np.nan_to_num(values), np.isnan(values).astype(float))
        )
        if visited > 0:
            observed[group] = np.nan if unbounded > 0 else total / visited
        else:
            observed[group] = values[group].mean()
    return observed


def _paid_on_arrival(outside: _Chain, start: Floats, group: Flags, prize: Floats) -> float:
    prize = np.where(group, prize, 0)
    paid = outside._replace(reward=prize[outside.next_state])
    return float(start @ (prize + chain_values(*paid, len(start), 1)))


def return_variance(problem: Problem) -> Floats:
    """Var[G | s] by state, from the second Bellman equation σ²(s) = E[δ² + γ² σ²(s')].

    With δ = r + γV(s') − V(s) this is the equation for E[G²], less V², and has no cancellation.
    """
    values, chain = value_array(problem), _chain(problem)
    chain = chain.where(~np.isnan(values[chain.state] + values[chain.next_state]))
    error = chain.reward + problem.gamma * values[chain.next_state] - values[chain.state]
    variance = chain_values(*chain._replace(reward=error**2), len(values), problem.gamma**2)
    return np.where(np.isnan(values), np.nan, np.maximum(variance, 0))


def expected_length(problem: Problem) -> float:
    """The mean number of steps in an episode; inf if one may never end."""
    chain = _chain(problem)
    chain = chain.where(reachable(problem)[chain.state])
    lengths = chain_values(*chain._replace(reward=np.ones(len(chain.state))), len(problem.states), 1)
    length = float(problem.start @ lengths)
    return math.inf if math.isnan(length) else length


def reachable(problem: Problem) -> Flags:
    """The states that an episode can visit, terminals included."""
    chain = _chain(problem)
    return np.isfinite(steps_from(problem.start > 0, chain.state, chain.next_state))


def trapped(problem: Problem) -> Flags:
    """The states with no way to an ending."""
    chain = _chain(problem)
    return ~can_reach(problem.terminal, chain.state, chain.next_state)


def can_be_trapped(problem: Problem) -> Flags:
    """The states from which an episode may never end."""
    chain = _chain(problem)
    return can_reach(trapped(problem), chain.state, chain.next_state)
