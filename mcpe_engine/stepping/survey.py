"""One quick pass over a round, which numbers its frames: two methods' events merged by their clocks."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from mcpe_engine.arrays import Counts, Flags, Floats
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.entry import Phase, Wording
from mcpe_engine.estimators.kernel import Trace
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.stepping.timeline import Timeline
from mcpe_engine.trace import Action, clocks

# What an event learns from, by its name in the trace; the first that it has is the one shown.
SAMPLES = {"G_t": "Gₜ", "target": "target", "delta": "δ"}
_TICKS = 2**32
_START = -1


def moment(phase: int, tick: Any) -> Any:
    """A clock as one whole number that sorts in the same order."""
    return phase * _TICKS + _TICKS // 2 + tick


def phase_of(when: int) -> Phase | None:
    """None for the start of a round."""
    return None if when == _START else Phase(when // _TICKS)


def tick_of(when: int) -> int:
    return abs(when % _TICKS - _TICKS // 2)


def is_update(wording: Wording) -> bool:
    return wording.phase is not Phase.RETURNS and wording.kind != "skip"


def gives_value(wording: Wording) -> bool:
    return any(equation.startswith("V(") for equation in wording.equations)


def _none() -> Any:
    return np.zeros(0, np.int64)


@dataclass
class Track:
    """One method's events in a round, in order."""

    learner: Learner | str  # as the round begins, or why it cannot run
    moments: Counts = field(default_factory=_none)
    states: Counts = field(default_factory=_none)
    updates: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    valued: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    sample_name: str = ""
    samples: Any = None  # by step of the episode, as are the next two
    sampled_at: Any = None  # the event that works it out, or -1
    skipped_at: Any = None


@dataclass
class Survey:
    episode: Episodes | None
    action: Action
    tracks: list[Track]
    moments: Counts  # one for each frame
    update_frames: Counts


@lru_cache(maxsize=16)
def survey(timeline: Timeline, number: int) -> Survey:
    shown = timeline.schedule.episode(number)
    episode = timeline.material.one(shown) if timeline.material and shown is not None else None
    steps = episode.steps if episode else 0

    def action(learner: Learner, trace: Trace) -> None:
        timeline.schedule.run(learner, number, number + 1, trace)

    tracks = [_track(timeline.learner_at(side, number), action, steps) for side in timeline.sides]
    walk = moment(Phase.WALK, np.arange(steps, dtype=np.int64))
    moments = np.unique(np.concatenate([[_START], walk, *(track.moments for track in tracks)]))
    updates = np.unique(np.concatenate([track.moments[track.updates] for track in tracks]))
    return Survey(episode, action, tracks, moments, np.searchsorted(moments, updates))


def _track(learner: Learner | str, action: Action, steps: int) -> Track:
    if isinstance(learner, str):
        return Track(learner)
    samples: Floats = np.zeros(steps, object if learner.fractions else float)
    track = Track(learner, samples=samples, sampled_at=np.full(steps, -1), skipped_at=np.full(steps, -1))
    kinds: list[str] = []
    states: list[int] = []

    def watched(twin: Learner, clock: Any) -> None:
        def watch(kind: str, t: int, state: int, **numbers: Any) -> None:
            clock(kind, t, state, **numbers)
            name = track.sample_name or next((name for name in SAMPLES if name in numbers), "")
            if kind == "skip":
                track.skipped_at[t] = len(kinds)
            elif name in numbers and track.sampled_at[t] < 0:
                track.sample_name, samples[t], track.sampled_at[t] = name, numbers[name], len(kinds)
            kinds.append(kind)
            states.append(state)

        action(twin, watch)

    try:
        found = clocks(learner, watched)
    except InputError as error:
        return Track(str(error))
    wording = learner.method.wording
    updating = {kind for kind in wording if is_update(wording[kind])}
    valuing = {kind for kind in wording if gives_value(wording[kind])}
    track.moments = np.array([moment(phase, tick) for phase, tick in found], np.int64)
    track.states = np.array(states, np.int64)
    track.updates = np.array([kind in updating for kind in kinds], np.bool_)
    track.valued = np.array([kind in valuing for kind in kinds], np.bool_)
    return track
