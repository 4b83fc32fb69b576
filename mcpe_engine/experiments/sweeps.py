"""Parameter sweeps: error against α, with a line for each n or λ. All settings share their episodes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mcpe_engine.errors import InputError
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.experiments.moments import Moments
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.series import Series, with_interval
from mcpe_engine.numerals import parse_number

MOST_LINES = 12
MOST_ALPHAS = 25
USUAL_ALPHAS = "0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1"
USUAL_VALUES = {"n": "1, 2, 4, 8, 16", "lambda": "0, 0.4, 0.8, 0.9, 1"}
SYMBOLS = {"n": "n", "lambda": "λ"}
SWEEPABLE = tuple(
    name for name in CATALOGUE if "alpha" in {p.name for p in parse_method(name).used_parameters}
)


@dataclass(frozen=True, eq=False)
class Sweep:
    alphas: tuple[float, ...]
    lines: dict[str, tuple[str, ...]]  # by label: the method at each α

    @property
    def methods(self) -> tuple[str, ...]:
        """What to hand to `compare`."""
        return tuple(method for line in self.lines.values() for method in line)

    def series(self, comparison: Comparison, score: str = "average") -> list[Series]:
        """RMS error against α: each run's "average" over its episodes, or its "final" one."""
        series = []
        for label, methods in self.lines.items():
            if methods[0] in comparison.methods:
                by_run = [getattr(comparison.methods[method], f"{score}_rms") for method in methods]
                with np.errstate(all="ignore"):
                    errors = Moments.of(np.stack(by_run, axis=1), 2)
                    mean, se = np.nan_to_num(errors.mean, nan=np.inf, posinf=np.inf), errors.mean_se
                series.append(with_interval(label, self.alphas, mean, se, comparison.runs, methods[0]))
        return series


def swept_parameter(method: Method) -> str | None:
    """The parameter that gets a line for each of its values."""
    return next((name for name in USUAL_VALUES if name in method.parameters), None)


@lru_cache(maxsize=32)
def plan_sweep(method: str, values: str = "", alphas: str = "") -> Sweep:
    """`values` (of n or λ) and `alphas` are lists as typed, such as "1, 2, 4". Empty means the usual ones."""
    base = parse_method(method)
    if base.name not in SWEEPABLE:
        raise InputError(
            f"{base.entry.title} has no step size to sweep. Choose one of {', '.join(SWEEPABLE)}."
        )
    steps = _listed(alphas, USUAL_ALPHAS, MOST_ALPHAS, "step sizes")
    variants = {base.entry.title: base}
    if by := swept_parameter(base):
        listed = _listed(values, USUAL_VALUES[by], MOST_LINES, f"values of {SYMBOLS[by]}").values()
        variants = {f"{SYMBOLS[by]} = {text}": base.with_values(**{by: text}) for text in listed}
    lines = {
        label: tuple(variant.with_values(alpha=text).text for text in steps.values())
        for label, variant in variants.items()
    }
    return Sweep(tuple(steps), lines)


def _listed(text: str, usual: str, most: int, what: str) -> dict[float, str]:
    """The numbers in order, each once, with the way it was typed."""
    items = re.findall(r"[^,;\s]+", text) or usual.split(", ")
    if len(items) > most:
        raise InputError(f"A sweep takes at most {most} {what}, not {len(items)}.")
    return dict(sorted((float(parse_number(item)), item) for item in items))


def shared_alpha(methods: Iterable[str]) -> float | None:
    """The step size of the methods that take a constant one, if they agree on it."""
    alphas = {_constant_alpha(parse_method(method)) for method in methods} - {None}
    return alphas.pop() if len(alphas) == 1 else None


def with_alpha(methods: Iterable[str], alpha: float) -> tuple[str, ...]:
    """The same methods, with every constant step size set to `alpha`."""
    return tuple(
        method.text if _constant_alpha(method) is None else method.with_values(alpha=f"{alpha:g}").text
        for method in map(parse_method, methods)
    )


def _constant_alpha(method: Method) -> float | None:
    takes_one = any(parameter.name == "alpha" for parameter in method.used_parameters)
    return float(method.values["alpha"].scale) if takes_one and not method.values["alpha"].power else None
