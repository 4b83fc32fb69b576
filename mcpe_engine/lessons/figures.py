"""What a demonstration hands to a page: numbers for the prose, and figures as plain data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from mcpe_engine.experiments.series import Histogram, Series
from mcpe_engine.problems.drawing import Drawing
from mcpe_engine.problems.spec import World
from mcpe_engine.scenes.scene import Scene

Position: TypeAlias = float | str


class Lines(NamedTuple):
    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    marks: Sequence[tuple[float, str]] = ()
    y_range: tuple[float, float] | None = None
    markers: bool = False


class Bars(NamedTuple):
    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]


class Spread(NamedTuple):
    title: str
    x_title: str
    histograms: Sequence[Histogram]
    exact: float
    theory: Sequence[Series] = ()


class Stack(NamedTuple):
    """Bias² with the variance on top of it."""

    title: str
    method: str
    episodes: ArrayLike
    bias_squared: ArrayLike
    variance: ArrayLike
    exact_mse: ArrayLike
    top: float
    marks: Sequence[tuple[float, str]] = ()


class Map(NamedTuple):
    title: str
    world: World | Drawing
    values: Any = None  # by state index or by name
    limits: tuple[float, float] | None = None
    untouched: Any = None
    lit: int | None = None
    path: Sequence[int] = ()


class Table(NamedTuple):
    title: str
    header: Sequence[str]  # may hold notation, such as [[r_t]]
    rows: Sequence[Sequence[Any]]


class Refusal(NamedTuple):
    """What the engine says when a method cannot run."""

    title: str
    reason: str


class Node(NamedTuple):
    """The root comes first, and every node after its parent."""

    kind: Literal["state", "action", "end"]
    name: str
    parent: int | None
    depth: int
    across: float  # from 0 to 1
    reward: float | None = None  # paid on the way in


class Backup(NamedTuple):
    title: str
    method: str
    nodes: Sequence[Node]
    used: frozenset[int]
    guessed: frozenset[int]  # the nodes whose estimate stands in for all below them
    target: float


Figure: TypeAlias = Lines | Bars | Spread | Stack | Map | Table | Refusal | Backup


@dataclass(frozen=True)
class Result:
    facts: Mapping[str, Any]
    setting: Sequence[Figure]
    """Shown while the reader predicts, so it gives nothing away."""
    figures: Sequence[Figure]
    scenes: Sequence[Scene]
    keep_setting: bool = False
    """Whether the explanation still needs the setting in view."""


@dataclass(frozen=True)
class Demonstration:
    run: Callable[[Any], Result]
    label: str
    positions: Sequence[Position]
    start: Position
    """The prediction is about this position."""

    def position(self, asked: Position | None) -> Position:
        return next((position for position in self.positions if position == asked), self.start)
