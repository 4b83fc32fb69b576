"""Teach: write an assignment, hand it out, and mark the class."""

import streamlit as st

from mcpe_engine.errors import InputError
from pages.ui.teach import draft
from pages.ui.teach.handing_out import show_export, show_handing_out, show_preview
from pages.ui.teach.marking import show_marking
from pages.ui.teach.stages import stages
from pages.ui.teach.student import STYLE
from pages.ui.teach.writing import show_writing
from pages.ui.text import input_errors, plain, show_error

STAGES = ("Write", "Preview", "Hand out", "Mark", "Export")

st.html(STYLE)
with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader(plain(draft.current().get("title") or "Untitled assignment"), anchor=False, width="stretch")
    draft.show_file_menu()

# In a container that is always there, so that a note's coming and going does not redraw the fields below.
with st.container(key="teach-notes"):
    draft.show_maths_notes()

write, preview, hand_out, mark, export = stages(STAGES, "teach.stage")
if write.open:
    with write, input_errors():
        show_writing()
else:
    later = [
        (preview, show_preview),
        (hand_out, show_handing_out),
        (mark, show_marking),
        (export, show_export),
    ]
    tab, show = next(stage for stage in later if stage[0].open)
    with tab, input_errors():
        try:
            assignment = draft.assignment()
        except InputError as error:
            show_error(f"{error} Mend this under Write.")
        else:
            show(assignment)
