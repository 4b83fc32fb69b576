"""What all charts share: their type, their layout, and how series are told apart."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pages.ui.theme import DASHES, METHOD_COLOURS, method_colour

NEUTRAL = "#7d8590"  # readable on both themes
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star", "cross", "hexagon")
PATTERNS = ("", "/", ".", "\\", "x", "-")
_SPARE_COLOURS = [
    METHOD_COLOURS[name]
    for name in (
        *("first-visit", "td0", "constant-alpha", "td-lambda", "n-step"),
        *("incremental", "every-visit", "off-policy-td0", "per-decision-is", "dp"),
    )
]

Trace = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    figure: dict[str, Any]  # Plotly's data and layout, as plain JSON
    table: Callable[[], list[list[Any]]]  # a header and rows, made only if someone asks

    @property
    def file_stem(self) -> str:
        return re.sub(r"[^a-z0-9]+", "-", self.title.lower()).strip("-")[:80] or "chart"

    @property
    def config(self) -> dict[str, Any]:
        """Plotly's options: a picture to download and a zoom, and nothing that leaves the page."""
        return {
            "displaylogo": False,
            "displayModeBar": True,
            "modeBarButtons": [["zoom2d", "resetScale2d", "toImage"]],
            "toImageButtonOptions": {"format": "png", "scale": 3, "filename": self.file_stem},
            "responsive": True,
        }

    def as_html(self) -> str:
        """A page that works with no network."""
        import plotly.io

        layout = self.figure["layout"] | {"title": {"text": as_text(self.title)}, "margin": {"t": 60}}
        figure = {"data": self.figure["data"], "layout": layout}
        return plotly.io.to_html(figure, self.config, include_plotlyjs=True, validate=False)


class Look(NamedTuple):
    colour: str
    dash: str
    symbol: str
    pattern: str


def looks(methods: Iterable[str]) -> list[Look]:
    """A method has its colour and its variants are shades of it, but none differ by colour alone."""
    names = [method.partition(":")[0].strip() for method in methods]
    totals, seen, found = Counter(names), Counter[str](), []
    for i, name in enumerate(names):
        if name:
            spread = (seen[name] / (totals[name] - 1) - 0.5) if totals[name] > 1 else 0
            colour = _shade(method_colour(name), spread * min(0.2 * totals[name], 0.8))
        else:
            colour = _SPARE_COLOURS[seen[name] % len(_SPARE_COLOURS)]
        seen[name] += 1
        found.append(
            Look(colour, DASHES[i % len(DASHES)], SYMBOLS[i % len(SYMBOLS)], PATTERNS[i % len(PATTERNS)])
        )
    return found


def _shade(colour: str, darker: float) -> str:
    toward = 0 if darker > 0 else 255
    return "#" + bytes(round(c + (toward - c) * abs(darker)) for c in bytes.fromhex(colour[1:])).hex()


def faint(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def as_text(text: object) -> str:
    """Plotly reads HTML, %{templates} and $TeX$ in its labels; entities show such text as it is."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def numbers(values: ArrayLike) -> list[float | None]:
    """Seven figures are more than a chart can show, and make it less than half the size to send."""
    return [float(f"{x:.7g}") if abs(x) < 1e300 else None for x in np.asarray(values, float).tolist()]


def axis(title: str, *, log: bool = False, limits: tuple[float, float] | None = None) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "title": {"text": as_text(title), "standoff": 8},
        "automargin": True,
        "zeroline": False,
    }
    settings |= {"type": "log" if log else "linear", "exponentformat": "power", "minorloglabels": "complete"}
    settings |= {"minexponent": 6, "separatethousands": True}
    if log:
        settings["tickformat"] = ",.6~g"
    if limits:
        settings["range"] = numbers(np.log10(limits) if log else limits)
    return settings


def figure(traces: list[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> dict[str, Any]:
    shared = {
        "template": {"layout": {"hoverlabel": {"namelength": -1}}},  # Streamlit merges its theme into this
        "margin": {"l": 8, "r": 12, "t": 28, "b": 8},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
        "modebar": {"color": NEUTRAL, "bgcolor": "rgba(0,0,0,0)"},
        "showlegend": True,
        "hovermode": "closest",
        "dragmode": False,  # a finger on a chart scrolls the page
        "xaxis": x,
        "yaxis": y,
    }
    return {"data": traces, "layout": shared | layout}


def upright_lines(marks: Iterable[tuple[float, str]], *, log_x: bool = False) -> dict[str, Any]:
    """Layout for labelled vertical lines."""
    line = {"color": NEUTRAL, "width": 1.5, "dash": "dot"}
    marks = [(float(x), text) for x, text in marks if np.isfinite(x) and (x > 0 or not log_x)]
    return {
        "shapes": [
            {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}
            for x, _ in marks
        ],
        "annotations": [
            {
                "text": as_text(text),
                "x": float(np.log10(x)) if log_x else x,
                "yref": "paper",
                "y": 1,
                "yanchor": "bottom",
                "xanchor": "right",
                "showarrow": False,
            }
            for x, text in marks
            if text
        ],
    }
