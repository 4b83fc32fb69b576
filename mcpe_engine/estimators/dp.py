"""Iterative policy evaluation (Sutton & Barto, section 4.1)."""

from typing import NamedTuple

from mcpe_engine.arrays import Array
from mcpe_engine.estimators.kernel import Settings, Tables, Trace


class Chain(NamedTuple):
    """A model under its policy. The outcomes of state s are the rows offsets[s] to offsets[s + 1]."""

    offsets: Array
    chance: Array  # π(a|s) p(s′, r | s, a)
    R: Array
    S_next: Array


def sweep(chain: Chain, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s) ← Σ π(a|s) p(s′, r | s, a) (r + γ V(s′)), for each state in order."""
    offsets, chance, R, S_next = chain
    V, gamma = tables.V, settings.gamma
    V_read = V if settings.in_place else V.copy()
    for s in range(len(V)):
        start, stop = offsets[s], offsets[s + 1]
        if start == stop:  # a terminal state
            continue
        read = V_read[S_next[start:stop]] if trace is not None else None
        expected = 0 * gamma
        for k in range(start, stop):
            expected += chance[k] * (R[k] + gamma * V_read[S_next[k]])
        V[s] = expected
        if trace is not None:
            rows = slice(start, stop)
            trace("backup", s, s, chances=chance[rows], rewards=R[rows], successors=S_next[rows], values=read)
