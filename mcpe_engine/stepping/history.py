"""The returns, targets or backups behind a state's estimate."""

from collections import defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from mcpe_engine.errors import InputError
from mcpe_engine.numerals import show_number
from mcpe_engine.stepping.survey import SAMPLES, is_update, survey
from mcpe_engine.stepping.timeline import Side, Timeline

MOST_ENTRIES = 20
_MOST_ROUNDS = 200
_MOST_WORK = 30_000
_WEIGHTS = {"rho": "ρ", "ratio": "ρ", "alpha": "α"}

Entry = list[str]  # when, what was learnt from, and V afterwards


class _Reached(Exception):
    pass


def entry(timeline: Timeline, number: int, t: int, numbers: Mapping[str, Any], value: Any) -> Entry:
    sample = next(([(name, SAMPLES[name])] for name in SAMPLES if name in numbers), [])
    used = [
        f"{symbol} = {_shown(numbers[name])}"
        for name, symbol in [*sample, *_WEIGHTS.items()]
        if name in numbers
    ]
    when = timeline.schedule.label(number).partition(" of ")[0]
    return [f"{when}, t = {t}" if sample else when, ", ".join(used), _shown(value)]


def _shown(number: Any) -> str:
    return show_number(float(number) if isinstance(number, int | np.number) else number)


def history(timeline: Timeline, number: int, frame: int, state: int | None = None) -> list[dict[str, Any]]:
    """For each side, the latest entries before this frame by state (all of them, or one).

    It looks back a bounded way, to the round that `since` names.
    """
    span = min(_MOST_ROUNDS, int(_MOST_WORK // timeline.schedule.work_of_a_round))
    found = survey(timeline, number)
    when = found.moments[min(frame, len(found.moments) - 1)]
    first = max(0, number - span)
    return [
        {
            "since": timeline.schedule.label(first) if first else None,
            "entries": _entries(
                timeline, side, range(first, number + 1), int(np.searchsorted(track.moments, when)), state
            ),
        }
        for side, track in zip(timeline.sides, found.tracks, strict=True)
    ]


def _entries(
    timeline: Timeline, side: Side, rounds: range, last_events: int, state: int | None
) -> dict[str, list[Entry]]:
    start = timeline.learner_at(side, rounds.start)
    if isinstance(start, str):
        return {}
    learner, wording = start.copy(), side.method.wording
    # Counting a move for a fitted model changes no estimate.
    telling = {kind for kind in wording if is_update(wording[kind]) and kind != "count"}
    wanted = None if state is None else side.seen_as[state]
    kept: defaultdict[int, deque[Any]] = defaultdict(lambda: deque(maxlen=MOST_ENTRIES))

    def watch(number: int, kind: str, t: int, s: int, **numbers: Any) -> None:
        nonlocal last_events
        if number == rounds[-1] and (last_events := last_events - 1) < 0:
            raise _Reached
        if kind in telling and (wanted is None or wanted == s):
            kept[int(s)].append((number, t, numbers, learner.tables.V[s]))

    with suppress(_Reached, InputError):
        for number in rounds:
            timeline.schedule.run(learner, number, number + 1, partial(watch, number))
    return {str(s): [entry(timeline, *event) for event in events] for s, events in kept.items()}
