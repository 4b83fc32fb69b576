"""Temporal-difference prediction (Sutton & Barto, sections 6.1, 7.1 and 12.2).

V of a terminal state is 0 and is never updated, so an ending needs no special case, and an episode that
was cut off bootstraps from its last state.
"""

from typing import Any

from mcpe_engine.arrays import Array
from mcpe_engine.compiled import jitable
from mcpe_engine.estimators.kernel import Episode, Settings, Tables, Trace, step_size


def td0(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s) ← V(s) + α (r + γ V(s′) − V(s))"""
    S, R, S_next = episode.S, episode.R, episode.S_next
    V, N, gamma = tables.V, tables.N, settings.gamma
    for t in range(len(S)):
        s, s_next = S[t], S_next[t]
        N[s] += 1
        alpha = step_size(settings, N[s])
        target = R[t] + gamma * V[s_next]
        delta = target - V[s]
        V[s] += alpha * delta
        if trace is not None:
            trace("td", t, s, r=R[t], next=s_next, target=target, delta=delta, alpha=alpha)


def n_step_td(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s_t) moves toward r_t + ... + γ^(n−1) r_{t+n−1} + γ^n V(s_{t+n}), once those n steps are taken."""
    S, R, S_next = episode.S, episode.R, episode.S_next
    V, N, gamma = tables.V, tables.N, settings.gamma
    for t in range(len(S)):
        s = S[t]
        end = min(t + settings.n, len(S))
        target, discount = 0 * gamma, 1 + 0 * gamma
        for r in R[t:end]:
            target += discount * r
            discount *= gamma
        target += discount * V[S_next[end - 1]]
        N[s] += 1
        alpha = step_size(settings, N[s])
        V[s] += alpha * (target - V[s])
        if trace is not None:
            kind = "n-step" if end == t + settings.n else "n-step-late"
            trace(kind, t, s, now=end - 1, rewards=R[t:end], next=S_next[end - 1], target=target, alpha=alpha)


@jitable
def with_a_trace(s: int, z: Array, listed: Array, count: int, trace: Trace) -> Any:
    """State s, and those of the `count` listed whose trace has not faded to below rounding.

    A step then costs no more in a large world than in a small one. An exact fraction never fades away.
    """
    if trace is not None:  # uncompiled, all the states at once are quicker
        z[1 + z == 1] *= 0
        return [slice(None)]
    kept = 0
    for x in listed[:count]:
        if 1 + z[x] == 1:
            z[x] *= 0
        elif x != s:
            listed[kept] = x
            kept += 1
    listed[kept] = s
    return listed[: kept + 1]


def td_lambda(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """Every state takes a share z(s) of each TD error: V ← V + α δ z."""
    S, R, S_next = episode.S, episode.R, episode.S_next
    V, N, z, alpha, gamma = tables.V, tables.N, tables.z, tables.W, settings.gamma
    z[:] = 0 * gamma
    count = 0
    for t in range(len(S)):
        s, s_next = S[t], S_next[t]
        N[s] += 1
        alpha[s] = step_size(settings, N[s])
        delta = R[t] + gamma * V[s_next] - V[s]
        traced = with_a_trace(s, z, tables.scales, count, trace)
        count = len(traced)
        for x in traced:
            z[x] *= gamma * settings.lam
        faded = z[s]
        z[s] = 1 if settings.replacing else faded + 1
        for x in traced:
            V[x] += alpha[x] * delta * z[x]
        if trace is not None:
            trace("td-lambda", t, s, r=R[t], next=s_next, delta=delta, faded=faded, alpha=alpha[s])


def off_policy_td0(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s) ← V(s) + α ρ (r + γ V(s′) − V(s)): the ratio weights the whole TD error."""
    S, R, S_next, rho = episode.S, episode.R, episode.S_next, episode.ratio
    V, N, gamma = tables.V, tables.N, settings.gamma
    for t in range(len(S)):
        s, s_next = S[t], S_next[t]
        N[s] += 1
        alpha = step_size(settings, N[s])
        delta = R[t] + gamma * V[s_next] - V[s]
        V[s] += alpha * rho[t] * delta
        if trace is not None:
            trace("off-policy-td", t, s, r=R[t], next=s_next, delta=delta, ratio=rho[t], alpha=alpha)
