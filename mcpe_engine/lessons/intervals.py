"""The confidence interval of a mean of independent returns."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from mcpe_engine.arrays import Flags, Floats
from mcpe_engine.experiments.series import CONFIDENCE

Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Intervals(NamedTuple):
    mean: Floats
    half_width: Floats
    """NaN until two returns differ, since ± 0 would claim a certainty that equal returns do not give."""

    def covers(self, value: float) -> Flags:
        return np.abs(self.mean - value) <= self.half_width


def running_intervals(returns: Floats) -> Intervals:
    """Mean ± z σ/√N after each return along the last axis, with the sample's own σ."""
    first = returns[..., :1]
    shifted, count = returns - first, np.arange(1, returns.shape[-1] + 1)
    mean = shifted.cumsum(axis=-1) / count
    squares = np.maximum((shifted**2).cumsum(axis=-1) - count * mean**2, 0)
    half_width = Z * np.sqrt(squares / np.maximum(count - 1, 1) / count)
    return Intervals(first + mean, np.where(half_width > 0, half_width, np.nan))
