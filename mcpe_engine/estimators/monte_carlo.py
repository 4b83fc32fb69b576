"""Monte Carlo prediction: learn from complete returns (Sutton & Barto, section 5.1)."""

from typing import Any

from mcpe_engine.compiled import jitable
from mcpe_engine.estimators.kernel import Episode, Settings, Tables, Trace, step_size


@jitable
def work_out_returns(episode: Episode, tables: Tables, gamma: Any, trace: Trace) -> None:
    """G_t = r_t + γ G_{t+1}, from the last step back to the first."""
    S, R, returns, first = episode.S, episode.R, tables.returns, tables.first
    G = 0 * gamma
    for t in range(len(S) - 1, -1, -1):
        later = G
        G = R[t] + gamma * later
        returns[t] = G
        first[S[t]] = t  # going backwards, the earliest visit is written last
        if trace is not None:
            trace("return", t, S[t], r=R[t], later=later, G_t=G)


@jitable
def is_skipped(t: int, s: int, tables: Tables, settings: Settings, trace: Trace) -> bool:
    """First-visit methods use only the earliest visit to a state in each episode."""
    skipped = settings.first_visit and tables.first[s] != t
    if trace is not None:  # noqa: SIM102 (Numba prunes only a bare test for None)
        if skipped:
            trace("skip", t, s, first=tables.first[s])
    return skipped


@jitable
def average_returns(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    V, N, G, returns = tables.V, tables.N, tables.G, tables.returns
    for t in range(len(episode.S)):
        s = episode.S[t]
        if is_skipped(t, s, tables, settings, trace):
            continue
        N[s] += 1
        G[s] += returns[t]
        V[s] = G[s] / N[s]
        if trace is not None:
            trace("average", t, s, G_t=returns[t])


def sample_average(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s) = G(s) / N(s)"""
    work_out_returns(episode, tables, settings.gamma, trace)
    average_returns(episode, tables, settings, trace)


def toward_return(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s) ← V(s) + α (G_t − V(s)). With α = 1/N(s) this is incremental Monte Carlo."""
    V, N, returns = tables.V, tables.N, tables.returns
    work_out_returns(episode, tables, settings.gamma, trace)
    for t in range(len(episode.S)):
        s = episode.S[t]
        if is_skipped(t, s, tables, settings, trace):
            continue
        N[s] += 1
        alpha = step_size(settings, N[s])
        V[s] += alpha * (returns[t] - V[s])
        if trace is not None:
            trace("toward-return", t, s, G_t=returns[t], alpha=alpha)
