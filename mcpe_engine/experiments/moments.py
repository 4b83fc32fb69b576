"""Means, variances and their standard errors over runs, gathered a block of runs at a time."""

from dataclasses import dataclass
from math import comb

import numpy as np

from mcpe_engine.arrays import Flags, Floats


@dataclass(frozen=True)
class Moments:
    """`sums[k]` is Σ (x − origin) ** k. The origin is near the mean, so that little cancels."""

    origin: Floats
    sums: tuple[Floats, ...]

    @classmethod
    def of(cls, samples: Floats, order: int, present: Flags | None = None) -> "Moments":
        """Over the first axis, counting only the samples that are `present`."""
        if present is None:
            count = np.full(samples.shape[1:], float(len(samples)))
            origin = samples.mean(axis=0)
            deviation = samples - origin
        else:
            count = present.sum(axis=0, dtype=float)
            origin = (samples * present).sum(axis=0) / np.maximum(count, 1)
            deviation = (samples - origin) * present
        sums, power = [count, deviation.sum(axis=0)], deviation
        for _ in range(order - 1):
            power = power * deviation
            sums.append(power.sum(axis=0))
        return cls(origin, tuple(sums))

    def about(self, origin: Floats, k: int) -> Floats:
        """Σ (x − origin) ** k, by the binomial theorem in Horner's form."""
        shift, total = self.origin - origin, self.sums[0]
        for j in range(1, k + 1):
            total = total * shift + comb(k, j) * self.sums[j]
        return total

    def __add__(self, other: "Moments") -> "Moments":
        origin = np.where(self.count > 0, self.origin, other.origin)
        return Moments(origin, tuple(mine + other.about(origin, k) for k, mine in enumerate(self.sums)))

    @property
    def count(self) -> Floats:
        return self.sums[0]

    @property
    def mean(self) -> Floats:
        return self.origin + self.sums[1] / self.count

    def mean_square(self, centre: Floats) -> tuple[Floats, Floats]:
        """The mean of (x − centre)², and its standard error."""
        second, fourth = (self.about(centre, k) / self.count for k in (2, 4))
        return np.maximum(second, 0), self._standard_error(fourth - second**2)

    @property
    def mean_se(self) -> Floats:
        return self._standard_error(self.about(self.mean, 2) / self.count)

    def _standard_error(self, variance: Floats) -> Floats:
        return np.where(self.count > 1, np.sqrt(np.maximum(variance, 0) / (self.count - 1)), np.nan)
