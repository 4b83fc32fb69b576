"""The list of lessons, with the reader's progress."""

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.lessons.reading import Lesson
from pages.ui import state
from pages.ui.learn import place
from pages.ui.text import input_errors, plain, show_error

_ACROSS = 3


def show_contents(lessons: place.Lessons) -> None:
    last = place.last_place()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Learn", anchor=False, width="content")
        st.markdown("Read a little, predict what will happen, then run it.")
        if last and isinstance(lesson := lessons.get(last.lesson or ""), Lesson):
            label = f"Continue: {plain(lesson.part(last.part).title)}"
            st.button(label, key="learn.continue", type="primary", on_click=place.go, args=(last,))
    done = 0
    for i, each in enumerate(lessons.values()):
        if i % _ACROSS == 0:
            columns = st.columns(_ACROSS)
        card = columns[i % _ACROSS].container(
            key=f"learn-card-{i}", border=True, height="stretch", gap="xsmall"
        )
        with card, input_errors():
            if isinstance(each, InputError):
                show_error(each)
            else:
                done += _show_card(i + 1, each)
    if done:
        with st.popover("Progress is kept in this browser", type="tertiary"):
            st.button("Forget my answers", key="learn.forget", on_click=place.forget)


def _show_card(number: int, lesson: Lesson) -> int:
    asking = [part for part in lesson.parts if part.prediction]
    left = [part for part in asking if place.answer_to(lesson, part) is None]
    done = len(asking) - len(left)
    st.button(
        f"**{number}\\. {plain(lesson.title)}**",
        key=f"learn.open.{lesson.key}",
        type="tertiary",
        on_click=place.go_to_part,
        args=(lesson, left[0] if done and left else lesson.parts[0]),
    )
    st.markdown(lesson.summary.filled({}, state.scene().notation))
    if done and not left:
        st.caption("✓ Done")
    else:
        st.caption(f"{done} of {len(asking)} experiments done" if done else f"{len(asking)} experiments")
    return done
