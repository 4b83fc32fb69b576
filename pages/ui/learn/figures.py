"""Draws a demonstration's figures with the app's own charts and maps."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from mcpe_engine.experiments.series import Series
from mcpe_engine.explanation import reward_symbol
from mcpe_engine.lessons.figures import Backup, Bars, Figure, Lines, Map, Refusal, Spread, Stack, Table
from mcpe_engine.lessons.prose import shown
from pages.ui import state
from pages.ui.charts.figures import bars_chart, curves_chart, histogram_chart, stack_chart
from pages.ui.charts.style import Chart
from pages.ui.charts.view import show_chart
from pages.ui.learn.backups import show_backups
from pages.ui.text import plain
from pages.ui.world.view import show_world


def show_figures(figures: Sequence[Figure], key: str, *, compact: bool = False) -> None:
    """Neighbours of one kind stand side by side, so that they can be compared."""
    height = 230 if compact or len(figures) > 1 else 290
    for row, (kind, group) in enumerate(groupby(figures, type)):
        alike = list(group)
        if kind is Backup:
            show_backups([each for each in alike if isinstance(each, Backup)], key)
            continue
        beside = len(alike) > 1 and kind is not Table
        places = st.columns(len(alike)) if beside else [st.container()] * len(alike)
        for i, (place, figure) in enumerate(zip(places, alike, strict=True)):
            with place:
                _show(figure, f"{key}.{row}.{i}", height)


def _show(figure: Figure, key: str, height: int) -> None:
    if isinstance(figure, Lines | Bars | Spread | Stack):
        show_chart(chart_of(figure), key=key, height=height + 50 * (height < 290))
        return
    with st.container(gap="xsmall"):
        st.markdown(f"**{plain(figure.title)}**")
        if isinstance(figure, Map):
            options = {name: getattr(figure, name) for name in ("limits", "untouched", "lit", "path")}
            show_world(
                figure.world,
                figure.values,
                key=key,
                height=height,
                legend=False,
                label=figure.title,
                **options,
            )
        elif isinstance(figure, Table):
            st.markdown(_as_markdown(figure))
        elif isinstance(figure, Refusal):
            st.info(plain(figure.reason), icon=":material/block:")


def chart_of(figure: Lines | Bars | Spread | Stack) -> Chart:
    if isinstance(figure, Lines):
        return curves_chart(**figure._asdict())
    if isinstance(figure, Bars):
        return bars_chart(**figure._asdict())
    if isinstance(figure, Spread):
        return histogram_chart(**figure._asdict())
    return stack_chart(
        figure.title,
        figure.episodes,
        figure.bias_squared,
        figure.variance,
        method=figure.method,
        theory=[Series("Exact MSE", figure.episodes, figure.exact_mse, role="exact")],
        log_x=True,
        y_range=(0, figure.top),
        marks=figure.marks,
    )


def _as_markdown(table: Table) -> str:
    header = [title.replace("[[r_t]]", reward_symbol(state.scene().notation)) for title in table.header]
    lines = [[plain(shown(cell, "4")) for cell in row] for row in (header, *table.rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
