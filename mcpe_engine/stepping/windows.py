"""Frames as plain data, a bounded window at a time.

A round's frames are cut into chunks. A chunk carries the tables as it begins and each frame's changes to
them, so that it can be shown with no other.
"""

from typing import Any

import numpy as np

from mcpe_engine.estimators.entry import Phase
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.explanation import explain, reward_symbol
from mcpe_engine.numerals import show_number
from mcpe_engine.stepping.columns import ShownColumns
from mcpe_engine.stepping.history import entry
from mcpe_engine.stepping.survey import SAMPLES, Survey, Track, moment, phase_of, survey, tick_of
from mcpe_engine.stepping.timeline import Side, Timeline
from mcpe_engine.trace import Event, record

Chunk = dict[str, Any]

STRIP_REACH = 40  # steps sent on each side of the one in hand
_CHUNK_FRAMES = 192
_MOST_CHUNKS = 30
_MOST_TABLE_ROWS = 6_000  # in a window, as each chunk repeats the tables
_MOST_STEPS_SURVEYED = 20_000
_COUNTED = {Phase.WALK: "step", Phase.RETURNS: "return", Phase.UPDATES: "update", Phase.BACKUPS: "backup"}


def chunk_size(timeline: Timeline) -> int:
    """Shorter where one step changes many states."""
    traces = any("z" in side.method.rule.columns for side in timeline.sides)
    return _CHUNK_FRAMES // 2 if traces and len(timeline.source.terminal) > 100 else _CHUNK_FRAMES


def clamped(timeline: Timeline, number: int, frame: int) -> tuple[int, int]:
    """The nearest place that exists. Past the last round is its end."""
    last = timeline.schedule.rounds - 1
    frames = len(survey(timeline, min(number, last)).moments)
    return (last, frames - 1) if number > last else (number, min(frame, frames - 1))


def window(
    timeline: Timeline,
    number: int,
    frame: int,
    direction: int = 1,
    brief: bool = False,
    enough: int = _CHUNK_FRAMES,
) -> list[Chunk]:
    """The chunk with this frame, and those of the next rounds in `direction` until there are `enough` frames.

    With `brief`, only the first frame of each episode, sweep or pass: enough to go from one to the next.
    """
    size = chunk_size(timeline)
    most = int(np.clip(_MOST_TABLE_ROWS // len(timeline.source.terminal), 2, _MOST_CHUNKS))
    chunks: list[Chunk] = []
    frames, steps = 0, 0.0
    with timeline.lock:
        number, frame = clamped(timeline, number, frame)
        while 0 <= number < timeline.schedule.rounds and len(chunks) < most:
            total = len(survey(timeline, number).moments)
            start = 0 if brief else min(frame, total - 1) // size * size
            chunks.append(chunk(timeline, number, start, 1 if brief else size))
            frames += len(chunks[-1]["frames"])
            steps += total + timeline.schedule.work_of_a_round
            if frames >= min(size, enough) or steps > _MOST_STEPS_SURVEYED or (total > size and not brief):
                break
            stride = timeline.schedule.strides[number + min(direction, 0) >= timeline.schedule.strides[0]]
            number, frame = number + direction * (stride if brief else 1), 0 if direction > 0 else 10**9
    return chunks


def chunk(timeline: Timeline, number: int, start: int, size: int) -> Chunk:
    found = survey(timeline, number)
    moments = found.moments[start : start + size].tolist()
    frames = [_frame(found, start + place, when) for place, when in enumerate(moments)]
    steps = _steps_near(found, frames)
    shown = timeline.schedule.episode(number)
    return {
        "round": number,
        "start": start,
        "total": len(found.moments),
        "label": timeline.schedule.label(number),
        "origin": timeline.material.origin(shown) if timeline.material and shown is not None else None,
        "era": timeline.era(number),
        "episode": _strip(timeline, found, steps),
        "frames": frames,
        "sides": [
            _side(timeline, side, number, track, moments) | _marks(found, track, steps)
            for side, track in zip(timeline.sides, found.tracks, strict=True)
        ],
    }


def _frame(found: Survey, index: int, when: int) -> dict[str, Any]:
    phase, steps = phase_of(when), found.episode.steps if found.episode else 0
    updates = found.update_frames
    before, after = np.searchsorted(updates, [index, index + 1])
    frame: dict[str, Any] = {
        "back": int(updates[before - 1]) if before else 0,
        "on": int(updates[after]) if after < len(updates) else None,
    }
    if phase is None:
        return frame | {"status": "start", "t": None, "walked": 0}
    first, stop = np.searchsorted(found.moments, [moment(phase, -(2**31)), moment(phase + 1, -(2**31))])
    return frame | {
        "status": f"{_COUNTED[phase]} {index - first + 1:,} of {stop - first:,}",
        "t": None if phase is Phase.BACKUPS else tick_of(when),
        "walked": tick_of(when) + 1 if phase is Phase.WALK else steps,
    }


def _steps_near(found: Survey, frames: list[dict[str, Any]]) -> list[int]:
    steps = found.episode.steps if found.episode else 0
    centres = {frame["walked"] if frame["t"] is None else frame["t"] for frame in frames}
    return sorted(
        {t for at in centres for t in range(max(at - STRIP_REACH, 0), min(at + STRIP_REACH + 1, steps))}
    )


def _strip(timeline: Timeline, found: Survey, steps: list[int]) -> dict[str, Any] | None:
    if (episode := found.episode) is None:
        return None
    target, behaviour = episode.target_probs, episode.behaviour_probs
    rows = {}
    for t in steps:
        action = ratio = None
        if episode.actions is not None and len(episode.action_names) > 1:
            action = episode.action_names[episode.actions[t]]
        if timeline.behaviour and target is not None and behaviour is not None and behaviour[t]:
            ratio = show_number(timeline.number(target[t]) / timeline.number(behaviour[t]))
        rows[t] = [
            int(episode.states[t]),
            int(episode.next_states[t]),
            action,
            show_number(timeline.number(episode.rewards[t])),
            ratio,
        ]
    return {
        "length": episode.steps,
        "last": int(episode.next_states[-1]),
        "cutOff": bool(episode.cut_off[0]),
        "steps": rows,
    }


def _marks(found: Survey, track: Track, steps: list[int]) -> dict[str, Any]:
    """A side's row of the strip: by step, its number, the frame that shows it and any that skips it."""
    if not track.sample_name:
        return {"sample": None, "marks": {}}

    def frame_of(event: int) -> int | None:
        return None if event < 0 else int(np.searchsorted(found.moments, track.moments[event]))

    marks = {
        t: [show_number(track.samples[t]), frame_of(track.sampled_at[t]), frame_of(track.skipped_at[t])]
        for t in steps
    }
    return {"sample": SAMPLES[track.sample_name], "marks": marks}


def _side(timeline: Timeline, side: Side, number: int, track: Track, moments: list[int]) -> dict[str, Any]:
    learner = track.learner
    if isinstance(learner, str):
        return {"refused": learner}
    found = survey(timeline, number)
    first, stop = np.searchsorted(track.moments, [moments[0], moments[-1] + 1]).tolist()
    before, events = record(learner, found.action, first, stop) if stop else (learner.columns(), [])
    known = learner.has_data()
    known[track.states[:first][track.valued[:first]]] = True
    if side.reads_old_values:
        before = before | {"V_old": learner.tables.V}
    columns = ShownColumns(side, timeline.era(number), before, known)
    tables, says, coming = columns.whole(), [], first
    for when in moments:
        if coming < stop and track.moments[coming] == when:
            event = events[coming - first]
            said = _event(timeline, learner, found, event)
            if track.updates[coming] and event.kind != "count":
                said["entry"] = entry(timeline, number, event.t, event.numbers, event.numbers["V"])
            says.append(said | {"changes": columns.apply(event, track.valued[coming])})
            coming += 1
        else:
            says.append(_waiting(timeline, side, found, when, track.moments[coming : coming + 1].tolist()))
    return {"tables": tables, "says": says}


def _event(timeline: Timeline, learner: Learner, found: Survey, event: Event) -> dict[str, Any]:
    equations, sentence, lines = explain(event, learner, timeline.scene.notation)
    numbers, in_episode = event.numbers, event.clock[0] is not Phase.BACKUPS
    sources = (
        numbers["successors"] if "successors" in numbers else [numbers["next"]] if "V_next" in numbers else []
    )
    return {
        "equations": equations,
        "sentence": sentence,
        "lines": lines,
        "state": int(found.episode.states[event.t]) if found.episode and in_episode else event.state,
        "t": event.t if in_episode else None,
        "sources": sorted({int(state) for state in sources}),
        "skip": event.kind == "skip",
    }


def _waiting(timeline: Timeline, side: Side, found: Survey, when: int, coming: list[int]) -> dict[str, Any]:
    """What a method has to say in a frame where it does nothing."""
    phase, episode = phase_of(when), found.episode
    if phase is None:
        return {"equations": [], "sentence": side.method.entry.summary}
    equations, lines = [], []
    if phase is Phase.WALK and episode:
        t = tick_of(when)
        move = f"{episode.names[episode.states[t]]} → {episode.names[episode.next_states[t]]}"
        reward = show_number(timeline.number(episode.rewards[t]))
        equations = [move, f"{reward_symbol(timeline.scene.notation, t)} = {reward}"]
    if side.method.unit == "sweep" and phase is not Phase.BACKUPS:
        sentence = "It ignores the episode." + " Its next sweep is shown afterwards." * len(coming)
    elif not coming:
        rest = (
            "nothing to do at this step"
            if phase is Phase.WALK
            else f"no more updates in this {side.method.unit}"
        )
        sentence = f"{side.method.entry.title} has {rest}."
    elif phase is not Phase.WALK:
        sentence = "Its turn comes in a moment."
    elif phase_of(coming[0]) is Phase.RETURNS:
        sentence = "It waits: no return is known until the episode ends."
        acting = next(number for number, line in enumerate(side.method.pseudocode) if line.events)
        lines = [acting - 1]  # the one that walks the episode
    else:
        sentence = "It waits for more rewards."
    return {"equations": equations, "sentence": sentence, "lines": lines}
