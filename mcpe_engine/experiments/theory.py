"""The exact bias and variance of an estimate, for the methods that have a formula."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.special import gammaln, xlog1py, xlogy

from mcpe_engine.arrays import Floats
from mcpe_engine.chains import can_reach, chain_values, steps_from
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.exact import can_be_trapped, expected_length, return_variance, value_array
from mcpe_engine.experiments.scoring import state_index
from mcpe_engine.problems.model import Problem

_AVERAGES = ("first-visit", "every-visit", "incremental", "batch-mc")


class Theory(NamedTuple):
    """By number of episodes. As in `compare`, a sample average counts once the state has been visited."""

    bias: Floats
    variance: Floats | None
    words: str

    @property
    def mse(self) -> Floats | None:
        return None if self.variance is None else self.bias**2 + self.variance


class _Visits(NamedTuple):
    first: float  # the chance that an episode visits the state
    again: float  # the chance of coming back to it
    paid_between: float  # the mean reward from an episode's first visit to its last, undiscounted


def theory(problem: Problem, method: str | Method, state: str, episodes: ArrayLike) -> Theory | None:
    """None where no formula is known. Episodes must be whole: it does not hold under a horizon."""
    method, s, n = parse_method(method), state_index(problem, state), np.asarray(episodes)
    aliased = np.count_nonzero(problem.observations() == problem.observations()[s]) > 1
    known = method.name in (*_AVERAGES, "constant-alpha", "ordinary-is") and method.unit == "episode"
    if not known or aliased or problem.change is not None or problem.terminal[s]:
        return None
    visits = _visits(problem, s, method.rule.off_policy)
    value, spread = (float(each[s]) for each in return_moments(problem))
    if visits is None or not np.isfinite(spread):
        return None
    if method.rule.off_policy and can_be_trapped(problem)[s]:
        return None
    independent = method.values["visit"] == "first" or visits.again == 0
    if method.name == "constant-alpha":
        alpha, error = method.values["alpha"], float(method.values["initial"]) - value
        fixed = independent and not alpha.power
        return _constant_alpha(float(alpha.scale), error, spread, visits.first, n) if fixed else None
    if independent:
        words = "unbiased, with variance σ² × E[1/N], where N episodes visit the state"
        if method.rule.off_policy:
            spread = weighted_return_variance(problem, s)
            words = (
                words.replace("σ²", "Var[ρG]") if np.isfinite(spread) else "unbiased, with infinite variance"
            )
        return Theory(np.where(n > 0, 0.0, np.nan), spread * _mean_inverse(n, visits.first, 0), words)
    if problem.gamma == 1 and not method.rule.off_policy:
        # Singh and Sutton (1996), "Reinforcement learning with replacing eligibility traces".
        words = (
            "its bias is −R × E[1/(N + 1)], where R is the mean reward between the first visit and the last"
        )
        return Theory(-visits.paid_between * _mean_inverse(n, visits.first, 1), None, words)
    return None


@lru_cache(maxsize=16)
def return_moments(problem: Problem, episodes_done: int = 0) -> tuple[Floats, Floats]:
    """V and the variance σ² of the return, by true state, in the world of the last episode done."""
    world = problem.at_episode(max(episodes_done - 1, 0))
    return value_array(world), return_variance(world)


def _constant_alpha(alpha: float, error: float, spread: float, chance: float, n: np.ndarray) -> Theory:
    # N is binomial, so E[x^N] = (1 − p + px)^n.
    kept, kept_squared = ((1 - chance + chance * (1 - alpha) ** power) ** n for power in (1, 2))
    variance = error**2 * (kept_squared - kept**2) + spread * alpha / (2 - alpha) * (1 - kept_squared)
    words = "its bias is (V₀ − V) × E[(1 − α)ᴺ], and its variance tends to ασ²/(2 − α)"
    return Theory(error * kept, np.maximum(variance, 0), words)


def _mean_inverse(episodes: np.ndarray, chance: float, offset: int) -> Floats:
    """E[1/(N + offset) | N ≥ 1] for binomial N."""
    means = np.full(len(episodes), np.nan)
    for i, n in enumerate(episodes.tolist()):
        if n > 0:
            reach = 8 * np.sqrt(n * chance * (1 - chance)) + 16
            count = np.arange(max(1, int(n * chance - reach)), min(n, int(n * chance + reach)) + 1)
            logs = xlogy(count, chance) + xlog1py(n - count, -chance)
            logs -= gammaln(count + 1) + gammaln(n - count + 1)
            means[i] = np.average(1 / (count + offset), weights=np.exp(logs - logs.max()))
    return means


@lru_cache(maxsize=64)
def _visits(problem: Problem, s: int, off_policy: bool) -> _Visits | None:
    """None if the state is never visited, or if episodes may not end."""
    acting = problem.under_behaviour() if off_policy else problem
    rows, chance, size = acting.transitions, acting.outcome_chances(), len(acting.states)
    leaving = rows.state == s

    def until_it_is_reached(reward: Floats) -> Floats:
        rest = ~leaving
        return chain_values(rows.state[rest], rows.next_state[rest], chance[rest], reward[rest], size, 1)

    reaches = until_it_is_reached((rows.next_state == s).astype(float))
    reaches[s] = 1
    first, again = (
        min(float(acting.start @ reaches), 1),
        float(chance[leaving] @ reaches[rows.next_state[leaving]]),
    )
    if not first > 0 or not again < 1 or np.isinf(expected_length(acting)):
        return None
    paid_on_the_way = rows.reward * reaches[rows.next_state]
    paid_later = until_it_is_reached(paid_on_the_way)[rows.next_state]
    return _Visits(
        first, again, float(chance[leaving] @ (paid_on_the_way + paid_later)[leaving]) / (1 - again)
    )


@lru_cache(maxsize=64)
def weighted_return_variance(problem: Problem, s: int) -> float:
    """Var[ρG] under the behaviour policy, from a state; inf if the sum that gives it diverges.

    E_b[ρ² x] weighs each step by p π²/b. With K those weights, E[ρ²], E[ρ²G] and E[ρ²G²] each solve a
    Bellman equation in K, though its rows may add up to more than 1.
    """
    rows, size, gamma = problem.transitions, len(problem.states), problem.gamma
    b = problem.under_behaviour().policy[rows.state, rows.action]
    ratio = np.divide(problem.policy[rows.state, rows.action], b, out=np.zeros(len(b)), where=b > 0)
    weight = problem.outcome_chances() * ratio
    taken = weight > 0
    kept = (
        taken
        & np.isfinite(steps_from(np.arange(size) == s, rows.state[taken], rows.next_state[taken]))[rows.state]
    )
    state, to, weight, reward = rows.state[kept], rows.next_state[kept], weight[kept], rows.reward[kept]
    paying = np.bincount(state, reward != 0, size) > 0
    if not paying.any():
        return 0.0

    def solve(discount: float, paid: Floats, needed: np.ndarray) -> Floats:
        inner = needed[state]
        steps = sparse.csc_array((discount * weight[inner], (state[inner], to[inner])), shape=(size, size))
        try:
            factors = splu(sparse.eye_array(size, format="csc") - steps)
        except RuntimeError:  # exactly singular
            return np.full(size, np.nan)
        # The series converges just when this solution is positive.
        return factors.solve(paid) if (factors.solve(np.ones(size)) > 0).all() else np.full(size, np.nan)

    def summed(by_row: Floats) -> Floats:
        return np.bincount(state, weight * by_row, size).astype(float)

    # A part of the world in which no reward comes before or after does not count, however wild its ratios.
    before_pay = can_reach(paying, state, to)
    after_pay = np.isfinite(steps_from(np.bincount(to, reward != 0, size) > 0, state, to))
    ratios = solve(1, problem.terminal.astype(float), after_pay)[to]
    first = solve(gamma, summed(reward * ratios), before_pay & after_pay)[to]
    second = solve(gamma**2, summed(reward**2 * ratios + 2 * gamma * reward * first), before_pay)[s]
    return max(float(second - return_moments(problem)[0][s] ** 2), 0) if np.isfinite(second) else np.inf
