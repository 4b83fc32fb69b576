"""Where the reader is and what they have answered. The scene holds the place, and the address mirrors it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeAlias

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.lessons.figures import Position
from mcpe_engine.lessons.reading import Lesson, Part
from mcpe_engine.scenes.learn import LearnScene
from pages.ui import state
from pages.ui.components import component

Lessons: TypeAlias = Mapping[str, Lesson | InputError]

SKIPPED = -1
_PROGRESS, _LAST = "learn.progress", "learn.last"
_REVISION, _MOVED = "learn.revision", "learn.moved"
_mount_arrival = component("mcpe_learn_arrival", "learn/arrival.js")


def arrive(lessons: Lessons) -> str | None:
    """The key of the lesson to show, or None for the list."""
    key, part = (st.query_params.get(name, "")[:200] or None for name in ("lesson", "part"))
    here = state.scene().learn
    # A shared link, or coming back from a scene that a lesson opened, shows as a new revision.
    replaced = st.session_state.get(_REVISION, 0) != state.revision()
    st.session_state[_REVISION] = state.revision()
    if not st.session_state.pop(_MOVED, False) and (key or not replaced):
        lesson = lessons.get(key or "")
        if not isinstance(lesson, Lesson):
            _move(LearnScene(lesson=key))
        elif key != here.lesson or lesson.part(part).key != lesson.part(here.part).key:
            _move(_start_of(lesson, lesson.part(part)))
    here = state.scene().learn
    address = {name: value for name, value in (("lesson", here.lesson), ("part", here.part)) if value}
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
    return here.lesson


def lead_the_eye() -> None:
    """Call this last. A rerun keeps the scroll position and drops the focus, which suits no new part."""
    here = state.scene().learn
    _mount_arrival(
        key="learn-arrival", data={"place": f"{here.lesson}/{here.part}", "revealed": here.revealed}
    )


def go(place: LearnScene) -> None:
    """For a button's callback."""
    st.session_state[_MOVED] = True
    _move(place)


def go_to_part(lesson: Lesson, part: Part) -> None:
    go(_start_of(lesson, part))


def go_to_result(lesson: Lesson, part: str, position: Position) -> None:
    go(LearnScene(lesson=lesson.key, part=part, position=position, revealed=True))


def _move(place: LearnScene) -> None:
    if state.scene().learn.lesson and not place.lesson:
        state.remember(_LAST, state.scene().learn.model_dump())
    state.update_scene(learn=place)


def _start_of(lesson: Lesson, part: Part) -> LearnScene:
    return LearnScene(lesson=lesson.key, part=part.key, revealed=answer_to(lesson, part) is not None)


def last_place() -> LearnScene | None:
    with suppress(ValueError):
        return LearnScene.model_validate(state.recall(_LAST))
    return None


def _progress() -> dict[str, object]:
    kept = state.recall(_PROGRESS)
    answers = kept.get("answers") if isinstance(kept, dict) else None
    return answers if isinstance(answers, dict) else {}


def answer_to(lesson: Lesson, part: Part) -> int | None:
    """The number of the choice that was made, SKIPPED, or None if the part has not been done."""
    answer = _progress().get(f"{lesson.key}/{part.key}")
    choices = len(part.prediction.choices) if part.prediction else 0
    return answer if isinstance(answer, int) and SKIPPED <= answer < choices else None


def answer(lesson: Lesson, part: Part, choice: int | None) -> None:
    """Reveals the result; None hides it again."""
    state.remember(_PROGRESS, {"format": 1, "answers": _progress() | {f"{lesson.key}/{part.key}": choice}})
    state.update_scene(learn={"revealed": choice is not None, "position": None})


def forget() -> None:
    state.remember(_PROGRESS, None)
    state.remember(_LAST, None)
