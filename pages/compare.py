"""Compare: methods on the same episodes, over many runs."""

import streamlit as st

from mcpe_engine.experiments.figures import figure_shown
from pages.ui import state
from pages.ui.compare import bias_view, controls, curves_view, maps_view, sweep_view

VIEWS = {
    "maps": ("Maps", maps_view.show),
    "curves": ("Curves", curves_view.show),
    "bias": ("Bias and variance", bias_view.show),
    "sweep": ("Sweep α", sweep_view.show),
}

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
caption = st.container()  # always there, so that what follows keeps its place and is not drawn anew
if figure := figure_shown(state.scene()):
    caption.markdown(f"**{figure.title}.** {figure.caption}")
VIEWS[state.scene().compare.view][1](state.scene())
