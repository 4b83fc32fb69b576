"""The same world with one thing altered. Each result is checked, so it is sure to build."""

from typing import Any

from mcpe_engine.problems.loading import build_problem, spec_of
from mcpe_engine.problems.spec import ProblemSpec, World


def varied(world: World, **fields: Any) -> ProblemSpec:
    """`world` with fields of its file replaced, as in `varied("cliff", gamma=0.9, behaviour="uniform")`."""
    spec = spec_of(world).edited(**fields)
    build_problem(spec)
    return spec
