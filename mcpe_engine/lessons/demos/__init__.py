"""Every demonstration, by the name that a lesson's heading gives it."""

from mcpe_engine.lessons.demos import (
    batch,
    bias_variance,
    dp,
    monte_carlo,
    off_policy,
    returns,
    side_by_side,
    step_sizes,
    td,
)
from mcpe_engine.lessons.demos.kit import DEMONSTRATIONS

__all__ = [
    "DEMONSTRATIONS",
    "batch",
    "bias_variance",
    "dp",
    "monte_carlo",
    "off_policy",
    "returns",
    "side_by_side",
    "step_sizes",
    "td",
]
