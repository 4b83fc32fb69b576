"""Build: paint a grid or write a table of transitions, and watch its exact values follow."""

import streamlit as st

from mcpe_engine.problems.loading import spec_of
from mcpe_engine.problems.spec import GridSpec
from pages.ui import state
from pages.ui.build.canvas import show_canvas
from pages.ui.build.files import show_file_buttons
from pages.ui.build.policies import show_policies
from pages.ui.build.settings import show_grid_settings, show_variations
from pages.ui.build.summary import show_figures, show_notes
from pages.ui.build.table import show_table, show_table_settings
from pages.ui.components import bundle
from pages.ui.text import input_errors

st.html(f"<style>{bundle('build/page.css')[1]}</style>")
world = state.scene().world
spec = spec_of(world)

with st.container(horizontal=True, gap="xsmall"):
    show_file_buttons(spec)
    st.space("stretch")
    if st.button("Compare methods"):
        st.switch_page(state.script_of("compare"))
    if st.button("Step through it", type="primary", icon=":material/play_arrow:"):
        st.switch_page(state.script_of("step"))

picture, controls = st.columns([2, 1] if isinstance(spec, GridSpec) else [6, 5], gap="medium")
with picture, input_errors():
    show_canvas(world)
if isinstance(spec, GridSpec):
    with controls:
        show_figures(world)
        show_grid_settings(spec)
        show_policies(spec)
        show_notes(world)
        show_variations(spec)
else:
    with picture:
        show_figures(world)
        show_notes(world)
        show_variations(spec)
    with controls:
        show_table(spec)
        show_table_settings(spec)
        show_policies(spec)
