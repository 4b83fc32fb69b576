"""Off-policy Monte Carlo by importance sampling (Sutton & Barto, sections 5.5 and 5.9).

A product of thousands of ratios leaves the range of a float, so it is held as x · BIG ** scale.
On short episodes every scale is 0 and the arithmetic is the textbook's.
"""

from typing import Any

from mcpe_engine.compiled import jitable
from mcpe_engine.estimators.kernel import Episode, Settings, Tables, Trace
from mcpe_engine.estimators.monte_carlo import average_returns, is_skipped, work_out_returns

BIG = 2.0**400
SMALL = 1 / BIG


@jitable
def rescaled(x: Any, scale: int) -> tuple[Any, int]:
    """The same number, with x back between 1/BIG and BIG."""
    if abs(x) > BIG:
        return x * SMALL, scale + 1
    if abs(x) < SMALL and x != 0:
        return x * BIG, scale - 1
    return x, scale


@jitable
def unscaled(x: Any, scale: int) -> Any:
    """x · BIG ** scale, as nearly as a float can hold it."""
    if scale == 0:
        return x
    if scale < -4:
        return 0 * x
    for _ in range(min(abs(scale), 6)):
        x *= BIG if scale > 0 else SMALL
    return x


@jitable
def common_scale(x: Any, x_scale: int, y: Any, y_scale: int) -> int:
    """The scale at which to add two numbers."""
    return y_scale if x == 0 else x_scale if y == 0 else max(x_scale, y_scale)


@jitable
def work_out_weights(episode: Episode, tables: Tables) -> None:
    """ρ_{t:T} is the product of the ratios from step t on, that of step t included."""
    rho, scale = 1 + 0 * episode.ratio[0], 0
    for t in range(len(episode.S) - 1, -1, -1):
        rho, scale = rescaled(rho * episode.ratio[t], scale)
        tables.weights[t], tables.scales[t] = rho, scale


def ordinary_is(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s) = Σ ρ G_t / N(s)"""
    V, N, G = tables.V, tables.N, tables.G
    returns, rho, scales = tables.returns, tables.weights, tables.scales
    work_out_returns(episode, tables, settings.gamma, trace)
    work_out_weights(episode, tables)
    for t in range(len(episode.S)):
        s = episode.S[t]
        if is_skipped(t, s, tables, settings, trace):
            continue
        N[s] += 1
        G[s] += unscaled(rho[t] * returns[t], scales[t])
        V[s] = G[s] / N[s]
        if trace is not None:
            trace("ordinary", t, s, G_t=returns[t], ratios=episode.ratio[t:], rho=unscaled(rho[t], scales[t]))


@jitable
def in_common_units(t: int, s: int, tables: Tables) -> Any:
    """Bring the sums of s and the weight of step t to one scale, and return that weight."""
    held, rho, rho_scale = tables.scale[s], tables.weights[t], tables.scales[t]
    tables.scale[s] = scale = common_scale(tables.W[s], held, rho, rho_scale)
    tables.G[s], tables.W[s] = unscaled(tables.G[s], held - scale), unscaled(tables.W[s], held - scale)
    return unscaled(rho, rho_scale - scale)


def weighted_is(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """V(s) = Σ ρ G_t / Σ ρ, once any weight is positive."""
    V, N, G, W = tables.V, tables.N, tables.G, tables.W
    returns, rho, scales = tables.returns, tables.weights, tables.scales
    work_out_returns(episode, tables, settings.gamma, trace)
    work_out_weights(episode, tables)
    for t in range(len(episode.S)):
        s = episode.S[t]
        if is_skipped(t, s, tables, settings, trace):
            continue
        N[s] += 1
        if rho[t] > 0:
            weight = rho[t] if scales[t] == tables.scale[s] else in_common_units(t, s, tables)
            G[s] += weight * returns[t]
            W[s] += weight
            V[s] = G[s] / W[s]
        if trace is not None:
            kind = "weighted" if rho[t] > 0 else "weightless"
            trace(kind, t, s, G_t=returns[t], ratios=episode.ratio[t:], rho=unscaled(rho[t], scales[t]))


def per_decision_is(episode: Episode, tables: Tables, settings: Settings, trace: Trace) -> None:
    """Each reward is weighted only by the ratios that led to it: G_t = ρ_t (r_t + γ G_{t+1})."""
    S, R, ratio, returns, gamma = episode.S, episode.R, episode.ratio, tables.returns, settings.gamma
    held, scale = 0 * gamma, 0
    for t in range(len(S) - 1, -1, -1):
        r = R[t]
        if scale != 0:
            common = common_scale(held, scale, r, 0)
            r, held, scale = unscaled(r, -common), unscaled(held, scale - common), common
        held, scale = rescaled(ratio[t] * (r + gamma * held), scale)
        returns[t] = unscaled(held, scale)
        tables.first[S[t]] = t
        if trace is not None:
            later = returns[t + 1] if t + 1 < len(S) else 0
            trace("weighted-return", t, S[t], r=R[t], ratio=ratio[t], later=later, G_t=returns[t])
    average_returns(episode, tables, settings, trace)
