"""What the catalogue says about an estimator."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from mcpe_engine.estimators.kernel import Kernel
from mcpe_engine.estimators.parameters import Parameter


class Phase(IntEnum):
    """The parts of a round, in the order in which they happen."""

    WALK = 0
    RETURNS = 1
    UPDATES = 2
    BACKUPS = 3


class Wording(NamedTuple):
    """How one kind of traced event reads. The templates are filled in by `explanation.explain`."""

    kind: str
    phase: Phase
    equations: tuple[str, ...]
    sentence: str


class Line(NamedTuple):
    """A line of pseudocode, the events that light it, and the `key=value` setting that it is shown for."""

    text: str
    events: tuple[Wording, ...] = ()
    when: str = ""


@dataclass(frozen=True, eq=False)
class Estimator:
    name: str
    title: str
    summary: str
    kernel: Kernel
    pseudocode: tuple[Line, ...]
    parameters: tuple[Parameter, ...] = ()
    fixed: Mapping[str, str] = field(default_factory=dict)  # parameters that the name itself settles
    columns: Mapping[str, str] = field(default_factory=lambda: {"N": "N(s)", "V": "V(s)"})  # table: heading
    learner: Literal["online", "model", "replay", "sweep"] = "online"
    averages: bool = False  # an unvisited state has no data, rather than its initial value
    off_policy: bool = False
    replays: Mapping[str, "Estimator"] = field(default_factory=dict)  # what `replay=...` runs instead
