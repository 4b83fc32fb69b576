"""Exact theory for the loop: one state that pays 1 a step, and stays with a set chance."""

import math

import numpy as np

from mcpe_engine.arrays import Floats


def loop_stays(stay: float, episodes: int) -> Floats:
    """The chance of 0, 1, 2, ... stays in all of these episodes (negative binomial), far into the tail."""
    mean, spread = episodes * stay / (1 - stay), math.sqrt(episodes * stay) / (1 - stay)
    k = np.arange(1, int(mean + 40 * spread + 40))
    logs = np.r_[0, np.cumsum(np.log(stay * (k + episodes - 1) / k))]
    return np.exp(logs + episodes * math.log(1 - stay))


def loop_mean_if_short(stay: float, steps: int) -> float:
    """The mean return of the episodes that end within so many steps."""
    chances = loop_stays(stay, 1)[:steps]
    return float(np.average(np.arange(1, len(chances) + 1), weights=chances))


def loop_every_visit(stay: float, episodes: int) -> tuple[float, float]:
    """Every-visit MC's bias and variance on the loop at γ = 1 (the setting of Singh & Sutton, 1996).

    With K_i stays in episode i and K in all, the estimate is (Q + 2K + n) / (K + n), where Q = Σ C(K_i, 2).
    Given K, every way to share it out is equally likely, so E[Π C(K_i, r_i)] depends only on r = Σ r_i.
    """
    n, chance = episodes, loop_stays(stay, episodes)
    K = np.arange(len(chance), dtype=float)
    m2, m3, m4 = (np.prod([(K - j) / (n + j) for j in range(r)], axis=0) for r in (2, 3, 4))
    Q, Q_squared = n * m2, n * (m2 + 6 * m3 + 6 * m4) + n * (n - 1) * m4
    given = (Q + 2 * K + n) / (K + n)
    mean = float(chance @ given)
    return mean - 1 / (1 - stay), float(chance @ ((Q_squared - Q**2) / (K + n) ** 2 + (given - mean) ** 2))
