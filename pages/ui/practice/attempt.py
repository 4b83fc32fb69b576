"""One question being worked on: the answers, their check, the hints and the solution."""

import secrets
from functools import partial

import streamlit as st

from mcpe_engine.exercises.kinds import generate
from mcpe_engine.exercises.marking import Marks, mark
from mcpe_engine.exercises.model import Exercise
from mcpe_engine.exercises.progress import Attempt
from mcpe_engine.scenes.practice import VARIANTS
from mcpe_engine.worked.document import Working
from pages.ui import state
from pages.ui.handover import open_example
from pages.ui.practice.form import answers_in, show_question
from pages.ui.practice.progress import load_progress, save_progress, show_progress
from pages.ui.solve.document import show_blocks
from pages.ui.text import plain

HINTS = 3


@state.fragment
def show_attempt() -> None:
    scene = state.scene()
    chosen = scene.practice
    name = f"{chosen.kind}-{chosen.difficulty}-{chosen.variant}"
    question, key = exercise = generate(
        chosen.kind, chosen.difficulty, chosen.variant, notation=scene.notation
    )
    progress = load_progress()
    attempt = progress.attempts.get(name, Attempt())
    marks = None if attempt.checked is None else mark(question, key, attempt.checked)

    asked, beside = st.columns([11, 9], gap="large")
    with asked:
        # A cell's tick or cross goes as soon as the cell is changed.
        now, checked = attempt.answers | answers_in(question, name), attempt.checked or {}
        verdicts = {c: v for c, v in marks.verdicts.items() if now.get(c) == checked.get(c)} if marks else {}
        show_question(
            question, name, attempt.answers, verdicts, on_change=partial(_act, "Type", name, exercise)
        )
        _show_buttons(name, exercise, attempt, is_done=attempt.solution_shown or bool(marks and marks.right))
        if marks:
            _show_feedback(marks)
        elif question.blanks:
            st.caption(f"Write 3/4, 0.75 or 0,75. Within {key.tolerance} is right.")
    with beside:
        if attempt.solution_shown:
            _show_solution(exercise)
        elif attempt.hints:
            with st.container(key="practice-hints"):
                hints = enumerate(key.hints()[: attempt.hints], 1)
                show_blocks(*(Working(hint.splitlines(), f"Hint {n} of {HINTS}") for n, hint in hints))
        show_progress(progress, chosen.kind)


def _show_buttons(name: str, exercise: Exercise, attempt: Attempt, is_done: bool) -> None:
    def button(label: str, *, primary: bool = False, disabled: bool = False) -> None:
        st.button(
            label,
            key=f"practice-{label}",
            type="primary" if primary else "secondary",
            disabled=disabled,
            on_click=_act,
            args=(label, name, exercise),
        )

    with st.container(horizontal=True, gap="xsmall", key="practice-buttons"):
        button("Check", primary=not is_done)
        button("Hint", disabled=attempt.hints >= HINTS or attempt.solution_shown)
        button("Solution", disabled=attempt.solution_shown)
        if st.button("Next", key="practice-Next", type="primary" if is_done else "secondary"):
            state.update_scene(practice={"variant": secrets.randbelow(VARIANTS)})
            st.rerun()


def _act(action: str, name: str, exercise: Exercise) -> None:
    """Whatever the action, the answers as they now stand are kept."""
    progress, kind = load_progress(), state.scene().practice.kind
    attempt = progress.attempts.get(name, Attempt())
    attempt.answers = answers_in(exercise.question, name)
    if action == "Check":
        attempt.checked = attempt.answers
        progress.count(kind, attempt, mark(*exercise, attempt.answers))
    elif action == "Hint":
        attempt.hints += 1
    elif action == "Solution":
        attempt.solution_shown = True
        progress.count(kind, attempt, None)
    progress.keep(name, attempt)
    save_progress(progress)


def _show_feedback(marks: Marks) -> None:
    verdicts = list(marks.verdicts.values())
    if marks.right:
        st.success(plain(marks.message), icon=":material/check:")
    elif set(verdicts) == {"blank"}:
        st.info("Give an answer first, or take a hint.", icon=":material/edit:")
    else:
        count = f"**{verdicts.count('right')} of {len(verdicts)} right.**"
        likely = " Likely mistake:" * (len(marks.mistakes) == 1)
        st.warning(f"{count}{likely} {plain(marks.message)}", icon=":material/lightbulb:")


def _show_solution(exercise: Exercise) -> None:
    question, key = exercise
    replay = key.replay()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.markdown("**Worked solution**", width="content")
        if replay and st.button("Replay in Step", icon=":material/play_arrow:"):
            open_example(replay)
    answer = question.answer_blocks(key.shown()) if question.blanks else []
    show_blocks(*answer, *key.solution().blocks)
