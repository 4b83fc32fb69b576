"""Edits to a world, as the Build page makes them. Each gives a new spec that is sure to build."""

import string
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any, Literal, TypeAlias, cast

from pydantic import BaseModel, ConfigDict, Field

from mcpe_engine.documents import validated
from mcpe_engine.problems.dynamics import Dynamics
from mcpe_engine.problems.grid import cell_name, legend
from mcpe_engine.problems.loading import build_problem, dynamics_of, spec_of
from mcpe_engine.problems.policy import ARROWS, is_by_state
from mcpe_engine.problems.spec import (
    FLOOR,
    START,
    WALL,
    Cell,
    Choice,
    Direction,
    GridSpec,
    PolicySpec,
    ProblemSpec,
    Reward,
    TableSpec,
    World,
)
from mcpe_engine.problems.variations import varied

Whose: TypeAlias = Literal["policy", "behaviour"]
WHOSE: tuple[Whose, ...] = ("policy", "behaviour")

_Cells: TypeAlias = list[list[Cell | None]]  # None is a wall
_Policies: TypeAlias = dict[Whose, dict[str, Choice]]


class Stroke(BaseModel):
    """One tool on some cells, each a (row, column)."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    tool: Literal["wall", "erase", "start", "terminal", "reward", "teleport", "wind", "arrow"]
    cells: list[tuple[int, int]] = Field(max_length=10_000)
    reward: Reward | None = None
    teleport: str = START
    when: Literal["entering", "leaving"] = "entering"
    direction: Direction | None = None
    strength: int = 1
    whose: Whose = "policy"


def painted(spec: GridSpec, stroke: Stroke) -> ProblemSpec:
    cells, policies = _cells(spec), _written_policies(spec)
    if stroke.tool == "arrow" and stroke.whose not in policies:
        policies[stroke.whose] = policy_by_state(spec, stroke.whose)
    for row, column in stroke.cells:
        if not (0 <= row < len(cells) and 0 <= column < len(cells[0])):
            continue
        if stroke.tool != "arrow":
            cells[row][column] = _painted_cell(cells[row][column], stroke)
        elif stroke.direction is None:
            policies[stroke.whose].pop(cell_name(row, column), None)
        else:
            policies[stroke.whose][cell_name(row, column)] = stroke.direction
    return _assembled(spec, cells, policies)


def resized(spec: GridSpec, rows: int, columns: int) -> ProblemSpec:
    """Cells are added or removed at the bottom and on the right."""
    cells = [*_cells(spec), *[[]] * rows][:rows]
    return _assembled(spec, [[*row, *[Cell()] * columns][:columns] for row in cells], _written_policies(spec))


def with_transitions(spec: TableSpec, rows: Sequence[Mapping[str, Any]]) -> TableSpec:
    """A new table. A state that nothing leaves is terminal."""
    table = validated(TableSpec, {"transitions": rows}, "the table").transitions
    acting = {
        row.state for row in table if row.state not in spec.terminal or row.to != row.state or row.reward
    }
    ends = dict.fromkeys(row.to for row in table if row.to not in acting)
    terminal = list(dict.fromkeys([*(name for name in spec.terminal if name in ends), *ends]))
    bare = spec.edited(transitions=table, terminal=terminal, start=None)
    start = spec.start
    if start is not None and not acting.issuperset([start] if isinstance(start, str) else start):
        start = None if isinstance(start, str) else tuple(name for name in start if name in acting) or None
    return cast(TableSpec, _tidied(bare.edited(start=start), _written_policies(spec)))


def policy_by_state(world: World, whose: Whose) -> dict[str, Choice]:
    """A policy written out, leaving out the states in which it is uniform."""
    problem = build_problem(world)
    table = (problem.under_behaviour() if whose == "behaviour" else problem).policy.round(12).tolist()
    counts = dynamics_of(spec_of(world)).available().sum(axis=1).tolist()
    written: dict[str, Choice] = {}
    for name, chances, actions in zip(problem.states, table, counts, strict=True):
        taken = {action: p for action, p in zip(problem.actions, chances, strict=True) if p > 0}
        if len(taken) < actions or len(set(taken.values())) > 1:
            written[name] = taken if len(taken) > 1 else next(iter(taken))
    return written


def _cells(spec: GridSpec) -> _Cells:
    meanings = legend(spec)
    return [[meanings.get(letter) for letter in row] for row in spec.rows]


def _written_policies(spec: ProblemSpec) -> _Policies:
    return {whose: policy_by_state(spec, whose) for whose in WHOSE if is_by_state(getattr(spec, whose))}


def _painted_cell(cell: Cell | None, stroke: Stroke) -> Cell | None:
    floor = Cell() if cell is None or cell.terminal else cell
    match stroke.tool:
        case "wall":
            return None
        case "start":
            return floor.edited(start=True)
        case "terminal":
            return Cell(terminal=True, reward=stroke.reward)
        case "reward":
            return (cell or floor).edited(reward=stroke.reward)
        case "teleport":
            return floor.edited(teleport=stroke.teleport, when=stroke.when, reward=stroke.reward)
        case "wind" if cell is None or cell.terminal:
            return cell
        case "wind":
            return floor.edited(wind=stroke.direction, strength=stroke.strength if stroke.direction else 1)
    return Cell()


def _assembled(spec: GridSpec, cells: _Cells, policies: _Policies) -> ProblemSpec:
    """Back to letters. A kind of cell keeps the letter that it had; a teleport to nowhere goes."""
    letters = {cell: letter for letter, cell in legend(spec).items()}
    placed = {cell_name(r, c): cell for r, row in enumerate(cells) for c, cell in enumerate(row) if cell}
    kinds = dict.fromkeys(placed.values())
    targets = {None, START, *placed, *(letters[cell] for cell in kinds if cell in letters)}
    mended = {cell: cell if cell.teleport in targets else cell.edited(teleport=None) for cell in kinds}
    for cell in mended.values():
        if cell not in letters:
            letters[cell] = next(letter for letter in _letters_for(cell) if letter not in letters.values())
    grid = ["".join(letters[mended[cell]] if cell else WALL for cell in row) for row in cells]
    plain = {FLOOR: Cell(), START: Cell(start=True)}
    used = {letters[cell]: cell for cell in mended.values() if plain.get(letters[cell]) != cell}
    return _tidied(spec.edited(grid=grid, cells=used), policies)


def _letters_for(cell: Cell) -> Iterable[str]:
    apt = (
        "GX"[(cell.reward or 0) < 0] if cell.terminal else "T" if cell.teleport else "W" if cell.wind else "R"
    )
    others = (letter for letter in string.ascii_letters.swapcase() if letter not in "Sv")
    return chain(apt, others, filter(str.isalpha, map(chr, count(0xC0))))


def _tidied(spec: ProblemSpec, policies: _Policies) -> ProblemSpec:
    """Forget what refers to states and actions that an edit removed."""
    dynamics = dynamics_of(spec)
    acting = {name for name, ends in zip(dynamics.states, dynamics.terminal, strict=True) if not ends}
    groups = ([name for name in group if name in acting] for group in spec.aliased)
    fields: dict[str, Any] = {"aliased": [group for group in groups if len(group) > 1]}
    if spec.change is not None:
        entering = {name: r for name, r in spec.change.entering.items() if name in dynamics.states}
        fields["change"] = spec.change.edited(entering=entering)
    for whose, policy in policies.items():
        fields[whose] = compact_policy(spec, _possible(policy, dynamics))
    return varied(spec, **fields)


def _possible(policy: dict[str, Choice], dynamics: Dynamics) -> dict[str, Choice]:
    offered = {
        name: {action for action, has in zip(dynamics.actions, row, strict=True) if has}
        for name, row in zip(dynamics.states, dynamics.available().tolist(), strict=True)
    }
    return {
        name: choice
        for name, choice in policy.items()
        if offered.get(name, set()).issuperset([choice] if isinstance(choice, str) else choice)
    }


def compact_policy(spec: ProblemSpec, policy: dict[str, Choice]) -> PolicySpec:
    """A map of arrows, where one can say the same."""
    arrows = {name: ARROWS[choice][0] for name, choice in policy.items() if choice in tuple(ARROWS)}
    if not isinstance(spec, GridSpec) or len(arrows) < len(policy):
        return policy
    return "".join(
        "".join(
            arrows.get(cell_name(r, c), WALL if letter == WALL else FLOOR) for c, letter in enumerate(row)
        )
        + "\n"
        for r, row in enumerate(spec.rows)
    )
