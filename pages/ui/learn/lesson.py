"""One part of a lesson: read, predict, and then see and be told why."""

import streamlit as st

from mcpe_engine.lessons.course import Opening, explanation, opening
from mcpe_engine.lessons.demos import DEMONSTRATIONS
from mcpe_engine.lessons.figures import Demonstration, Position, Result
from mcpe_engine.lessons.reading import Grid, Lesson, Part
from mcpe_engine.scenes.learn import LearnScene
from pages.ui import state
from pages.ui.handover import open_example
from pages.ui.learn import place
from pages.ui.learn.figures import show_figures
from pages.ui.text import input_errors, plain

_SLIDER = "learn.slider"


# Keyed by a demonstration and a position, of which there are a few hundred in all.
@st.cache_resource(max_entries=400, show_spinner="Running the experiment…")
def _result(name: str, position: Position) -> Result:
    return DEMONSTRATIONS[name].run(position)


def show_lesson(lesson: Lesson, lessons: place.Lessons) -> None:
    part = lesson.part(state.scene().learn.part)
    _show_heading(lesson, part, list(lessons).index(lesson.key) + 1)
    with input_errors():
        if part.demonstration:
            _show_experiment(lesson, part, part.demonstration)
        else:
            st.header(plain(part.title), anchor=False)
            st.markdown(opening(part, None, state.scene().notation).introduction)
            if part.grid:
                _show_grid(lesson, part.grid)
    _show_way_on(lesson, part, lessons)


def _show_heading(lesson: Lesson, part: Part, number: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="learn-heading"):
        back = ":material/arrow_back:"
        st.button(
            "Lessons", key="learn.list", icon=back, type="tertiary", on_click=place.go, args=(LearnScene(),)
        )
        st.title(f"{number}\\. {plain(lesson.title)}", anchor=False)
        position = f"Part {lesson.parts.index(part) + 1} of {len(lesson.parts)}"
        with st.popover(position, key=f"learn.parts.{lesson.key}.{part.key}"):
            for each in lesson.parts:
                done = place.answer_to(lesson, each) is not None
                st.button(
                    plain(each.title) + " ✓" * done,
                    key=f"learn.part.{each.key}",
                    type="tertiary",
                    disabled=each is part,
                    on_click=place.go_to_part,
                    args=(lesson, each),
                )


def _show_experiment(lesson: Lesson, part: Part, demonstration: Demonstration) -> None:
    start, revealed = _result(part.key, demonstration.start), state.scene().learn.revealed
    words = opening(part, start, state.scene().notation)
    left, right = st.columns([5, 6], gap="large")
    with left:
        st.header(plain(part.title), anchor=False)
        st.markdown(words.introduction)
        if revealed and start.keep_setting:
            show_figures(start.setting, f"learn.setting.{part.key}", compact=True)
        if revealed:
            _show_verdict(lesson, part, words)
    with right:
        if revealed:
            _show_result(part, demonstration)
        else:
            show_figures(start.setting, f"learn.setting.{part.key}", compact=True)
            _ask(lesson, part, words)


def _ask(lesson: Lesson, part: Part, words: Opening) -> None:
    with st.container(border=True, key="learn-predict"):
        st.markdown(f"**Predict.** {words.question}")
        with st.container(horizontal=True, gap="xsmall"):
            for i, choice in enumerate(words.choices):
                st.button(
                    choice, key=f"learn.choice.{i}", wrap=True, on_click=place.answer, args=(lesson, part, i)
                )
        skip = (lesson, part, place.SKIPPED)
        st.button("Just show me", key="learn.skip", type="tertiary", on_click=place.answer, args=skip)


def _show_verdict(lesson: Lesson, part: Part, words: Opening) -> None:
    assert part.prediction
    chosen, right = place.answer_to(lesson, part), part.prediction.right
    with st.container(border=True, key="learn-verdict", gap="xsmall"):
        st.markdown(words.question)
        answer = f"**{words.choices[right]}**"
        if chosen == right:
            st.success(f"You predicted it: {answer}", icon=":material/check:")
        elif chosen is None or chosen == place.SKIPPED:
            st.info(f"The answer: {answer}")
        else:
            st.info(f"You said “{words.choices[chosen]}”. The answer: {answer}", icon=":material/lightbulb:")
        again = (lesson, part, None)
        st.button("Hide the result", key="learn.hide", type="tertiary", on_click=place.answer, args=again)


@state.fragment
def _show_result(part: Part, demonstration: Demonstration) -> None:
    scene, key = state.scene(), f"{_SLIDER}.{part.key}"
    st.session_state[key] = position = demonstration.position(scene.learn.position)

    def store() -> None:
        state.update_scene(learn={"position": st.session_state[key]})

    label, positions = demonstration.label, demonstration.positions
    if isinstance(position, str):
        st.segmented_control(
            label, positions, key=key, on_change=store, required=True, label_visibility="collapsed"
        )
    else:
        st.select_slider(label, positions, key=key, on_change=store)
    result = _result(part.key, position)
    show_figures(result.figures, f"learn.figure.{part.key}")
    with st.container(key="learn-explanation"):
        st.markdown(explanation(part, position, result, scene.notation))
    with st.container(horizontal=True):
        for opened in result.scenes:
            if st.button(
                f"Open in {opened.page.title()}", key=f"learn.in.{opened.page}", icon=":material/open_in_new:"
            ):
                open_example(opened)


def _show_grid(lesson: Lesson, grid: Grid) -> None:
    with st.container(key="learn-grid", gap="xsmall"):
        for row, (claim, cells) in enumerate(grid.rows):
            label, rest = st.columns([1, 3], vertical_alignment="center", gap="xsmall")
            label.markdown(f"**{plain(claim)}**")
            with rest.container(horizontal=True, gap="xsmall", wrap=False):
                for i, (column, cell) in enumerate(zip(grid.columns, cells, strict=True)):
                    st.button(
                        f"**{plain(column)}:** {plain(cell.words)}",
                        key=f"learn.cell.{row}.{i}",
                        width="stretch",
                        wrap=True,
                        on_click=place.go_to_result,
                        args=(lesson, cell.part, cell.position),
                    )


def _show_way_on(lesson: Lesson, part: Part, lessons: place.Lessons) -> None:
    stops = [(each, p) for each in lessons.values() if isinstance(each, Lesson) for p in each.parts]
    here = next(i for i, (each, p) in enumerate(stops) if p is part)
    table = next((p for p in lesson.parts if p.grid and p is not part), None)
    with st.container(horizontal=True, key="learn-way-on"):
        if here:
            st.button("Back", key="learn.back", on_click=place.go_to_part, args=stops[here - 1])
        if table:
            st.button(
                plain(table.title),
                key="learn.table",
                icon=":material/table:",
                on_click=place.go_to_part,
                args=(lesson, table),
            )
        st.space("stretch")
        if lesson.practice and part is lesson.parts[-1] and st.button("Practise this", key="learn.practise"):
            state.open_scene(state.scene().changed(page="practice", practice={"kind": lesson.practice}))
        ready = state.scene().learn.revealed or not part.prediction
        if here + 1 == len(stops):
            return
        following, next_part = stops[here + 1]
        label = f"Next: {next_part.title}" if following is lesson else f"Next lesson: {following.title}"
        st.button(
            plain(label),
            key="learn.next",
            type="primary" if ready else "secondary",
            wrap=True,
            on_click=place.go_to_part,
            args=stops[here + 1],
        )
