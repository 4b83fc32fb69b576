"""Learn: the list of lessons, or one part of one."""

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.lessons.course import course
from pages.ui.components import bundle
from pages.ui.learn import place
from pages.ui.learn.contents import show_contents
from pages.ui.learn.lesson import show_lesson
from pages.ui.text import show_error

st.html(f"<style>{bundle('learn/learn.css')[1]}</style>")
lessons = course()
asked = place.arrive(lessons)
lesson = lessons.get(asked or "")
with st.container(key="mcpe-learn"):
    if lesson is None or isinstance(lesson, InputError):
        if asked and lesson is None:
            show_error(f"There is no lesson called '{asked}'. Choose one from the list.")
        show_contents(lessons)
    else:
        show_lesson(lesson, lessons)
place.lead_the_eye()
