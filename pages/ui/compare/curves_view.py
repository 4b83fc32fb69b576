"""Learning curves."""

import streamlit as st

from mcpe_engine.experiments import curves
from mcpe_engine.scenes.scene import Scene
from pages.ui import state
from pages.ui.charts.view import show_chart
from pages.ui.compare import widgets
from pages.ui.compare.charts import learning_charts, profile_chart, profile_for
from pages.ui.text import plain
from pages.ui.work import run_experiment

_SCALES = {"linear": "Linear", "log-x": "Log x", "log-y": "Log y", "log-log": "Log x and y"}
_AXES = {"episodes": "Episodes", "steps": "Steps"}


def show(scene: Scene) -> None:
    view, row = scene.compare, widgets.control_row()
    with row:
        measure = state.bind("compare.measure")
        st.selectbox("Show", curves.MEASURES, format_func=curves.MEASURES.__getitem__, width=135, **measure)
        widgets.state_box(scene, allow_all=view.measure == "rms")
        widgets.alpha_slider(view.methods)
        with st.popover(f"By {view.axis}, {_SCALES[view.scale].lower()}", key="compare.axes"):
            for label, names, field in ("Count", _AXES, "axis"), ("Scale", _SCALES, "scale"):
                st.radio(label, names, format_func=names.__getitem__, **state.bind(f"compare.{field}"))
        if view.measure in ("rms", "estimate"):
            st.toggle("Single runs", **state.bind("compare.single_runs"))
    comparison = widgets.result_of(scene)
    if comparison is None:
        return
    charts = learning_charts(comparison, view)
    profile = profile_for(scene)
    if profile and (one_run := run_experiment(profile, key="compare.profile")):
        charts.append(profile_chart(one_run))
    picked = None
    for place, (column, chart) in enumerate(zip(st.columns([2, 1, 1][: len(charts)]), charts, strict=True)):
        with column:
            picked = show_chart(chart, key=f"compare.curves{place}", height=380) or picked
    with row:
        st.space("stretch")
        if picked is None:
            widgets.step_button(scene, comparison)
        else:
            result = comparison.methods[picked.method]
            rounds = curves.round_at(result, picked.x, view.axis == "steps")
            label = f"Open run {picked.run + 1}, {result.method.unit} {rounds:,}, in Step"
            if st.button(plain(label), type="primary", icon=":material/footprint:", key="compare.picked"):
                state.open_scene(widgets.step_scene(scene, picked.method, picked.run, rounds))
    traces = [trace for chart in charts for trace in chart.figure["data"]]
    notes = ["Bands are 95% confidence intervals for the mean over runs."] * any("fill" in t for t in traces)
    notes += ["Click a thin line to open that run in Step."] * any("meta" in trace for trace in traces)
    widgets.show_notes(comparison, *notes)
