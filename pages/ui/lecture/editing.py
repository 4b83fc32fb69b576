"""The list of a lecture's scenes, to reorder, reword and remove."""

import streamlit as st

from mcpe_engine.lectures.model import MOST_TITLE_CHARACTERS, Lecture, Slide
from pages.ui.handover import open_example
from pages.ui.lecture import keeping
from pages.ui.lecture.adding import slide_fields
from pages.ui.text import input_errors, plain

_HOW = "Set up a scene on Step or Compare, and press **Add to lecture** there."


def show_outline(lecture: Lecture, own: bool) -> None:
    if own:
        _show_heading(lecture)
    elif st.button("Copy these scenes to my lecture, to change them", icon=":material/content_copy:"):
        mine = keeping.own_lecture()
        keeping.keep(mine.spliced(len(mine.slides), len(mine.slides), *lecture.slides))
        keeping.go_to(True)
        st.rerun()
    for index, slide in enumerate(lecture.slides):
        with st.container(horizontal=True, vertical_alignment="center", border=True, gap="xsmall"):
            st.markdown(
                f"**{plain(f'{index + 1}. {slide.title}')}**  \n{plain(' '.join(slide.caption.split()))}",
                width="stretch",
            )
            if slide.scene and st.button(f"Open in {slide.scene.page.title()}", key=f"lecture.open.{index}"):
                open_example(slide.scene)
            if own:
                _show_buttons(lecture, index)


def _show_heading(lecture: Lecture) -> None:
    def rename() -> None:
        keeping.keep(
            lecture.model_copy(update={"title": st.session_state["lecture.title"].strip() or lecture.title})
        )

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.session_state["lecture.title"] = lecture.title
        st.text_input(
            "Title of the lecture", max_chars=MOST_TITLE_CHARACTERS, key="lecture.title", on_change=rename
        )
        if st.button("Add words alone", icon=":material/add:"):
            _edit(lecture, len(lecture.slides), Slide(title="Words"))
        st.button(
            "Remove all", on_click=keeping.keep, args=(Lecture(slides=()),), disabled=not lecture.slides
        )
        st.button("Undo", icon=":material/undo:", on_click=keeping.undo, disabled=not keeping.can_undo())
    st.caption(_HOW) if lecture.slides else st.info(f"Your lecture has no scenes yet. {_HOW}")


def _show_buttons(lecture: Lecture, index: int) -> None:
    if st.button("Edit", key=f"lecture.edit.{index}"):
        _edit(lecture, index, lecture.slides[index])
    for label, to in (("Up", index - 1), ("Down", index + 1)):
        st.button(
            label,
            key=f"lecture.{label}.{index}",
            on_click=lambda to=to: keeping.keep(lecture.moved(index, to)),
            disabled=to not in range(len(lecture.slides)),
        )
    st.button(
        "Remove",
        key=f"lecture.remove.{index}",
        on_click=keeping.keep,
        args=(lecture.spliced(index, index + 1),),
    )


@st.dialog("Title and caption")
def _edit(lecture: Lecture, index: int, slide: Slide) -> None:
    with input_errors(), st.form("lecture.edit", border=False):
        edited = slide_fields(slide, "lecture.edit")
        if st.form_submit_button("Save", type="primary"):
            keeping.keep(lecture.spliced(index, index + 1, edited))
            st.rerun()
