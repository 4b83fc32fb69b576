"""Mistakes in one list of numbers: an episode's returns, its importance ratios, or some estimates."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np

from mcpe_engine.estimators.importance import unscaled, work_out_weights
from mcpe_engine.estimators.kernel import Episode, Tables, new_tables
from mcpe_engine.estimators.monte_carlo import work_out_returns
from mcpe_engine.numerals import Number, as_fraction

Numbers = list[Any]


def _episode_of(numbers: Sequence[Number]) -> tuple[Episode, Tables]:
    states, column = np.zeros(len(numbers), np.int32), np.array(numbers, dtype=object)
    return Episode(states, column, states, column), new_tables(column[:1], len(numbers))


def returns_of(rewards: Sequence[Number], gamma: Number) -> Numbers:
    """The right G_0, G_1, ..."""
    episode, tables = _episode_of(rewards)
    work_out_returns(episode, tables, gamma, None)
    return list(tables.returns)


def weights_of(ratios: Sequence[Number]) -> Numbers:
    """The right ρ_0, ρ_1, ..., each the product of the ratios from its step on."""
    episode, tables = _episode_of(ratios)
    work_out_weights(episode, tables)
    return list(map(unscaled, tables.weights, tables.scales))


def _plus_later(rewards: Numbers, returns: Numbers, factor: Number) -> Numbers:
    return [reward + factor * later for reward, later in zip(rewards, [*returns[1:], 0], strict=True)]


WRONG_RETURNS: dict[str, Callable[[Numbers, Any], Numbers]] = {
    "discount-ignored": lambda R, gamma: returns_of(R, 1),
    "discount-early": lambda R, gamma: [gamma * G for G in returns_of(R, gamma)],
    "discount-late": lambda R, gamma: _plus_later(R, returns_of(R, gamma), 1),
    "discount-from-start": lambda R, gamma: [gamma**t * G for t, G in enumerate(returns_of(R, gamma))],
    "discount-once": lambda R, gamma: _plus_later(R, returns_of(R, 1), gamma),
    "reward-on-entering": lambda R, gamma: returns_of([*R[1:], 0 * gamma], gamma),
    "previous-reward": lambda R, gamma: returns_of(R, gamma)[:1] + returns_of(R, gamma)[:-1],
    "return-over-past": lambda R, gamma: returns_of(R[::-1], gamma)[::-1],
    "whole-episode-return": lambda R, gamma: returns_of(R, gamma)[:1] * len(R),
    "reward-only": lambda R, gamma: list(R),
}


def upside_down(ratios: Numbers) -> Numbers:
    """b/π. Where π is 0 people write 0 rather than divide by it."""
    return [1 / ratio if ratio else ratio for ratio in ratios]


WRONG_WEIGHTS: dict[str, Callable[[Numbers], Numbers]] = {
    "ratio-upside-down": lambda ratios: weights_of(upside_down(ratios)),
    "ratio-misses-first": lambda ratios: weights_of([*ratios[1:], ratios[0] ** 0]),
    "ratio-whole-episode": lambda ratios: weights_of(ratios)[:1] * len(ratios),
    "ratio-one-step": list,
    "ratios-added": lambda ratios: list(accumulate(ratios[::-1]))[::-1],
    "ratio-ignored": lambda ratios: [ratio**0 for ratio in ratios],
}


def _exact(numbers: Sequence[Number]) -> Numbers:
    return [as_fraction(number) for number in numbers]


def mistaken_returns(rewards: Sequence[Number], gamma: Number) -> dict[str, Numbers]:
    """By mistake: G_0, G_1, ... of one episode."""
    return {key: wrong(_exact(rewards), as_fraction(gamma)) for key, wrong in WRONG_RETURNS.items()}


def mistaken_weights(target: Sequence[Number], behaviour: Sequence[Number]) -> dict[str, Numbers]:
    """By mistake: ρ_0, ρ_1, ... of one episode, from each action's probability under the two policies."""
    ratios = [pi / b for pi, b in zip(_exact(target), _exact(behaviour), strict=True)]
    return {key: wrong(ratios) for key, wrong in WRONG_WEIGHTS.items()}


def right_statistics(estimates: Sequence[Number], truth: Number) -> dict[str, Number]:
    """The bias, variance and MSE of a few estimates, in exact fractions."""
    errors = np.array(_exact(estimates), dtype=object) - as_fraction(truth)
    bias, mse = Fraction(errors.mean()), Fraction((errors * errors).mean())
    return {"bias": bias, "variance": mse - bias**2, "mse": mse}


def mistaken_statistics(estimates: Sequence[Number], truth: Number) -> dict[str, dict[str, Number]]:
    """By mistake: the bias, variance and MSE, with the mistake carried through to the MSE."""
    right, count = right_statistics(estimates, truth), len(estimates)
    bias, variance = right["bias"], right["variance"]

    def with_variance(wrong: Number) -> dict[str, Number]:
        return {"bias": bias, "variance": wrong, "mse": wrong + bias**2}

    return {
        "bias-not-squared": right | {"mse": variance + bias},
        "variance-squared": right | {"mse": variance**2 + bias**2},
        "bias-reversed": right | {"bias": -bias},
        "sample-variance": with_variance(variance * count / max(count - 1, 1)),
        "deviation-for-variance": with_variance(math.sqrt(variance)),
        "variance-about-truth": with_variance(right["mse"]),
    }
