"""The same world with one thing altered. Each result is checked, so it is sure to build."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mcpe_engine.problems.loading import build_problem, spec_of
from mcpe_engine.problems.spec import ProblemSpec, World


def varied(world: World, **fields: Any) -> ProblemSpec:
    """`world` with fields of its file replaced, as in `varied("cliff", gamma=0.9, behaviour="uniform")`."""
    spec = spec_of(world).edited(**fields)
    build_problem(spec)
    return spec


def with_aliased(world: World, groups: Iterable[Sequence[str]]) -> ProblemSpec:
    """The states in each group look the same to a learner. No groups: every state is told apart."""
    return varied(world, aliased=[list(group) for group in groups])


def with_change(
    world: World, after: int, *, scale: float = 1, add: float = 0, entering: Mapping[str, float] | None = None
) -> ProblemSpec:
    """After `after` episodes each reward r becomes scale × r + add, or what `entering` gives for s'."""
    return varied(
        world, change={"after": after, "scale": scale, "add": add, "entering": dict(entering or {})}
    )
