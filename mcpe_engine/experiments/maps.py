"""A comparison's values by state at one time, on scales that the methods share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mcpe_engine.arrays import Flags, Floats
from mcpe_engine.experiments.curves import after, sampled, snapshot_at
from mcpe_engine.experiments.results import Comparison, MethodResult

_SOLVED = 1e-7  # an error below this share of the largest value is the solver's rounding


@dataclass(frozen=True, eq=False)
class Map:
    title: str
    detail: str
    values: Floats
    scale: Literal["value", "error", "count"]
    limits: tuple[float, float]
    untouched: Flags | None = None
    rms: float | None = None

    @property
    def caption(self) -> str:
        return f"{self.title} ({self.detail})"


def maps_of(comparison: Comparison, layer: str, at: int | None, averaged: bool) -> list[Map]:
    """The exact values, then each method: its first run, or with `averaged` its mean over the runs."""
    results = list(comparison.methods.values())
    lead = (sampled(comparison) or results)[0]
    # The value scale does not move with `at`, so that colours can be compared over time too.
    limits = _limits(lead.exact, *(_estimates(result, averaged)[-1] for result in results))
    aliased = comparison.problem.seen_as is not None and lead.method.unit != "sweep"
    detail = "look-alikes share the value of a first visit" if aliased else "from the model"
    maps = [Map("Exact values", detail, lead.exact[snapshot_at(lead, at)], "value", limits)]

    noise = _SOLVED * max(map(abs, _limits(lead.exact)))
    layers = []
    for result in sampled(comparison) if layer == "visits" else results:
        k = snapshot_at(result, at)
        estimates = _estimates(result, averaged)[k]
        visits = (result.visits if averaged else result.first_run_visits)[k]
        error = estimates - result.exact[k]
        error[np.abs(error) < noise] = 0
        layers.append((result, k, visits, {"value": estimates, "error": error}.get(layer, visits)))
    if layer != "value":
        largest = _limits(np.zeros(1), *(np.abs(values) for *_, values in layers))[1]
        limits = (-largest if layer == "error" else 0, largest)
    scale: Literal["value", "error", "count"] = (
        "count" if layer == "visits" else "error" if layer == "error" else "value"
    )
    for result, k, visits, values in layers:
        method = result.method
        keeps_initial = layer == "value" and method.unit != "sweep" and not method.rule.averages
        untouched = (visits == 0) & ~comparison.problem.terminal if keeps_initial else None
        errors = result.rms if averaged else result.run_rms[0]
        rms = float(errors[np.searchsorted(result.checkpoints, result.snapshots[k])])
        title = (method.with_values(sweeps="converged") if method.unit == "sweep" else method).label
        maps.append(
            Map(title, after(result, k), values, scale, limits, untouched, 0.0 if rms < noise else rms)
        )
    return maps


def _estimates(result: MethodResult, averaged: bool) -> Floats:
    return result.mean if averaged else result.first_run


def _limits(*arrays: Floats) -> tuple[float, float]:
    """The range of the numbers, but for any that have diverged."""
    numbers = np.concatenate([array.ravel() for array in arrays])
    numbers = numbers[np.abs(numbers) < 1e15]
    return (float(numbers.min()), float(numbers.max())) if numbers.size else (0.0, 0.0)
