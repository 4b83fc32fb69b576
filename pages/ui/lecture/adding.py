"""Putting what is on screen into the user's lecture."""

from contextlib import suppress

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.lectures.model import MOST_CAPTION_CHARACTERS, MOST_EPISODES, MOST_TITLE_CHARACTERS, Slide
from mcpe_engine.scenes.scene import Scene
from pages.ui import state
from pages.ui.lecture import keeping
from pages.ui.text import input_errors

_VIEWS = {"maps": "Maps: ", "curves": "Curves: ", "bias": "Bias and variance: "}


def title_of(scene: Scene) -> str:
    methods: tuple[str | None, ...]
    methods = scene.compare.methods if scene.page == "compare" else (scene.step.method, scene.step.beside)
    if scene.page == "compare" and scene.compare.view == "sweep":
        methods = (scene.compare.sweep_method,)
    with suppress(InputError):
        if titles := dict.fromkeys(parse_method(text).entry.title for text in methods if text):
            listed = (" beside " if len(titles) == 2 else ", ").join(titles)
            view = _VIEWS.get(scene.compare.view, "") if scene.page == "compare" else ""
            return (view + listed)[:MOST_TITLE_CHARACTERS]
    return "Scene"


def slide_fields(slide: Slide, key: str) -> Slide:
    """The slide as these fields now have it."""
    title = st.text_input("Title", slide.title, max_chars=MOST_TITLE_CHARACTERS, key=f"{key}.title")
    caption = st.text_area("Caption", slide.caption, max_chars=MOST_CAPTION_CHARACTERS, key=f"{key}.caption")
    episodes = slide.episodes
    if slide.scene and slide.scene.page == "step":
        episodes = st.number_input(
            "Episodes to click through",
            0,
            MOST_EPISODES,
            slide.episodes,
            help="After these (or sweeps, or passes) the next scene comes. 0 is a still picture.",
            key=f"{key}.episodes",
        )
    return Slide(
        title=title.strip() or slide.title, caption=caption.strip(), scene=slide.scene, episodes=episodes
    )


def add_button() -> None:
    if st.button("Add to lecture"):
        _add()


@st.dialog("Add this scene to my lecture")
def _add() -> None:
    with input_errors(), st.form("lecture.add", border=False):
        lecture, scene = keeping.own_lecture(), state.scene()
        slide, count = (
            slide_fields(Slide(title=title_of(scene), scene=scene), "lecture.add"),
            len(lecture.slides),
        )
        places = {(count, count): "At the end"}
        for start, each in enumerate(lecture.slides):
            places[start, start] = f"Before {start + 1}. {each.title}"
            places[start, start + 1] = f"In place of {start + 1}. {each.title}"
        start, stop = st.selectbox("Where", places, format_func=places.__getitem__) if count else (0, 0)
        if st.form_submit_button("Add", type="primary"):
            keeping.keep(lecture.spliced(start, stop, slide))
            keeping.go_to(True, start)
            st.toast(f"It is scene {start + 1} of your lecture, on the Lecture page.")
            st.rerun()
