"""Error against the step size, for each n or λ."""

import streamlit as st

from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.experiments.sweeps import SYMBOLS, USUAL_ALPHAS, USUAL_VALUES, swept_parameter
from mcpe_engine.scenes.scene import Scene
from pages.ui import state
from pages.ui.charts.view import show_chart
from pages.ui.compare import widgets
from pages.ui.compare.charts import parameter_chart

_SCORES = {"average": "Mean over episodes", "final": "After the last"}


def show(scene: Scene) -> None:
    view, row = scene.compare, widgets.control_row()
    with row:
        if by := swept_parameter(parse_method(view.sweep_method)):
            _list_box(f"Values of {SYMBOLS[by]}", "sweep_values", view.sweep_values or USUAL_VALUES[by])
        _list_box("Step sizes α", "sweep_alphas", view.sweep_alphas or USUAL_ALPHAS)
        score = state.bind("compare.sweep_score")
        st.selectbox("Error", _SCORES, format_func=_SCORES.__getitem__, width=195, **score)
        widgets.state_box(scene, allow_all=True)
    comparison = widgets.result_of(scene)
    if comparison is None:
        return
    with row:
        widgets.step_button(scene, comparison)
    show_chart(parameter_chart(comparison, view), key="compare.sweep", height=400)
    widgets.show_notes(
        comparison, "Every setting learns from the same episodes. Bands are 95% confidence intervals."
    )


def _list_box(label: str, field: str, text: str) -> None:
    tie = widgets.tied(f"compare.{field}", text, lambda new: widgets.set_view(**{field: new}))
    st.text_input(label, max_chars=400, autocomplete="off", width=310, **tie)
