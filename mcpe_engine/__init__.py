"""Policy evaluation on tabular problems: exact values, Monte Carlo, TD and dynamic programming."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mcpe_engine.errors import InputError

if TYPE_CHECKING:
    from mcpe_engine.checking import check_estimator
    from mcpe_engine.episodes.reading import parse_episodes, read_episodes
    from mcpe_engine.episodes.sampler import sample_episodes
    from mcpe_engine.estimation import estimate
    from mcpe_engine.exact import exact_values
    from mcpe_engine.experiments.comparison import compare
    from mcpe_engine.problems.loading import load_problem

__all__ = [
    "InputError",
    "check_estimator",
    "compare",
    "estimate",
    "exact_values",
    "load_problem",
    "parse_episodes",
    "read_episodes",
    "sample_episodes",
]

# Imported on first use, so that `mcpe --help` does not wait for NumPy and SciPy.
_MODULES = {
    "check_estimator": "checking",
    "compare": "experiments.comparison",
    "estimate": "estimation",
    "exact_values": "exact",
    "load_problem": "problems.loading",
    "parse_episodes": "episodes.reading",
    "read_episodes": "episodes.reading",
    "sample_episodes": "episodes.sampler",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
