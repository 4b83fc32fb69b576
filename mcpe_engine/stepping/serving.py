"""A player's requests and their answers, as JSON text. They are cached: a class opens the same scene."""

import json
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from mcpe_engine.errors import InputError
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.stepping.history import history
from mcpe_engine.stepping.overview import moves, overview
from mcpe_engine.stepping.timeline import CURSOR_FIELDS, Timeline, timeline_of
from mcpe_engine.stepping.windows import chunk, chunk_size, clamped, window

MOST_RECORDED_FRAMES = 20_000
MOST_RECORDED_CHARACTERS = 20_000_000
_OPENING_FRAMES = 12


class Request(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Literal["window", "history", "moves"]
    round: int = Field(ge=0, le=10**7)
    frame: int = Field(0, ge=0, le=10**9)
    direction: Literal[1, -1] = 1
    brief: bool = False
    state: int = Field(0, ge=0)


def as_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def answer(scene: Scene, request: Request) -> str:
    return _answer(timeline_of(scene), request)


@lru_cache(maxsize=48)
def _answer(timeline: Timeline, request: Request) -> str:
    if request.kind == "window":
        return as_json(window(timeline, request.round, request.frame, request.direction, request.brief))
    if request.kind == "moves" and timeline.problem is not None:
        return as_json(moves(timeline, request.round))
    if request.kind == "history" and request.state < len(timeline.source.terminal):
        return as_json(history(timeline, *clamped(timeline, request.round, request.frame), request.state))
    raise InputError("The scene has changed. Try that again.")


def opening(scene: Scene) -> str:
    """All that a player needs to show a scene at its cursor."""
    timeline = timeline_of(scene)
    cursor = _cursor(timeline, scene)
    chunks = _first_chunks(timeline, cursor["episode"], cursor["frame"] // chunk_size(timeline))
    return f'{{"overview":{_overview(timeline)},"cursor":{as_json(cursor)},"chunks":{chunks}}}'


@lru_cache(maxsize=32)
def _first_chunks(timeline: Timeline, number: int, place: int) -> str:
    """Few, as many who open a scene change it again before they step."""
    return as_json(window(timeline, number, place * chunk_size(timeline), enough=_OPENING_FRAMES))


@lru_cache(maxsize=32)
def _overview(timeline: Timeline) -> str:
    return as_json(overview(timeline))


def _cursor(timeline: Timeline, scene: Scene) -> dict[str, Any]:
    step, schedule = scene.step, timeline.schedule
    if step.episode > schedule.rounds and schedule.length != schedule.rounds:
        raise InputError(
            f"Reaching {schedule.unit} {step.episode + 1:,} is too much work here: Step goes as far as "
            f"{schedule.label(schedule.rounds - 1)}. Choose an earlier one, under Episodes."
        )
    number, frame = clamped(timeline, step.episode, step.frame)
    return step.model_dump(include=CURSOR_FIELDS) | {"episode": number, "frame": frame}


def recording(scene: Scene, count: int) -> dict[str, Any]:
    """An opening that needs no server: `count` episodes, sweeps or passes, or up to the limits.

    It ends with the first frame of the next one, which is where going an episode at a time arrives.
    """
    timeline = timeline_of(scene)
    cursor, size, schedule = _cursor(timeline, scene), chunk_size(timeline), timeline.schedule
    number, (first, later) = cursor["episode"], schedule.strides
    # A long episode starts near the cursor, or the limits might be met before it.
    start = max(0, cursor["frame"] // size - 2) * size
    begun = 0 if number < first else 1 + (number - first) // later
    stop = min(first + (begun + max(count, 1) - 1) * later, schedule.rounds)
    recorded = {"overview": overview(timeline), "cursor": cursor, "earlier": history(timeline, number, start)}
    chunks: list[dict[str, Any]] = []
    frames = characters = 0
    while number < stop:
        if (number, start) > (cursor["episode"], cursor["frame"]) and (
            frames > MOST_RECORDED_FRAMES or characters > MOST_RECORDED_CHARACTERS
        ):
            return recorded | {"chunks": chunks, "whole": False}
        chunks.append(last := chunk(timeline, number, start, size))
        frames += len(last["frames"]) + start // 100  # reaching a late chunk of a long episode is work too
        characters += len(as_json(last))
        number, start = (number, start + size) if start + size < last["total"] else (number + 1, 0)
    if stop < schedule.rounds:
        chunks.append(chunk(timeline, stop, 0, 1))
    return recorded | {"chunks": chunks, "whole": True}
