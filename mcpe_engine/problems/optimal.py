"""An optimal policy by policy iteration, with ties broken toward ending and then by action order.

With γ = 1, policy iteration is only sound among policies that stop. So "rest", an extra action that stops
and pays 0, stands in for going round a free loop for ever, and loops that gain are set aside first.
"""

import numpy as np
from scipy import sparse

from mcpe_engine.arrays import Flags, Floats, Indices
from mcpe_engine.chains import can_reach, chain_values, endless_loops, steps_from
from mcpe_engine.errors import InputError
from mcpe_engine.problems.dynamics import Dynamics

_TIE = 1e-11  # relative to the size of the terms in a state's backup
_LOSS = 1e-8
_SWEEPS_PER_SOLVE = 60
_MAX_SOLVES = 500


def optimal_actions(dynamics: Dynamics, gamma: float) -> Indices:
    """The action to take in each state (any number for a terminal)."""
    search = _Search(dynamics, gamma)
    allowed = dynamics.available()
    choice = allowed.argmax(axis=1)
    search.head_for(dynamics.terminal, allowed, choice)
    free = np.zeros_like(allowed)
    if gamma == 1:
        allowed = allowed & ~search.chase_gaining_loops(allowed, choice)[:, None]
        free = search.free_for_ever(allowed)
        allowed = search.sure_to_stop(allowed, dynamics.terminal | free.any(axis=1))
    may_rest = free.any(axis=1) | ~allowed.any(axis=1)

    policy = np.where(may_rest, search.rest, choice)
    if gamma == 1:
        search.head_for(dynamics.terminal | free.any(axis=1), allowed, policy)
    options = np.column_stack([allowed, may_rest])
    values, _ = search.improve(policy, options)

    worth, tie = search.worth(values, options), search.tie(values, policy)
    best = worth >= (worth.max(axis=1) - tie)[:, None]
    resting = best[:, -1] & free.any(axis=1)
    best = best[:, :-1]
    choice = np.where(best.any(axis=1), best.argmax(axis=1), choice)
    choice[resting] = free.argmax(axis=1)[resting]
    search.head_for(resting, best, choice)
    search.head_for(dynamics.terminal, best, choice)

    # Over a very long episode, actions that each tie to within rounding can add up to a real loss.
    found = np.where(policy == search.rest, free.argmax(axis=1), policy)
    floor = values - _LOSS * abs(values).max()
    while (lost := allowed.any(axis=1) & (choice != found) & ~(search.values(choice) >= floor)).any():
        choice[lost] = found[lost]
    return choice.astype(np.int32)


class _Search:
    """Sets of actions are states × actions flags; `options` has one more column, for resting."""

    def __init__(self, dynamics: Dynamics, gamma: float) -> None:
        self.rows = rows = dynamics.transitions
        self.gamma = gamma
        self.terminal = dynamics.terminal
        self.size, self.rest = len(dynamics.states), len(dynamics.actions)
        self.each = np.arange(self.size)
        self.pair = rows.state * self.rest + rows.action
        self.moves = sparse.csr_array(
            (rows.probability, (self.pair, rows.next_state)), shape=(self.size * self.rest, self.size)
        )
        self.rewards = self.total(rows.probability * rows.reward)
        self.reward_sizes = self.total(rows.probability * abs(rows.reward))

    def total(self, by_row: Floats | Flags) -> Floats:
        return np.bincount(self.pair, by_row, self.size * self.rest).reshape(self.size, -1).astype(float)

    def ahead(self, values: Floats) -> Floats:
        return (self.moves @ values).reshape(self.size, self.rest)

    def edges(self, allowed: Flags) -> tuple[Indices, Indices]:
        taken = allowed.ravel()[self.pair]
        return self.rows.state[taken], self.rows.next_state[taken]

    def worth(self, values: Floats, options: Flags) -> Floats:
        worth = np.zeros(options.shape)
        worth[:, :-1] = self.rewards + self.gamma * self.ahead(values)
        return np.where(options, worth, -np.inf)

    def tie(self, values: Floats, policy: Indices) -> Floats:
        """By state, the difference between two actions that rounding could account for."""
        sizes = np.column_stack([self.reward_sizes + self.gamma * self.ahead(abs(values)), abs(values)])
        return _TIE * sizes[self.each, policy]

    def head_for(self, targets: Flags, allowed: Flags, choice: Indices) -> Flags:
        """Point `choice` toward the targets wherever allowed actions lead to one; return those states."""
        state, next_state = self.edges(allowed)
        distance = steps_from(targets, next_state, state)
        nearer = allowed & (self.total(distance[self.rows.next_state] < distance[self.rows.state]) > 0)
        expected = self.ahead(np.minimum(distance, self.size)).round(9)
        heading = nearer.any(axis=1)
        choice[heading] = np.where(nearer, expected, np.inf).argmin(axis=1)[heading]
        return heading | targets

    def values(self, policy: Indices) -> Floats:
        rows = self.rows
        taken = policy[rows.state] == rows.action
        chain = rows.state[taken], rows.next_state[taken], rows.probability[taken], rows.reward[taken]
        return chain_values(*chain, self.size, self.gamma)

    def improve(self, policy: Indices, options: Flags, seek_loops: bool = False) -> tuple[Floats, Flags]:
        """Improve `policy` in place until it is best or, with `seek_loops`, enters a loop that gains."""
        for _ in range(_MAX_SOLVES):
            values = np.nan_to_num(self.values(policy))
            before = policy.copy()
            self.sweep(policy, values, options)
            if self.gamma == 1:
                edges = self.edges(policy[:, None] == np.arange(self.rest))
                if seek_loops and (loops := endless_loops(*edges, self.size)).any():
                    return values, loops
                # With no gaining loop left, only rounding can make never stopping look better.
                stuck = ~can_reach(policy == self.rest, *edges)
                policy[stuck] = before[stuck]
            if (policy == before).all():
                return values, np.zeros(self.size, dtype=np.bool_)
        raise InputError(
            "The search for an optimal policy did not settle. Use a smaller γ or a smaller world."
        )

    def sweep(self, policy: Indices, values: Floats, options: Flags) -> None:
        """Cheap sweeps between solves carry an improvement across many states."""
        tie = self.tie(values, policy)
        for _ in range(_SWEEPS_PER_SOLVE):
            worth = self.worth(values, options)
            best = worth.argmax(axis=1)
            top = worth[self.each, best]
            better = top > worth[self.each, policy] + np.maximum(tie, _TIE * abs(top))
            if not better.any():
                return
            policy[better] = best[better]
            values = worth[self.each, policy]

    def chase_gaining_loops(self, allowed: Flags, choice: Indices) -> Flags:
        """Point `choice` into loops that gain without bound; return the states that can get there."""
        chasing = np.zeros(self.size, dtype=np.bool_)
        endless = allowed & (self.total(self.terminal[self.rows.next_state]) == 0)
        while (endless & (self.rewards > 0))[~chasing].any():
            policy = np.full(self.size, self.rest)
            options = np.column_stack([endless & ~chasing[:, None], np.ones(self.size, dtype=np.bool_)])
            _, loops = self.improve(policy, options, seek_loops=True)
            if not loops.any():
                break
            choice[loops] = policy[loops]
            chasing |= self.head_for(loops, allowed & ~chasing[:, None], choice)
        return chasing

    def free_for_ever(self, allowed: Flags) -> Flags:
        """The actions with which one can go on for ever and never be paid or charged."""
        free = allowed & (self.reward_sizes == 0)
        sources = sparse.csc_array(self.moves)
        starts, pairs = sources.indptr.tolist(), sources.indices.tolist()
        is_free, left = free.ravel().tolist(), free.sum(axis=1).tolist()
        lost = np.flatnonzero(~free.any(axis=1)).tolist() if free.any() else []
        while lost:
            state = lost.pop()
            for pair in pairs[starts[state] : starts[state + 1]]:
                if is_free[pair]:
                    is_free[pair] = False
                    left[pair // self.rest] -= 1
                    if left[pair // self.rest] == 0:
                        lost.append(pair // self.rest)
        return np.array(is_free).reshape(free.shape)

    def sure_to_stop(self, allowed: Flags, stops: Flags) -> Flags:
        """The actions after which a stop can still be made certain."""
        while True:
            doomed = ~can_reach(stops, *self.edges(allowed))
            safe = allowed & (self.total(doomed[self.rows.next_state]) == 0)
            if (safe == allowed).all():
                return safe
            allowed = safe
