"""One state's estimate over many runs: its histogram, and its error split into bias and variance."""

import numpy as np
import streamlit as st

from mcpe_engine.experiments import curves
from mcpe_engine.experiments.results import Comparison, MethodResult
from mcpe_engine.experiments.scoring import state_index
from mcpe_engine.numerals import show_number
from mcpe_engine.scenes.scene import Scene
from pages.ui.charts.view import show_chart, show_table
from pages.ui.compare import widgets
from pages.ui.compare.charts import distribution_chart, error_stacks, states_chart
from pages.ui.text import plain

_SPLITS = ("bias", "variance", "mse")
_HEIGHT = 300


def show(scene: Scene) -> None:
    view, row = scene.compare, widgets.control_row()
    with row:
        name = str(widgets.state_box(scene, allow_all=False))
        widgets.alpha_slider(view.methods)
    comparison = widgets.result_of(scene)
    if comparison is None:
        return
    with row:
        widgets.time_slider(comparison, view.at)
        widgets.step_button(scene, comparison, view.at, _extremes(comparison, name, view.at))
    histogram, stacks = (
        distribution_chart(comparison, name, view.at),
        error_stacks(comparison, name, log_x=True),
    )
    first, *others = st.columns([1.5, 1, 1][: 1 + len(stacks)])
    with first:
        show_chart(histogram, key="compare.histogram", height=_HEIGHT)
    others += [column for _ in range(len(stacks) // 3) for column in st.columns(3)]
    for place, (column, chart) in enumerate(zip(others, stacks, strict=False)):
        with column:
            show_chart(chart, key=f"compare.stack{place}", height=_HEIGHT)
    _summary(comparison, name, view.at)
    _every_state(comparison, view.at)
    dropped = len(comparison.methods) + len(comparison.refused) < len(set(view.methods))
    widgets.show_notes(comparison, *["DP draws no samples, so it has no bias or variance to show."] * dropped)


def _summary(comparison: Comparison, name: str, at: int | None) -> None:
    s, results = state_index(comparison.problem, name), curves.sampled(comparison)
    table = ["| Method | Bias | Variance | MSE |", "|---|--:|--:|--:|"]
    theories, shares = [], []
    for result in results:
        k = curves.snapshot_at(result, at)
        cells = [result.method.label, *(_with_error(result, measure, k, s) for measure in _SPLITS)]
        table.append(f"| {' | '.join(map(plain, cells))} |")
        if result.share[k, s] < 1:
            shares.append(
                f"{result.method.label} has an estimate in {100 * result.share[k, s]:.5g}% of runs."
            )
        if known := curves.theory_of(comparison, result, name):
            variance = "" if known.variance is None else f", variance {show_number(known.variance[k])}"
            here = f" Here that is bias {show_number(known.bias[k])}{variance}." * bool(
                np.isfinite(known.bias[k])
            )
            theories.append(f"In theory, {result.method.label}: {known.words}.{here}")
    k = curves.snapshot_at(results[0], at)
    value, spread = (show_number(part[s]) for part in curves.return_moments_at(comparison, results[0], k))
    facts = f"Exactly, V({name}) = {value}, and its return has variance σ² = {spread}."
    if (aimed_at := show_number(results[0].exact[k, s])) != value:
        facts += (
            f" It looks like other states, so estimates are measured against their first visit's {aimed_at}."
        )
    numbers, words = st.columns([3, 2])
    numbers.markdown("\n".join(table))
    numbers.caption(
        plain(" ".join(["± is one standard error.", *(shares or ["Every run has an estimate."])]))
    )
    words.markdown(plain(facts))
    if theories:
        words.caption(plain("\n".join(theories)))


def _with_error(result: MethodResult, measure: str, k: int, s: int) -> str:
    value, error = getattr(result, measure)[k, s], getattr(result, f"{measure}_se")[k, s]
    return show_number(value) + (f" ± {show_number(error, 2)}" if np.isfinite(error) else "")


def _extremes(comparison: Comparison, name: str, at: int | None) -> str:
    lines = []
    for result in curves.sampled(comparison):
        sample = result.samples[name][:, curves.snapshot_at(result, at)]
        if not np.isnan(sample).all():
            lowest, highest = np.nanargmin(sample) + 1, np.nanargmax(sample) + 1
            lines.append(f"{result.method.label}: lowest in run {lowest}, highest in run {highest}.")
    return "\n".join(lines)


def _every_state(comparison: Comparison, at: int | None) -> None:
    drawer = st.expander("Every state", key="compare.states", on_change="rerun")
    if not drawer.open:
        return
    with drawer:
        for measure in _SPLITS:
            show_chart(states_chart(comparison, measure, at), key=f"compare.states.{measure}", height=260)
        st.caption("Whiskers are 95% confidence intervals. The table has every stop of the slider.")
        show_table(
            lambda: curves.statistics_table(comparison),
            key="compare.statistics",
            file_stem="bias-variance",
            title="Bias, variance and MSE by state and checkpoint",
        )
