"""A problem file as data. What the names in it refer to is checked when the problem is built."""

import numbers
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    field_validator,
    model_validator,
)

from mcpe_engine.documents import AnyCaseKeys, Format, validated
from mcpe_engine.numerals import parse_number

MAX_SIDE = 300
MAX_STATES = MAX_SIDE**2
MAX_ROWS = 100_000
MAX_LETTERS = 1_000
MAX_REWARD = 1e15
MAX_ALIASED_GROUPS = 100

FLOOR, WALL, START = ".", "#", "S"
DEFAULT_ACTION = "go"

Direction: TypeAlias = Literal["up", "down", "left", "right"]


def _number(value: Any) -> Any:
    if isinstance(value, bool) or value is None:
        raise ValueError("a number is needed")
    return float(parse_number(value)) if isinstance(value, str) else value


def _name(value: Any) -> Any:
    if value is None or (isinstance(value, str) and not value.strip()):
        raise ValueError("a name is needed")
    return str(value).strip() if isinstance(value, str | numbers.Real) else value


def _nothing(value: Any) -> Any:
    """Files are read as text, so that a state may be called null. Elsewhere it means nothing."""
    return None if value in ("null", "~") else value


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


def _lines(value: Any) -> Any:
    if isinstance(value, list | tuple) and None in value:
        raise ValueError(f"row {value.index(None) + 1} is empty. Put quotes around a row that starts with #")
    return "\n".join(map(str, value)) if isinstance(value, list | tuple) else value


def _policy_text(value: Any) -> Any:
    text = _lines(value)
    is_named = isinstance(text, str) and text.strip().lower().startswith(
        ("uniform", "optimal", "epsilon-greedy")
    )
    return text.strip().lower() if is_named else text


def _shape(value: Any) -> str:
    return "[map]" if isinstance(value, dict) else "[list]" if isinstance(value, list | tuple) else "[text]"


_OPTIONAL = BeforeValidator(_nothing)

Name: TypeAlias = Annotated[str, Field(max_length=200), BeforeValidator(_name)]
Chance: TypeAlias = Annotated[float, Field(ge=0, le=1), BeforeValidator(_number)]
Reward: TypeAlias = Annotated[float, Field(ge=-MAX_REWARD, le=MAX_REWARD), BeforeValidator(_number)]
Names: TypeAlias = Annotated[tuple[Name, ...], BeforeValidator(_one_or_many)]
# One name, several that are equally likely, or names with their chances.
Choice: TypeAlias = Annotated[
    Annotated[Name, Tag("[text]")]
    | Annotated[tuple[Name, ...], Tag("[list]")]
    | Annotated[dict[Name, Chance], Tag("[map]")],
    Discriminator(_shape),
]
# `uniform`, `optimal`, `epsilon-greedy:0.1`, a map of arrows, or a choice of action by state.
PolicySpec: TypeAlias = Annotated[
    Annotated[str, Tag("[text]")] | Annotated[dict[Name, Choice], Tag("[map]")],
    Discriminator(_shape),
    BeforeValidator(_policy_text),
]


class _Data(AnyCaseKeys):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True
    )

    def __hash__(self) -> int:
        return hash(self.model_dump_json())

    def edited(self, **fields: Any) -> Self:
        """A checked copy with some fields replaced."""
        return validated(type(self), dict(self) | fields, "the world")


class RewardChange(_Data):
    """After `after` episodes each reward r becomes scale × r + add, or what `entering` gives for s'."""

    after: int = Field(ge=1, le=10**9)
    scale: Reward = 1
    add: Reward = 0
    entering: dict[Name, Reward] = Field(default={})


class _Spec(_Data):
    format: Format = 1
    name: str = Field(default="", max_length=200)
    gamma: Chance = 1
    policy: PolicySpec = "uniform"
    behaviour: Annotated[PolicySpec | None, _OPTIONAL] = None
    aliased: tuple[tuple[Name, ...], ...] = Field(default=(), max_length=MAX_ALIASED_GROUPS)
    change: Annotated[RewardChange | None, _OPTIONAL] = None


class Cell(_Data):
    """What a letter in a grid stands for. `when` says when the reward and the teleport apply."""

    reward: Annotated[Reward | None, _OPTIONAL] = None
    terminal: bool = False
    start: bool = False
    teleport: Annotated[Name | None, _OPTIONAL] = None  # a state, or a letter for any of its cells
    when: Literal["entering", "leaving"] = "entering"
    wind: Annotated[Direction | None, _OPTIONAL] = None
    strength: int = Field(default=1, ge=1, le=9)

    @model_validator(mode="after")
    def _terminals_only_end(self) -> Self:
        if self.terminal and (self.start or self.teleport or self.when == "leaving"):
            raise ValueError("a terminal cell cannot also be a start or a teleport, or pay on leaving")
        return self


class GridSpec(_Spec):
    grid: Annotated[str, BeforeValidator(_lines)]
    cells: dict[Name, Cell] = Field(default={}, max_length=MAX_LETTERS)
    step_reward: Reward = 0
    bump_reward: Annotated[Reward | None, _OPTIONAL] = None
    slip: Chance = 0

    @field_validator("grid")
    @classmethod
    def _rectangular(cls, grid: str) -> str:
        rows = text_rows(grid)
        if not rows:
            raise ValueError("it is empty. Write 'grid: |' and then a row of cells on each line")
        if max(len(rows), len(rows[0])) > MAX_SIDE:
            raise ValueError(f"it is too large: the limit is {MAX_SIDE} × {MAX_SIDE} cells")
        if len(rows) == 1 and any(len(part) > 1 for part in grid.split()[1:]):
            raise ValueError("its rows have run into one line. Write 'grid: |' to keep them apart")
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise ValueError(f"row {number} has {len(row)} cells, but row 1 has {len(rows[0])}")
        return "\n".join(rows) + "\n"

    @property
    def rows(self) -> list[str]:
        return self.grid.split()


class Row(_Data):
    """One outcome of taking `action` in `state`."""

    state: Name = Field(alias="from")
    action: Name = DEFAULT_ACTION
    to: Name
    p: Chance = 1
    reward: Reward = 0


class TableSpec(_Spec):
    start: Choice | None = None
    terminal: Names = ()
    transitions: tuple[Row, ...] = Field(max_length=MAX_ROWS, fail_fast=True)


ProblemSpec: TypeAlias = GridSpec | TableSpec
World: TypeAlias = str | ProblemSpec  # the text is a preset's name, never a path or gym:ID


def text_rows(text: str) -> list[str]:
    """The rows of a grid or a map of arrows, without blank lines or the spaces between cells."""
    return [row for line in text.splitlines() if (row := "".join(line.split()))]
