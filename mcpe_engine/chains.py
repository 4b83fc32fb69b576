"""Markov chains given as rows of (state, next state, chance, reward): who reaches whom, and their values."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from mcpe_engine.arrays import Flags, Floats, Indices

# LU loses about one digit for each digit in the expected number of steps.
_LONG = 1e8
_ROUNDING = 1e-14
_TOO_LONG = 1e12
_MAX_ELIMINATED = 2_000


def steps_from(sources: Flags, state: Indices, next_state: Indices) -> Floats:
    """The fewest steps from any source to each state; inf where there is no way. Swap the rows for "to"."""
    if not sources.any():
        return np.full(len(sources), np.inf)
    graph = _graph(state, next_state, len(sources))
    return csgraph.dijkstra(graph, indices=np.flatnonzero(sources), unweighted=True, min_only=True)


def can_reach(targets: Flags, state: Indices, next_state: Indices) -> Flags:
    return np.isfinite(steps_from(targets, next_state, state))


def endless_loops(state: Indices, next_state: Indices, states: int) -> Flags:
    """The states of every group that, once entered, is gone round for ever."""
    count, group = csgraph.connected_components(_graph(state, next_state, states), connection="strong")
    closed = np.zeros(count, dtype=np.bool_)
    closed[group[state]] = True
    closed[group[state[group[state] != group[next_state]]]] = False
    return closed[group]


def chain_values(
    state: Indices, next_state: Indices, chance: Floats, reward: Floats, states: int, gamma: float
) -> Floats:
    """Solve V = r + γPV. The chances out of a state add up to 1; a state with no rows is worth 0.

    With γ = 1 an endless loop that pays nothing is worth 0, and a state that can fall into one that pays
    is NaN.
    """
    possible = chance > 0
    if not possible.all():
        state, next_state = state[possible], next_state[possible]
        chance, reward = chance[possible], reward[possible]
    values = np.zeros(states)
    unknown = np.bincount(state, minlength=states) > 0
    if gamma == 1:
        looping = endless_loops(state, next_state, states)
        paying = np.bincount(state[looping[state] & (reward != 0)], minlength=states) > 0
        unbounded = can_reach(paying, state, next_state)
        values[unbounded] = np.nan
        unknown &= ~looping & ~unbounded
    if not unknown.any():
        return values

    position = np.cumsum(unknown) - 1
    inner = unknown[state] & unknown[next_state] & (state != next_state)
    size = int(position[-1]) + 1
    moves = sparse.csc_array(
        (gamma * chance[inner], (position[state[inner]], position[next_state[inner]])), shape=(size, size)
    )
    stops = 1 - gamma + gamma * np.bincount(state, chance * ~unknown[next_state], states)[unknown]
    paid, sizes = (
        np.bincount(state, chance * r, states)[unknown].astype(float) for r in (reward, abs(reward))
    )
    values[unknown] = _solve(moves, stops, paid, sizes)
    return values + 0.0


def _graph(state: Indices, next_state: Indices, states: int) -> sparse.csr_array:
    ends = state.astype(np.int32, copy=False), next_state.astype(np.int32, copy=False)
    return sparse.csr_array((np.ones(len(state)), ends), shape=(states, states))


def _solve(moves: sparse.csc_array, stops: Floats, rewards: Floats, sizes: Floats) -> Floats:
    # The diagonal is the chance of leaving, summed: 1 − P(stay) would cancel when leaving is rare.
    system = sparse.csc_array(sparse.diags_array(stops + moves.sum(axis=1)) - moves)
    try:
        factors = splu(system, diag_pivot_thresh=0, panel_size=4, relax=1)
        values, lengths, at_stake = factors.solve(np.column_stack([rewards, np.ones(len(stops)), sizes])).T
        # Where gains and losses cancel, what is left is rounding, and would be shown as −9e−17.
        values[np.abs(values) < _ROUNDING * at_stake] = 0
    except RuntimeError:  # singular to machine precision
        values = lengths = np.full(len(stops), np.nan)
    if len(stops) <= _MAX_ELIMINATED and not ((lengths > 0) & (lengths < _LONG)).all():
        return _eliminate(moves.toarray(), stops.copy(), rewards.copy())
    return np.where((lengths > 0) & (lengths < _TOO_LONG), values, np.nan)


def _eliminate(moves: Floats, stops: Floats, rewards: Floats) -> Floats:
    """Remove states one by one with no subtraction (Grassmann, Taksar and Heyman, 1985).

    It keeps full precision where an ending is astronomically rare, as when a policy walks away from it.
    """
    values = np.zeros(len(stops))
    with np.errstate(all="ignore"):
        for k in reversed(range(len(stops))):
            leaving = stops[k] + moves[k, :k].sum()
            moves[k, :k] /= leaving
            rewards[k] /= leaving
            sources = np.flatnonzero(moves[:k, k])
            into = moves[sources, k]
            moves[sources, :k] += np.outer(into, moves[k, :k])
            stops[sources] += into * (stops[k] / leaving)
            rewards[sources] += into * rewards[k]
        for k in range(len(stops)):
            values[k] = rewards[k] + moves[k, :k] @ values[:k]
    return np.where(np.isfinite(values), values, np.nan)
