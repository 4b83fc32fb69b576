"""A lecture in the player."""

import streamlit as st

from mcpe_engine.lectures.model import Lecture
from mcpe_engine.scenes.scene import Scene
from pages.ui import state
from pages.ui.lecture import keeping
from pages.ui.step.player import Player

_STEERED = "lecture.steered"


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

    def steer(index: int, scene: Scene) -> None:
        slide = shown.slides[index].model_copy(update={"scene": scene})
        st.session_state[_STEERED] = lecture, shown.spliced(index, index + 1, slide)
        keeping.go_to(own, index)

    Player(
        "lecture-player",
        shown.slides,
        identity=f"{own} {shown.model_dump_json()}",
        on_rest=lambda index, _: keeping.go_to(own, index),
        on_steer=steer,
        lecture=True,
        first=min(keeping.place()[1], len(shown.slides) - 1),
    ).show()
