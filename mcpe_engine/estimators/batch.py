"""Batch updating and certainty equivalence (Sutton & Barto, section 6.3).

The two kernels sum each state's increments in W while V stays as it is; `apply_increments` ends the pass.
"""

import numpy as np

from mcpe_engine.arrays import Array, Floats
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.estimators.kernel import Episode, Settings, Tables, Trace
from mcpe_engine.estimators.monte_carlo import is_skipped, work_out_returns
from mcpe_engine.problems.model import Problem, Transitions

_MOST_STATES_FOR_DENSE = 24
_MOST_STATES_FOR_EIGENVALUES = 1000


def summed_mc(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """Δ(s) ← Δ(s) + α (G_t − V(s))"""
    V, N, increments, returns = tables.V, tables.N, tables.W, tables.returns
    work_out_returns(episode, tables, settings.gamma, trace)
    for t in range(len(episode.S)):
        s = episode.S[t]
        if is_skipped(t, s, tables, settings, trace):
            continue
        N[s] += 1
        increments[s] += settings.alpha * (returns[t] - V[s])
        if trace is not None:
            trace("summed-mc", t, s, G_t=returns[t], alpha=settings.alpha)


def summed_td(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """Δ(s) ← Δ(s) + α (r + γ V(s′) − V(s))"""
    S, R, S_next = episode.S, episode.R, episode.S_next
    V, N, increments = tables.V, tables.N, tables.W
    for t in range(len(S)):
        s, s_next = S[t], S_next[t]
        N[s] += 1
        delta = R[t] + settings.gamma * V[s_next] - V[s]
        increments[s] += settings.alpha * delta
        if trace is not None:
            trace("summed-td", t, s, r=R[t], next=s_next, delta=delta, alpha=settings.alpha)


def apply_increments(tables: Tables, trace: Trace) -> None:
    """V(s) ← V(s) + Δ(s)"""
    V, increments = tables.V, tables.W
    # One state at a time is for the eye; all at once is the same arithmetic.
    for s in [slice(None)] if trace is None else np.flatnonzero(tables.N):
        V[s] += increments[s]
        increments[s] = 0
        if trace is not None:
            trace("apply", s, s)


def count_transitions(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """Each step is one more observation for the model: N(s) visits, paying G(s) in all."""
    for t in range(len(episode.S)):
        s = episode.S[t]
        tables.N[s] += 1
        tables.G[s] += episode.R[t]
        if trace is not None:
            trace("count", t, s, r=episode.R[t], next=episode.S_next[t])


def fitted_values(
    moves: tuple[Array, Array],
    counts: Array,
    paid: Floats,
    initial: Floats,
    gamma: float,
    may_loop: bool = True,
) -> Floats:
    """The values of a stack of maximum-likelihood models: N(s) V(s) = G(s) + γ Σ N(s, s′) V(s′).

    Model m saw move e, from one state to another, counts[m, e] times, and was paid[m, s] in all on leaving s.
    A state that was never left keeps its initial value, as it does in batch TD. Only episodes that were cut
    off can leave a loop with no way out in the model.
    """
    from mcpe_engine.chains import chain_values

    (state, next_state), (models, size) = moves, paid.shape
    if models > 1 and size <= _MOST_STATES_FOR_DENSE and (gamma < 1 or not may_loop):  # tiny, none singular
        visits = counts @ (state[:, None] == np.arange(size))
        systems = np.zeros((models, size * size))
        systems[:, state * size + next_state] = -gamma * counts
        systems[:, :: size + 1] += np.maximum(visits, 1)
        constants = np.where(visits > 0, paid, initial)
        return np.linalg.solve(systems.reshape(models, size, size), constants[..., None])[..., 0] + 0.0
    model, move = np.nonzero(counts)
    source, target, seen = model * size + state[move], model * size + next_state[move], counts[model, move]
    visits = np.bincount(source, seen, models * size)
    reward = paid.ravel()[source] / visits[source] + gamma * initial[next_state[move]] * (visits[target] == 0)
    values = chain_values(source, target, seen / visits[source], reward, models * size, gamma)
    return np.where(visits.reshape(models, size) > 0, values.reshape(models, size), initial)


def fit_model(episodes: Episodes, gamma: float) -> Problem:
    """The maximum-likelihood problem, to look at. A state that was never left is drawn as an ending."""
    size = len(episodes.names)
    steps = np.column_stack([episodes.states, episodes.next_states, episodes.rewards])
    rows, counts = np.unique(steps, axis=0, return_counts=True)
    state, next_state = rows[:, 0].astype(np.int32), rows[:, 1].astype(np.int32)
    visits = np.bincount(episodes.states, minlength=size)
    return Problem(
        states=episodes.names,
        actions=("go",),
        terminal=visits == 0,
        start=np.bincount(episodes.states[episodes.offsets[:-1]], minlength=size) / len(episodes),
        gamma=gamma,
        transitions=Transitions(state, np.zeros_like(state), next_state, counts / visits[state], rows[:, 2]),
        policy=np.ones((size, 1)),
    )


def stable_step_limit(episodes: Episodes, visits: Array, bootstrap: float) -> float | None:
    """Summed increments converge for α below this; None if there are too many states to tell beforehand.

    A pass multiplies the error by I − αM, with M = diag N − bootstrap · N(s, s′); `bootstrap` is γ for TD
    and 0 for MC. That shrinks it when |1 − αμ| < 1 for each eigenvalue μ of M.
    """
    if bootstrap == 0:
        return 2 / float(visits.max())
    visited = np.flatnonzero(visits)
    if len(visited) > _MOST_STATES_FOR_EIGENVALUES:
        return None
    position = np.full(len(visits), len(visited))
    position[visited] = np.arange(len(visited))
    moves = np.zeros((len(visited), len(visited) + 1))
    np.add.at(moves, (position[episodes.states], position[episodes.next_states]), 1)
    mu = np.linalg.eigvals(np.diag(visits[visited].astype(float)) - bootstrap * moves[:, :-1])
    mu = mu[np.abs(mu) > 1e-9]
    return float(np.min(2 * mu.real / np.abs(mu) ** 2, initial=np.inf))
