"""Preview, Hand out and Export."""

from functools import lru_cache

import streamlit as st

from mcpe_engine.exercises.marking import mark
from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import Assignment, Handout
from mcpe_engine.teaching.exports import EXPORTS, export_assignment, export_name, most_variants
from mcpe_engine.teaching.handing_out import checked_handout, handout_file_name, handout_link
from mcpe_engine.teaching.identity import MAX_ID_CHARACTERS, digest
from mcpe_engine.teaching.maths import prose
from mcpe_engine.teaching.printing import counted
from mcpe_engine.teaching.variants import Variants
from pages.ui import state
from pages.ui.practice.form import answers_in
from pages.ui.shell.share import show_link
from pages.ui.teach import draft
from pages.ui.teach.prose import show_prose, show_set_question
from pages.ui.teach.student import PAGE_WIDTH, show_heading
from pages.ui.teach.work import own_work
from pages.ui.text import plain

_LIGHT_EXPORT = 300  # questions in all


def show_preview(assignment: Assignment) -> None:
    with st.container(width=PAGE_WIDTH):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            student = st.text_input("As the student with this ID", "s001", MAX_ID_CHARACTERS, width=220)
            marked = st.toggle("Mark my answers and show the key")
        show_prose(*prose(assignment.instructions))
        variants = Variants(assignment)
        for index, item in enumerate(assignment.questions):
            question, key = variants.one(index, student)
            name = f"preview-{index}-{digest(repr(question))}"
            marks = mark(question, key, answers_in(question, name), assignment.follow_through)
            with st.container(border=True):
                show_heading(assignment, index, question)
                show_set_question(question, name, verdicts=marks.verdicts if marked else None)
                if marked and key.right:
                    st.info(
                        plain(f"{round(marks.score * item.points, 2):g} of {item.points:g}. {marks.message}")
                    )
                    show_prose(*question.answer_blocks(key.shown()))
                if marked:
                    show_prose(*prose(getattr(item, "solution", "")))


@lru_cache(maxsize=16)
def _handout(assignment_json: str) -> Handout:
    return checked_handout(Assignment.model_validate_json(assignment_json))


def show_handing_out(assignment: Assignment) -> None:
    handout = _handout(assignment.model_dump_json())
    link = handout_link(handout, state.address_of("practice"))
    for_students, for_you = st.columns(2, gap="large")
    with for_students:
        st.markdown("**For your students.** Post the link or the file. Neither holds an answer.")
        if link is None:
            st.info("This assignment is too large for a link. Students open the file on the Practice page.")
        with show_link(link, key="teach-link") if link else st.container():
            st.download_button(
                "Handout file",
                links.to_file(handout),
                handout_file_name(handout),
                "application/json",
                on_click="ignore",
                icon=":material/download:",
            )
            if link:
                st.link_button("Try the link", link, icon=":material/open_in_new:")
    with for_you:
        st.markdown("**For you.** Save the assignment, with its answers. Marking needs it.")
        draft.show_save_button("teach-save-before-handing-out")
        st.markdown(
            "1. In your course system, set an assignment that takes a file upload (`.json`).\n"
            "2. Tell the class which ID to type: their student number, username or email address.\n"
            "3. Each student gets their own numbers, and uploads the one file that they download.\n"
            "4. Download all the submissions as a zip, and bring it to **Mark**."
        )
        st.caption(
            "You can still mend wording, points, tolerances and right answers after handing out. "
            "Any solver, this app included, can work out numerical answers, so treat it as open-book."
        )


def show_export(assignment: Assignment) -> None:
    _handout(assignment.model_dump_json())
    with st.container(width=PAGE_WIDTH):
        st.markdown(
            "Let your course system set and mark the questions, or print them. These files hold the key."
        )
        target = st.radio("Export as", EXPORTS, format_func=lambda name: EXPORTS[name].title, horizontal=True)
        count = st.number_input("Variants of each question", 1, most_variants(assignment), 20, width=220)
        content = own_work(
            "teach.export",
            (assignment, target, count),
            lambda workers: export_assignment(assignment, target, count, workers)[1],
            heavy=count * len(assignment.questions) > _LIGHT_EXPORT,
        )
        if content:
            st.download_button(
                f"Download {counted(count, 'variant')} ({max(len(content) / 1e6, 0.1):.1f} MB)",
                lambda: content,
                export_name(assignment, target),
                on_click="ignore",
                type="primary",
                icon=":material/download:",
            )
        st.markdown(plain(EXPORTS[target].advice))
        if target in ("moodle", "canvas"):
            st.caption(
                "A course system gives no follow-through credit. This format has not been tried on a running "
                "system, so preview a question there before you publish."
            )
