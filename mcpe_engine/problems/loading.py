"""From a file, a preset or a spec to a Problem."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mcpe_engine.arguments import require
from mcpe_engine.arrays import Indices
from mcpe_engine.documents import dump_document, load_document, read_text, validated, with_plain_keys
from mcpe_engine.errors import InputError
from mcpe_engine.problems.dynamics import Dynamics
from mcpe_engine.problems.grid import grid_dynamics
from mcpe_engine.problems.model import Change, Problem, checked_gamma
from mcpe_engine.problems.names import state_index, suggestion
from mcpe_engine.problems.policy import policy_table
from mcpe_engine.problems.presets import PRESETS, preset_data
from mcpe_engine.problems.spec import GridSpec, ProblemSpec, RewardChange, TableSpec, World
from mcpe_engine.problems.table import table_dynamics

_LARGEST_CACHED = 6_000  # cells or rows
# Without the bar, YAML joins the rows, and drops as a comment each that starts with a wall.
_GRID_WITHOUT_BAR = re.compile(r"""(?im)^(grid:) *+>?(?=\r?\n(?: ++[^\s\-\["'|].*+\n?)++(?! |- ))""")


def load_problem(source: str | Path | Mapping[str, Any] | ProblemSpec, gamma: float | None = None) -> Problem:
    """A problem from a file, a preset name, `gym:ID` or a mapping. A new `gamma` re-derives `optimal`.

    This reads files and imports what Gymnasium is asked to: for links and uploads use `build_problem`.
    """
    spec = load_spec(source)
    return build_problem(spec if gamma is None else spec.edited(gamma=checked_gamma(gamma)))


def load_spec(source: str | Path | Mapping[str, Any] | ProblemSpec) -> ProblemSpec:
    if isinstance(source, GridSpec | TableSpec):
        return source
    if isinstance(source, Mapping):
        return spec_from_data(dict(source))
    require("A problem", source, str | PathLike, "a file, a preset's name or a mapping")
    if isinstance(source, str) and source in PRESETS:
        return spec_of(source)
    if isinstance(source, str) and source.startswith("gym:"):
        from mcpe_engine.problems.gym import gym_spec

        return gym_spec(source.removeprefix("gym:"))
    if not Path(source).exists():
        raise InputError(f"There is no file or preset called '{source}'. {suggestion(str(source), PRESETS)}")
    return parse_spec(read_text(source))


def parse_spec(text: str) -> ProblemSpec:
    return spec_from_data(load_document(_GRID_WITHOUT_BAR.sub(r"\1 |", text), as_text=True))


def spec_from_data(data: Any) -> ProblemSpec:
    data = with_plain_keys(data) if isinstance(data, dict) else {}
    if ("grid" in data) == ("transitions" in data):
        raise InputError(
            "A problem file needs either 'grid' or 'transitions' (one, not both) at its top level."
        )
    given = {key: value for key, value in data.items() if value is not None or key in ("grid", "gamma")}
    if "grid" in data:
        return validated(GridSpec, given, "the problem file")
    return validated(TableSpec, given, "the problem file")


def dump_spec(spec: ProblemSpec) -> str:
    """The text of a problem file."""
    data = {"format": spec.format, "name": spec.name, "gamma": spec.gamma}
    data |= spec.model_dump(mode="json", exclude_defaults=True)
    for last in ("policy", "behaviour", "aliased", "change"):
        if last in data:
            data[last] = data.pop(last)
    if isinstance(spec, TableSpec):
        data["transitions"] = [row.model_dump() for row in spec.transitions]
    return dump_document({key: value for key, value in data.items() if value != ""})


def spec_of(world: World) -> ProblemSpec:
    return _preset_spec(world) if isinstance(world, str) else world


@cache  # bounded by the presets: any other name raises
def _preset_spec(name: str) -> ProblemSpec:
    return spec_from_data(preset_data(name) | {"name": PRESETS[name].title})


def build_problem(world: World) -> Problem:
    """The problem that a preset name or a spec describes. It may be shared, so do not change its arrays."""
    spec = spec_of(world)
    size = len(spec.grid) if isinstance(spec, GridSpec) else len(spec.transitions)
    return _cached_problem(world) if size <= _LARGEST_CACHED else _build(spec)


@lru_cache(maxsize=64)
def _cached_problem(world: World) -> Problem:
    return _build(spec_of(world))


def dynamics_of(spec: ProblemSpec) -> Dynamics:
    return grid_dynamics(spec) if isinstance(spec, GridSpec) else table_dynamics(spec)


def _build(spec: ProblemSpec) -> Problem:
    dynamics = dynamics_of(spec)

    @cache
    def optimal() -> Indices:
        from mcpe_engine.problems.optimal import optimal_actions

        return optimal_actions(dynamics, spec.gamma)

    behaviour = None
    if spec.behaviour is not None:
        behaviour = policy_table(spec.behaviour, "behaviour policy", spec, dynamics, optimal)
    return Problem(
        **dynamics._asdict(),
        gamma=float(spec.gamma),
        policy=policy_table(spec.policy, "policy", spec, dynamics, optimal),
        behaviour=behaviour,
        seen_as=_seen_as(spec.aliased, dynamics) if spec.aliased else None,
        change=_change(spec.change, dynamics) if spec.change else None,
        name=spec.name,
    )


def _seen_as(groups: tuple[tuple[str, ...], ...], dynamics: Dynamics) -> Indices:
    index = dynamics.numbering()
    seen_as = np.arange(len(index), dtype=np.int32)
    grouped: set[str] = set()
    for group in groups:
        if len(set(group)) < 2:
            raise InputError("A group of aliased states needs at least two different states.")
        states = [state_index(index, name, "A group of aliased states") for name in group]
        for name in group:
            if dynamics.terminal[index[name]]:
                raise InputError(f"'{name}' is terminal, so it cannot be aliased. Take it out of its group.")
            if name in grouped:
                raise InputError(f"'{name}' is in two groups of aliased states. Join them into one.")
        grouped.update(group)
        seen_as[states] = min(states)
    return seen_as


def _change(change: RewardChange, dynamics: Dynamics) -> Change:
    rows, index = dynamics.transitions, dynamics.numbering()
    entering = np.full(len(index), np.nan)
    for name, reward in change.entering.items():
        entering[state_index(index, name, "The change of rewards")] = reward
    given = entering[rows.next_state]
    return Change(change.after, np.where(np.isnan(given), change.scale * rows.reward + change.add, given))
