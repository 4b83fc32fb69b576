"""Every method's answer in one table, then one method's worked solution and its downloads."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from mcpe_engine.episodes.writing import episodes_as_csv, episodes_as_text
from mcpe_engine.errors import InputError
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from mcpe_engine.solving import shown, states_with_values
from mcpe_engine.spreadsheets import csv_text, safe_cell
from mcpe_engine.worked.document import Document, Table
from mcpe_engine.worked.html import as_html
from mcpe_engine.worked.latex import as_latex
from mcpe_engine.worked.solution import MOST_EVENTS, combined
from pages.ui import state
from pages.ui.solve.difference import show_difference
from pages.ui.solve.document import show_blocks, show_document
from pages.ui.solve.work import Solution, worked
from pages.ui.text import input_errors, plain

STATES_AS_COLUMNS = 10
MOST_STEPS_AS_TEXT = 100_000
MOST_STEPS_AS_CSV = 500_000
MOST_STEPS_IN_STEP = 5_000
_LONGEST_FRACTION = 9  # characters


def show_answers(solution: Solution) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        gamma = solution.gamma if solution.fractions else float(solution.gamma)
        st.subheader(f"Answers, with γ = {shown(gamma, digits=6)}", anchor=False, width="content")
        st.segmented_control(
            "Numbers",
            ["fractions", "decimals"],
            format_func=str.capitalize,
            required=True,
            label_visibility="collapsed",
            **state.bind("solve.numbers"),
        )
    states, answers = states_with_values(solution.episodes), solution.answers.values()
    if len(states) <= STATES_AS_COLUMNS:
        rows = [
            [_unbroken(each.method.label), *(_briefly(each.estimate.values[s]) for s in states)]
            for each in answers
        ]
        with st.container(key="solve-answers"):
            show_blocks(Table(["Method", *(f"V({s})" for s in states)], rows))
        if any(cell.startswith("≈") for row in rows for cell in row):
            st.caption("≈ marks a long fraction, rounded. The worked solution has it in full.")
    else:
        columns = {each.method.label: [shown(each.estimate.values[s]) for s in states] for each in answers}
        pinned = {"State": st.column_config.TextColumn(pinned=True)}
        # The table has an export button of its own, which does not guard against formulas.
        table = {"State": list(map(safe_cell, states)), **columns}
        st.dataframe(table, hide_index=True, height=320, column_config=pinned, alt="Each method's answer")
    for note in _notes(solution):
        st.caption(plain(note))


def _unbroken(label: str) -> str:
    return label.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


def _briefly(value: Number | None) -> str:
    """One long fraction would push the other states off a phone's screen."""
    text = shown(value)
    if value is None or "/" not in text or len(text) <= _LONGEST_FRACTION:
        return text
    return f"≈ {shown(float(value))}"


def _notes(solution: Solution) -> list[str]:
    """Each note once, with the methods that it is about."""
    methods_by_note: dict[str, list[str]] = {}
    for each in solution.answers.values():
        title = each.method.entry.title
        refused = each.method.needs_endings and solution.episodes.cut_off.any()
        why = (
            "no number, as a cut-off episode has no complete return. To drop or keep such episodes, see More."
        )
        for note in [why] if refused else each.notes:
            methods_by_note.setdefault(note, []).append(title)
    if solution.left_out:
        methods_by_note["too much work for this page. Use mcpe estimate."] = solution.left_out
    return [
        note if len(titles) == len(solution.answers) else f"{', '.join(titles)}: {note[0].lower()}{note[1:]}"
        for note, titles in methods_by_note.items()
    ]


def show_worked_solution(solution: Solution) -> None:
    st.subheader("Worked solution", anchor=False)
    if state.scene().solve.method not in solution.answers:
        state.update_scene(solve={"method": next(iter(solution.answers))})
    titles = {name: each.method.entry.title for name, each in solution.answers.items()}
    scene = state.scene()
    name = scene.solve.method
    with st.container(horizontal=True, gap="xsmall"):
        st.selectbox(
            "Method to work out",
            list(titles),
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            filter_mode=None,
            width=360,
            **state.bind("solve.method"),
        )
        opens = st.button("Open in Step", icon=":material/play_arrow:", key="solve.step")
        with st.popover("Download", icon=":material/download:"), st.container(gap=None):
            _downloads(solution, name, scene)
    if opens:
        with input_errors():
            _open_in_step(solution, name, scene)
    with st.expander("Why is my answer different?", icon=":material/help:"):
        show_difference(solution, name)
    with st.container(key="solve-worked"):
        show_document(worked(solution, name, scene.notation))


def _open_in_step(solution: Solution, name: str, scene: Scene) -> None:
    if solution.episodes.steps > MOST_STEPS_IN_STEP:
        raise InputError(
            f"Step takes up to {MOST_STEPS_IN_STEP:,} steps from here. Try the first few episodes."
        )
    step = StepScene(
        method=solution.answers[name].method.text,
        episodes=episodes_as_text(replace(solution.episodes, gamma=float(solution.gamma))),
        initial={state_name: float(value) for state_name, value in solution.initial.items()},
        fractions=solution.fractions,
    )
    state.open_scene(scene.changed(page="step", step=step))


def _downloads(solution: Solution, name: str, scene: Scene) -> None:
    def one() -> Document:
        return solution.worked(name, scene.notation, MOST_EVENTS)

    def every() -> Document:
        return combined(
            "Worked solutions", [solution.worked(n, scene.notation, MOST_EVENTS) for n in solution.answers]
        )

    def offer(label: str, file_name: str, make: Callable[[], str]) -> None:
        st.download_button(
            label, make, file_name, key=f"solve.{file_name}", on_click="ignore", type="tertiary"
        )

    episodes = replace(solution.episodes, gamma=float(solution.gamma))
    offer("This solution, to print", f"{name}.html", lambda: as_html(one()))
    offer("This solution, as LaTeX", f"{name}.tex", lambda: as_latex(one()))
    offer("Every method, to print", "solutions.html", lambda: as_html(every()))
    offer("Every method, as LaTeX", "solutions.tex", lambda: as_latex(every()))
    offer("The answers, as CSV", "answers.csv", lambda: _answers_as_csv(solution))
    if episodes.steps <= MOST_STEPS_AS_TEXT:
        offer("The episodes, as text", "episodes.txt", lambda: episodes_as_text(episodes))
    if episodes.steps <= MOST_STEPS_AS_CSV:
        offer("The episodes, as CSV", "episodes.csv", lambda: episodes_as_csv(episodes))


def _answers_as_csv(solution: Solution) -> str:
    answers = solution.answers.values()
    rows: list[list[object]] = [["state", *(each.method.label for each in answers)]]
    for name in states_with_values(solution.episodes):
        values = (each.estimate.values[name] for each in answers)
        rows.append([name, *(None if value is None else float(value) for value in values)])
    return csv_text(rows)
