"""A lecture in the player."""

from typing import Any

import streamlit as st

from mcpe_engine.lectures.model import Lecture
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.stepping.timeline import at_cursor
from pages.ui import state
from pages.ui.lecture import keeping
from pages.ui.step.player import Player

_STEERED, _CURSOR = "lecture.steered", "lecture.cursor"


def in_notation(lecture: Lecture, notation: str) -> Lecture:
    slides = (
        slide.model_copy(
            update={"scene": slide.scene and slide.scene.model_copy(update={"notation": notation})}
        )
        for slide in lecture.slides
    )
    return lecture.model_copy(update={"slides": tuple(slides)})


@state.fragment
def show_lecture(lecture: Lecture, own: bool) -> None:
    # An episode steered in class lasts for the class, and leaves the saved lecture as it was.
    saved, shown = st.session_state.get(_STEERED, (lecture, lecture))
    shown = shown if saved == lecture else lecture

    first = min(keeping.place()[1], len(shown.slides) - 1)

    def rest(index: int, cursor: dict[str, Any] | None) -> None:
        keeping.go_to(own, index)
        st.session_state[_CURSOR] = shown.slides[index], cursor

    def steer(index: int, scene: Scene) -> None:
        slide = shown.slides[index].model_copy(update={"scene": scene})
        st.session_state[_STEERED] = lecture, shown.spliced(index, index + 1, slide)
        keeping.go_to(own, index)

    slide, cursor = st.session_state.get(_CURSOR, (None, None))
    scene = shown.slides[first].scene
    state.share_instead(scene and at_cursor(scene, cursor if slide == shown.slides[first] else None))
    Player(
        "lecture-player",
        shown.slides,
        identity=f"{own} {shown.model_dump_json()}",
        on_rest=rest,
        on_steer=steer,
        lecture=True,
        first=first,
    ).show()
