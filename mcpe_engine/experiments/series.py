"""The numbers behind a chart, with their intervals worked out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mcpe_engine.arrays import Floats

CONFIDENCE = 0.95
_MOST_BINS = 60


@dataclass(frozen=True, eq=False)
class Series:
    """A line, or a set of bars. `method` gives its colour; NaN leaves a gap."""

    label: str
    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    method: str = ""
    role: Literal["main", "run", "exact"] = "main"  # a run is drawn thin, and what is exact is dotted
    run: int | None = None
    se: ArrayLike | None = None


def with_interval(
    label: str, x: ArrayLike, mean: ArrayLike, se: ArrayLike, runs: ArrayLike, method: str = ""
) -> Series:
    """A mean over `runs` runs with Student's 95% interval. One run has none."""
    from scipy.special import stdtrit

    with np.errstate(invalid="ignore"):
        half = stdtrit(np.asarray(runs, float) - 1, (1 + CONFIDENCE) / 2) * np.asarray(se)
        return Series(label, x, mean, np.subtract(mean, half), np.add(mean, half), method, se=se)


def table_of(series: Sequence[Series], x_title: str, y_title: str) -> list[list[Any]]:
    """A header, and a row for each point. Columns that no series has are left out."""
    extras = {"se": "Standard error", "low": "95% interval from", "high": "95% interval to"}
    extras = {
        name: title for name, title in extras.items() if any(getattr(s, name) is not None for s in series)
    }
    rows: list[list[Any]] = [["Series", x_title, y_title, *extras.values()]]
    for each in series:
        parts = [each.x, each.y, *(getattr(each, name) for name in extras)]
        size = np.size(each.x)
        columns = [[None] * size if part is None else np.asarray(part).tolist() for part in parts]
        rows += [[each.label, *point] for point in zip(*columns, strict=True)]
    return rows


@dataclass(frozen=True, eq=False)
class Histogram:
    label: str
    edges: Floats
    shares: Floats  # of the runs that have an estimate
    outside: float  # the share that is beyond the edges, or has diverged
    method: str = ""


def bin_edges(*samples: Floats, including: float = np.nan) -> Floats:
    """Equal bins for several samples. The most extreme runs are left out: one could flatten the rest."""
    finite = [sample[np.abs(sample) < 1e100] for sample in samples]
    finite = [sample for sample in finite if sample.size] or [np.zeros(1)]
    ends = [np.quantile(sample, [0.004, 0.996], method="nearest") for sample in finite]
    low, high = np.nanmin([*np.ravel(ends), including]), np.nanmax([*np.ravel(ends), including])
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-200):
        half = max(abs(low) / 10, 0.5)
        return np.linspace(low - half, high + half, 22)
    count = int(np.clip(1.5 * np.sqrt(max(map(np.size, finite))), 8, _MOST_BINS))
    width = (high - low) / count
    # Estimates on a lattice, such as k/N, would make a false comb unless each bin held as many of its points.
    for sample in finite:
        gaps = np.diff(np.unique(np.round((sample - low) / width, 7)))
        if (
            len(gaps) > 2
            and gaps.min() > 0.05
            and np.allclose(gaps / gaps.min(), np.rint(gaps / gaps.min()), atol=1e-3)
        ):
            step = gaps.min() * width
            width = step * max(1, round(width / step))
            first = sample.min() - step / 2
            first -= width * np.ceil((first - low) / width)
            return first + width * np.arange(int((high - first) / width) + 2)
    return low + width * (np.arange(count + 2) - 0.5)


def histogram(label: str, sample: Floats, edges: Floats, method: str = "") -> Histogram:
    """NaN, a run with no estimate, is not counted."""
    present = sample[~np.isnan(sample)]
    counts = np.histogram(present, edges)[0]
    total = max(len(present), 1)
    return Histogram(label, edges, counts / total, (len(present) - counts.sum()) / total, method)


def normal_shares(label: str, mean: float, variance: float, edges: Floats) -> Series:
    """The share of runs that a normal distribution would put in each bin."""
    from scipy.special import ndtr

    shares = np.diff(ndtr((edges - mean) / np.sqrt(variance)))
    return Series(label, (edges[1:] + edges[:-1]) / 2, shares, role="exact")
