"""Records what a kernel does, one event at a time, by passing a recorder as its `trace`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mcpe_engine.arrays import Array
from mcpe_engine.estimators.entry import Phase
from mcpe_engine.estimators.kernel import Trace
from mcpe_engine.estimators.learners import Learner

Clock: TypeAlias = tuple[Phase, int]
Action: TypeAlias = Callable[[Any, Trace], object]  # (learner, trace): one round, or part of one


class Event(NamedTuple):
    kind: str
    clock: Clock  # rises through an episode, and lines up the events of different methods on it
    t: int  # the step that it is about; the state, for a backup
    state: int
    numbers: dict[str, Any]  # the kernel's own, and the state's table entries after (V) and before (V_old)
    changes: dict[str, tuple[Array, Array]]  # column: the states that changed, and their new entries


class Recording(NamedTuple):
    before: dict[str, Array]  # the columns as they stood before the first event
    events: list[Event]


class _Enough(Exception):
    pass


def _clock(learner: Learner, kind: str, t: int, numbers: dict[str, Any]) -> Clock:
    phase = learner.method.wording[kind].phase
    if phase is Phase.WALK:
        return phase, int(numbers.get("now", t))
    return phase, -int(t) if phase is Phase.RETURNS else int(t)


def clocks(learner: Learner, action: Action) -> list[Clock]:
    """When each event of `action` happens, without the cost of recording it. The learner is left as it is."""
    found: list[Clock] = []
    action(learner.copy(), lambda kind, t, _, **numbers: found.append(_clock(learner, kind, t, numbers)))
    return found


def record(learner: Learner, action: Action, start: int = 0, stop: int | None = None) -> Recording:
    """Events `start` to `stop - 1` of `action`, such as `lambda it, trace: it.learn(episode, trace)`.

    With a `stop` the action runs on a copy and is abandoned there; without one the learner itself advances.
    """
    if stop is not None:
        learner = learner.copy()
    before = latest = learner.columns()
    events: list[Event] = []
    count = 0

    def trace(kind: str, t: int, state: int, **numbers: Any) -> None:
        nonlocal before, latest, count
        count += 1
        if count == start:
            before = latest = learner.columns()
        elif count > start and (stop is None or count <= stop):
            old, latest = latest, learner.columns()
            changes = {}
            for name, column in latest.items():
                numbers[name], numbers[f"{name}_old"] = column[state], old[name][state]
                changed = np.flatnonzero(column != old[name])
                if len(changed):
                    changes[name] = changed, column[changed]
            if "next" in numbers:
                numbers["V_next"] = old["V"][numbers["next"]]
            numbers["is_first"] = learner.tables.first[state] == t
            events.append(
                Event(kind, _clock(learner, kind, t, numbers), int(t), int(state), numbers, changes)
            )
        if stop is not None and count >= stop:
            raise _Enough

    with suppress(_Enough):
        action(learner, trace)
    return Recording(before, events)
