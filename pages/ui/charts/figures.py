"""The charts, built from the engine's series. Nothing here needs a running app."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcpe_engine.experiments.series import Histogram, Series, table_of
from pages.ui.charts.style import (
    NEUTRAL,
    Chart,
    Look,
    Trace,
    as_text,
    axis,
    faint,
    figure,
    looks,
    numbers,
    upright_lines,
)
from pages.ui.theme import DASHES, method_colour

Limits = tuple[float, float] | None
_HOVER = "%{x}: %{y:.4g}"
_MOST_MARKERS = 25


def curves_chart(
    title: str,
    series: Sequence[Series],
    x_title: str,
    y_title: str,
    *,
    log_x: bool = False,
    log_y: bool = False,
    y_range: Limits = None,
    marks: Sequence[tuple[float, str]] = (),
    markers: bool = False,
) -> Chart:
    """Lines with their bands. `marks` are labelled vertical lines."""
    main = [each for each in series if each.role == "main"]
    look_of = dict(zip(main, looks(each.method for each in main), strict=True))
    colours = {each.method: look.colour for each, look in look_of.items() if each.method}
    bands, lines, exact_lines = [], [], 0
    for each in series:
        if each.role == "main":
            group = f"{main.index(each)}"
            bands += _band(each, look_of[each].colour, group, log_x, log_y, y_range)
            lines.append(_line(each, look_of[each], markers) | {"legendgroup": group})
        elif each.role == "run":
            bands.append(_run_line(each, colours.get(each.method) or method_colour(each.method)))
        else:
            lines.append(_exact_line(each, exact_lines))
            exact_lines += 1
    x, y = _across(series, x_title, log_x), axis(y_title, log=log_y, limits=y_range)
    if log_y:
        y |= _log_ticks(y_range or np.concatenate([[], *(each.y for each in series)]))
    if not log_y and not y_range and all(np.all(np.nan_to_num(each.y) >= 0) for each in series):
        y["rangemode"] = "tozero"
    drawn = figure([*bands, *lines], x, y, **upright_lines(marks, log_x=log_x))
    return Chart(title, drawn, lambda: table_of(series, x_title, y_title))


def sweep_chart(
    title: str, series: Sequence[Series], x_title: str, y_title: str, *, y_range: Limits = None
) -> Chart:
    """A line for each setting, named at its lowest point where there is room."""
    if len(series) > 1:
        series = [replace(each, method="") for each in series]  # shades of one colour would be too alike
    chart = curves_chart(title, series, x_title, y_title, y_range=y_range, markers=True)
    points = []
    for each in series if len(series) > 1 else ():
        y = np.nan_to_num(each.y, nan=np.inf, posinf=np.inf)
        if y.min() < (y_range[1] if y_range else np.inf):
            points.append((float(y.min()), float(np.asarray(each.x)[y.argmin()]), each.label))
    if points:
        width, height = np.ptp(series[0].x), np.ptp(y_range or [y for y, *_ in points])
        labels = chart.figure["layout"]["annotations"]
        # Near α = 0 the lines plunge together, and would strike out any name.
        for low, x, text in sorted(point for point in points if point[1] > width / 8):
            if all(abs(x - other["x"]) > width / 12 or low - other["y"] > height / 16 for other in labels):
                labels.append({"text": as_text(text), "x": x, "y": low, "showarrow": False, "yshift": -11})
    return chart


def histogram_chart(
    title: str,
    histograms: Sequence[Histogram],
    x_title: str,
    *,
    exact: float | None = None,
    theory: Sequence[Series] = (),
) -> Chart:
    """Estimates over runs, with the exact value as a line, and any exact distribution laid over them."""
    traces = []
    for each, look in zip(histograms, looks(each.method for each in histograms), strict=True):
        traces.append(
            {
                "type": "scatter",
                "name": as_text(each.label),
                "x": numbers(np.repeat(each.edges, 2)),
                "y": numbers(np.r_[0, np.repeat(each.shares, 2), 0]),
                "mode": "lines",
                "line": {"color": look.colour, "dash": look.dash, "width": 2},
                "fill": "tozeroy",
                "fillcolor": faint(look.colour, 0.25),
                "hovertemplate": "%{x:.4g}: %{y:.1%}",
            }
        )
    traces += [_exact_line(each, i) for i, each in enumerate(theory)]
    y = axis("Share of runs") | {"tickformat": "~%", "rangemode": "tozero"}
    drawn = figure(
        traces, axis(x_title), y, **upright_lines([] if exact is None else [(exact, "exact value")])
    )
    bars = [Series(each.label, (each.edges[1:] + each.edges[:-1]) / 2, each.shares) for each in histograms]
    return Chart(
        title, drawn, lambda: table_of([*bars, *theory], f"{x_title} (middle of bin)", "Share of runs")
    )


def stack_chart(
    title: str,
    x: ArrayLike,
    bias_squared: ArrayLike,
    variance: ArrayLike,
    x_title: str = "Episodes",
    *,
    method: str = "",
    theory: Sequence[Series] = (),
    log_x: bool = False,
    y_range: Limits = None,
    marks: Sequence[tuple[float, str]] = (),
) -> Chart:
    """Bias² with the variance on top of it, so that the upper edge is the MSE."""
    colour = method_colour(method)
    total = np.add(bias_squared, variance)
    parts = [Series("Bias²", x, bias_squared), Series("Variance", x, variance), Series("MSE", x, total)]
    area = {"type": "scatter", "x": numbers(x), "mode": "lines", "hovertemplate": _HOVER}
    hatch = {"shape": "/", "fgcolor": colour, "bgcolor": faint(colour, 0.45), "size": 6}
    traces: list[dict[str, Any]] = [
        area
        | {"name": "Bias²", "y": numbers(bias_squared), "fill": "tozeroy", "fillpattern": hatch}
        | {"line": {"color": colour, "width": 1}},
        area
        | {
            "name": "+ variance = MSE",
            "y": numbers(total),
            "fill": "tonexty",
            "fillcolor": faint(colour, 0.2),
        }
        | {"line": {"color": colour, "width": 2.5}},
        *(_exact_line(each, i) for i, each in enumerate(theory)),
    ]
    y = axis("Squared error", limits=y_range) | {"rangemode": "tozero"}
    drawn = figure(traces, _across(parts, x_title, log_x), y, **upright_lines(marks, log_x=log_x))
    # Below the plot, a longer legend would squash one method's chart and so shrink its error to the eye.
    corner = {"x": 1, "xanchor": "right", "y": 1, "yanchor": "top", "bgcolor": "rgba(0,0,0,0)"}
    drawn["layout"]["legend"] = corner | {"traceorder": "normal"}
    return Chart(title, drawn, lambda: table_of([*parts, *theory], x_title, "Squared error"))


def bars_chart(
    title: str, series: Sequence[Series], x_title: str, y_title: str, *, log_y: bool = False
) -> Chart:
    """Bars side by side, with their intervals. `x` may be names or numbers."""
    traces = []
    for each, look in zip(series, looks(each.method for each in series), strict=True):
        trace = _points(each)
        if each.role == "exact":
            dash = {"symbol": "line-ew-open", "size": 22, "color": NEUTRAL, "line": {"width": 3}}
            trace |= {"type": "scatter", "mode": "markers", "marker": dash}
        else:
            pattern = {"shape": look.pattern, "fillmode": "overlay", "solidity": 0.2}
            del trace["mode"]
            trace |= {"type": "bar", "marker": {"color": look.colour, "pattern": pattern}}
        if each.low is not None and each.high is not None:
            up, down = numbers(np.subtract(each.high, each.y)), numbers(np.subtract(each.y, each.low))
            trace["error_y"] = {
                "array": up,
                "arrayminus": down,
                "color": NEUTRAL,
                "thickness": 1.2,
                "width": 2,
            }
        traces.append(trace)
    across = _across(series, x_title)
    drawn = figure(traces, across, axis(y_title, log=log_y), barmode="group", showlegend=len(series) > 1)
    return Chart(title, drawn, lambda: table_of(series, x_title, y_title))


def _is_named(each: Series) -> bool:
    return np.asarray(each.x).dtype.kind not in "iuf"


def _log_ticks(heights: Any) -> dict[str, Any]:
    """Plotly would label every digit of every decade, which a short chart has no room for."""
    heights = np.asarray(heights, float)
    heights = heights[np.isfinite(heights) & (heights > 0)]
    decades = float(np.ptp(np.log10(heights))) if heights.size else 0
    return {} if decades < 0.7 else {"dtick": "D2" if decades < 2 else int(np.ceil(decades / 6))}


def _across(series: Sequence[Series], title: str, log: bool = False) -> dict[str, Any]:
    if any(map(_is_named, series)):
        return axis(title) | {"type": "category"}
    return axis(title, log=log) | ({"dtick": 1, "tickformat": ","} if log else {})


def _points(each: Series) -> dict[str, Any]:
    return {
        "type": "scatter",
        "name": as_text(each.label),
        "x": [as_text(name) for name in np.asarray(each.x)] if _is_named(each) else numbers(each.x),
        "y": numbers(each.y),
        "mode": "lines",
        "hovertemplate": _HOVER,
    }


def _line(each: Series, look: Look, markers: bool) -> Trace:
    trace = _points(each) | {"line": {"color": look.colour, "dash": look.dash, "width": 2.5}}
    if markers or np.size(each.x) == 1:
        marker = {"symbol": look.symbol, "size": 6, "maxdisplayed": _MOST_MARKERS}
        trace |= {"mode": "lines+markers", "marker": marker, "line": {"color": look.colour, "width": 1.8}}
    return trace


def _run_line(each: Series, colour: str) -> Trace:
    """`meta` says which run it is, for whoever handles a click. Only points with markers can be clicked."""
    look = {"line": {"color": faint(colour, 0.7), "width": 1}, "marker": {"opacity": 0, "size": 2}}
    return (
        _points(each) | look | {"mode": "lines+markers", "showlegend": False, "meta": [each.method, each.run]}
    )


def _exact_line(each: Series, index: int) -> Trace:
    return _points(each) | {
        "line": {"color": NEUTRAL, "dash": DASHES[(2 + index) % len(DASHES)], "width": 2.5}
    }


def _band(each: Series, colour: str, group: str, log_x: bool, log_y: bool, y_range: Limits) -> list[Trace]:
    if each.low is None or each.high is None:
        return []
    x, y, low, high = (np.asarray(part, float) for part in (each.x, each.y, each.low, each.high))
    if log_y:
        low = np.maximum(low, y / 100)  # a log axis has no place for the part below zero
    kept = np.isfinite(low) & np.isfinite(high) & ((x > 0) | (not log_x)) & ((low > 0) | (not log_y))
    if y_range:  # the band of a line that has diverged would cover the whole chart
        kept &= np.abs(y - np.mean(y_range)) <= 1.5 * np.ptp(y_range)
    x, low, high = x[kept], low[kept], high[kept]
    outline = {"x": numbers(np.r_[x, x[::-1]]), "y": numbers(np.r_[high, low[::-1]])}
    look = {"fill": "toself", "fillcolor": faint(colour, 0.18), "mode": "none", "hoverinfo": "skip"}
    return [{"type": "scatter", "showlegend": False, "legendgroup": group} | outline | look]
