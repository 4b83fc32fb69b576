"""What every update rule works on.

A kernel is a plain function `kernel(episode, tables, settings, trace)`. The same function runs compiled
(`trace` is None), uncompiled with a recorder for stepping, and on object arrays of exact fractions.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mcpe_engine.arrays import Array
from mcpe_engine.compiled import jitable

Trace: TypeAlias = Callable[..., None] | None  # trace(kind, t, state, **numbers), after the update


class Episode(NamedTuple):
    """Step t leaves S[t], is paid R[t] and arrives in S_next[t]; ratio[t] is π(a|s)/b(a|s)."""

    S: Array
    R: Array
    S_next: Array
    ratio: Array


class Tables(NamedTuple):
    V: Array
    N: Array
    G: Array  # sum of returns
    W: Array  # sum of weights, or a method's own number for each state
    z: Array  # eligibility traces
    scale: Array  # G and W are held in units of BIG ** scale (see importance.py)
    first: Array  # the step at which this episode first visits each state
    returns: Array  # by step of this episode, as are the next two
    weights: Array
    scales: Array


class Settings(NamedTuple):
    gamma: Any
    alpha: Any  # the step size is alpha / (N(s) + alpha_delay) ** alpha_power
    alpha_delay: Any
    alpha_power: Any
    lam: Any
    n: int
    first_visit: bool
    replacing: bool
    in_place: bool


Kernel: TypeAlias = Callable[[Any, Tables, Settings, Trace], Any]


def new_tables(initial: Array, longest_episode: int) -> Tables:
    """Tables that start from `initial`, in its number type. A stack of rows gives a stack of tables."""
    whole = object if initial.dtype == object else np.int64
    return Tables(
        V=initial.copy(),
        N=np.zeros(initial.shape, whole),
        G=initial * 0,
        W=initial * 0,
        z=initial * 0,
        scale=np.zeros(initial.shape, np.int64),
        first=np.zeros(initial.shape, np.int64),
        returns=np.empty(longest_episode, initial.dtype),
        weights=np.empty(longest_episode, initial.dtype),
        scales=np.empty(longest_episode, np.int64),
    )


@jitable
def step_size(settings: Settings, visits: int) -> Any:
    if settings.alpha_power == 0:
        return settings.alpha
    if settings.alpha_power == 1:
        return settings.alpha / (visits + settings.alpha_delay)
    return settings.alpha / (visits + settings.alpha_delay) ** settings.alpha_power
