"""Mistakes inside an episode. Each hands the real kernel something slightly wrong.

A Monte Carlo slip picks its own visits, returns and weights, and then feeds each to the kernel as an episode
of one step with γ = 0, for which the return is the reward and the weight is the ratio.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcpe_engine.estimators.kernel import Episode, Kernel, Settings, Tables
from mcpe_engine.mistakes.sequences import Numbers, returns_of, upside_down, weights_of
from mcpe_engine.mistakes.task import Slip, slipping


def counted_visits(states: Numbers, settings: Settings) -> Iterable[int]:
    steps = range(len(states))
    return sorted({states[t]: t for t in reversed(steps)}.values()) if settings.first_visit else steps


def last_visits(states: Numbers, settings: Settings) -> Iterable[int]:
    return sorted({s: t for t, s in enumerate(states)}.values())


def _toward(kernel: Kernel, tables: Tables, settings: Settings, state: int, target: Any, ratio: Any) -> None:
    """The kernel's own update of one state toward a given target."""
    states = np.array([state])
    step = Episode(states, np.array([target], tables.V.dtype), states, np.array([ratio], tables.V.dtype))
    kernel(step, tables, settings._replace(gamma=0 * settings.gamma), None)


@dataclass(frozen=True)
class MonteCarlo:
    """`target` is given the return, and the state's estimate now and before the episode."""

    returns: Callable[[Numbers, Any], Numbers] = returns_of
    weights: Callable[[Numbers], Numbers] = weights_of
    visits: Callable[[Numbers, Settings], Iterable[int]] = counted_visits
    target: Callable[[Any, Any, Any], Any] = lambda G, now, before: G
    drop_weightless: bool = False

    def __call__(self, kernel: Kernel, episode: Episode, tables: Tables, settings: Settings) -> None:
        states, before = episode.S.tolist(), tables.V.copy()
        G = self.returns(episode.R.tolist(), settings.gamma)
        on_policy = np.shares_memory(episode.ratio, episode.R)  # then the learner passes no real ratios
        rho = [1] * len(states) if on_policy else self.weights(episode.ratio.tolist())
        for t in self.visits(states, settings):
            if rho[t] or not self.drop_weightless:
                s = states[t]
                _toward(kernel, tables, settings, s, self.target(G[t], tables.V[s], before[s]), rho[t])


@dataclass(frozen=True)
class Around:
    """A slip that passes the episode on whole, so that another can be made inside it."""

    slip: Slip

    def __call__(self, kernel: Kernel, episode: Episode, tables: Tables, settings: Settings) -> None:
        self.slip(kernel, episode, tables, settings)


def both(one: Slip, other: Slip) -> Slip | None:
    """Two slips made at once. None if each does the same part of the work in its own way."""
    if isinstance(one, MonteCarlo) and isinstance(other, MonteCarlo):
        ones, others = _departures(one), _departures(other)
        return None if ones.keys() & others.keys() else MonteCarlo(**ones, **others)
    outer, inner = (one, other) if isinstance(one, Around) else (other, one)
    if not isinstance(outer, Around):
        return None
    return lambda kernel, *given: outer(slipping(kernel, inner), *given)


def _departures(slip: MonteCarlo) -> dict[str, Any]:
    return {part: way for part, way in vars(slip).items() if way != getattr(MonteCarlo, part)}


def one_step(target: Callable[[Any, int, int, Any, Any, Any], Any]) -> Slip:
    """`target` is given r, s, s′, γ, and the estimates now and before the episode."""

    def slip(kernel: Kernel, episode: Episode, tables: Tables, settings: Settings) -> None:
        before = tables.V.copy()
        for s, r, s_next, ratio in zip(*episode, strict=True):
            _toward(
                kernel, tables, settings, s, target(r, s, s_next, settings.gamma, tables.V, before), ratio
            )

    return slip


def on_steps(change: Callable[[Episode, Settings], Episode]) -> Slip:
    return Around(lambda kernel, e, tables, settings: kernel(change(e, settings), tables, settings, None))


def on_settings(change: Callable[[Settings], Settings]) -> Slip:
    return Around(lambda kernel, e, tables, settings: kernel(e, tables, change(settings), None))


def ratio_on_target(kernel: Kernel, episode: Episode, tables: Tables, settings: Settings) -> None:
    for s, r, s_next, ratio in zip(*episode, strict=True):
        _toward(kernel, tables, settings, s, ratio * (r + settings.gamma * tables.V[s_next]), 1)


def mean_of_means(kernel: Kernel, episode: Episode, tables: Tables, settings: Settings) -> None:
    returns = np.array(returns_of(episode.R.tolist(), settings.gamma), tables.V.dtype)
    for s in np.unique(episode.S):
        _toward(kernel, tables, settings, s, returns[s == episode.S].mean(), 1)


def valued_terminals(terminal: Any, value: Any) -> Slip:
    def slip(kernel: Kernel, episode: Episode, tables: Tables, settings: Settings) -> None:
        tables.V[terminal] = value
        kernel(episode, tables, settings, None)
        tables.V[terminal] = 0 * value

    return Around(slip)


def ending_as_loop(terminal: Any) -> Slip:
    return on_steps(lambda e, _: e._replace(S_next=np.where(terminal[e.S_next], e.S, e.S_next)))


# By key, for the methods that bootstrap. An added V(s) undoes the kernel's subtraction of it.
TD_SLIPS: dict[str, Slip] = {
    "discount-early": on_steps(lambda e, settings: e._replace(R=e.R * settings.gamma)),
    "previous-reward": on_steps(lambda e, _: e._replace(R=np.concatenate([e.R[:1] * 0, e.R[:-1]]))),
    "stale-value": one_step(lambda r, s, s_next, gamma, V, old: r + gamma * old[s_next]),
    "updates-at-end": one_step(lambda r, s, s_next, gamma, V, old: r + gamma * old[s_next] - old[s] + V[s]),
    "old-value-kept": one_step(lambda r, s, s_next, gamma, V, old: r + gamma * V[s_next] + V[s]),
    "backwards": on_steps(lambda e, _: Episode(*(column[::-1] for column in e))),
    "ratio-on-target": ratio_on_target,
}

MONTE_CARLO_SLIPS: dict[str, Slip] = {
    "last-visit": MonteCarlo(visits=last_visits),
    "mean-of-means": mean_of_means,
    "start-only": MonteCarlo(visits=lambda states, settings: [0]),
    "backwards": MonteCarlo(visits=lambda states, settings: list(counted_visits(states, settings))[::-1]),
    "updates-at-end": MonteCarlo(target=lambda G, now, before: G - before + now),
    "old-value-kept": MonteCarlo(target=lambda G, now, before: G + now),
    "zero-weight-dropped": MonteCarlo(drop_weightless=True),
}

# By key, for any method that has them.
SHARED_SLIPS: dict[str, Slip] = {
    "error-reversed": on_settings(lambda settings: settings._replace(alpha=-settings.alpha)),
    "trace-without-gamma": on_settings(lambda s: s._replace(lam=s.lam / s.gamma) if s.gamma else s),
    "ratio-upside-down": on_steps(lambda e, _: e._replace(ratio=np.array(upside_down(e.ratio.tolist())))),
    "ratio-ignored": on_steps(lambda e, _: e._replace(ratio=e.ratio**0)),
}
