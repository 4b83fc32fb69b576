"""Compare: methods on the same episodes, over many runs."""

import streamlit as st

from mcpe_engine.experiments.figures import figure_shown
from pages.ui import state
from pages.ui.compare import bias_view, controls, curves_view, maps_view, sweep_view
from pages.ui.compare.variations import variations_in_words
from pages.ui.text import plain

VIEWS = {
    "maps": ("Maps", maps_view.show),
    "curves": ("Curves", curves_view.show),
    "bias": ("Bias and variance", bias_view.show),
    "sweep": ("Sweep α", sweep_view.show),
}

st.html(controls.STYLE)
controls.open_linked_figure()
with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    st.segmented_control(
        "View",
        VIEWS,
        format_func=lambda view: VIEWS[view][0],
        required=True,
        label_visibility="collapsed",
        **state.bind("compare.view"),
    )
    controls.figure_buttons()
controls.experiment_row()
scene = state.scene()
with st.container():  # always there, so that what follows keeps its place and is not drawn anew
    if figure := figure_shown(scene):
        st.markdown(f"**{figure.title}.** {figure.caption}")
    if varied := variations_in_words(scene.world):
        st.markdown(plain(varied))
VIEWS[scene.compare.view][1](scene)
