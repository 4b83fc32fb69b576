"""A chart on a page, with its table and downloads one click away."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from mcpe_engine.spreadsheets import csv_text, safe_cell
from pages.ui.charts.style import Chart
from pages.ui.text import plain


class PickedRun(NamedTuple):
    method: str
    run: int
    x: float


def show_chart(chart: Chart, *, key: str, height: int = 360, titled: bool = True) -> PickedRun | None:
    """Returns the single run that the reader has clicked on, if the chart has any."""
    import plotly.graph_objects as go

    runs = {i: trace["meta"] for i, trace in enumerate(chart.figure["data"]) if "meta" in trace}
    with st.container(gap=None):
        if titled:
            st.markdown(f"**{plain(chart.title)}**")
        event: Any = st.plotly_chart(
            # The tests validate every kind of figure; doing so on each rerun would cost more than the rest.
            go.Figure(chart.figure, _validate=False),
            key=key,
            height=height,
            config=chart.config,
            alt=f"{chart.title}. Its table follows.",
            on_select="rerun" if runs else "ignore",
            selection_mode="points",
        )
        show_table(
            chart.table,
            key=key,
            file_stem=chart.file_stem,
            title=chart.title,
            page=chart.as_html,
            picture=lambda: st.caption("The camera on the chart saves a picture.", width="content"),
        )
    for point in event.selection.points if runs else ():
        if point.get("curve_number") in runs:
            method, run = runs[point["curve_number"]]
            return PickedRun(method, run, point["x"])
    return None


def show_table(
    table: Callable[[], list[list[Any]]],
    *,
    key: str,
    file_stem: str,
    title: str,
    page: Callable[[], str] | None = None,
    picture: Callable[[], object] | None = None,
) -> None:
    """A header and rows, which are not worked out until the reader opens them."""
    drawer = st.expander("Table and downloads", key=f"{key}.table", on_change="rerun", type="compact")
    if not drawer.open:
        return
    header, *rows = table()
    files = [("Data (CSV)", "csv", lambda: csv_text(table()).encode("utf-8-sig"))]
    if page:
        files.append(("Chart (HTML)", "html", lambda: page().encode()))
    with drawer:
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, kind, make in files:
                st.download_button(
                    label,
                    make,
                    f"{file_stem}.{kind}",
                    f"text/{kind}",
                    key=f"{key}.{kind}",
                    on_click="ignore",
                    icon=":material/download:",
                )
            if picture:
                picture()
        # The table has an export button of its own, which does not guard against formulas.
        columns = {safe_cell(name): [_guarded(row[i]) for row in rows] for i, name in enumerate(header)}
        st.dataframe(
            columns, hide_index=True, height=min(300, 38 + 35 * len(rows)), placeholder="", alt=title
        )


def _guarded(cell: Any) -> Any:
    return safe_cell(cell) if isinstance(cell, str) else cell
