"""A still map of a world, with a number for each state."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from mcpe_engine.problems.drawing import Drawing, drawing
from mcpe_engine.problems.spec import World
from pages.ui.components import component
from pages.ui.world.files import WORLD_FILES

_mount = component("mcpe_world", *WORLD_FILES, "world/view.js")


def json_values(values: Iterable[Any]) -> list[float | None]:
    return [float(value) if value is not None and math.isfinite(value) else None for value in values]


def show_world(
    world: World | Drawing,
    values: Iterable[Any] | Mapping[str, Any] | None = None,
    *,
    key: str,
    scale: Literal["value", "error", "count"] = "value",
    limits: tuple[float, float] | None = None,
    untouched: Iterable[Any] | None = None,
    arrows: Literal["policy", "behaviour"] | None = None,
    lit: int | None = None,
    path: Sequence[int] = (),
    height: int = 360,
    legend: bool = True,
    label: str = "Values",
    missing: str = "no data",
    selectable: bool = False,
) -> int | None:
    """Draw `values`, by state index or by name, at most `height` pixels tall. Returns a state just picked."""
    picture = world if isinstance(world, dict) else drawing(world)
    if isinstance(values, Mapping):
        values = [values.get(name) for name in picture["names"]]
    low, high = json_values(limits or (None, None))
    shown = {
        "values": None if values is None else json_values(values),
        "scale": {"kind": scale, "low": low, "high": high},
        "untouched": None if untouched is None else [bool(flag) for flag in untouched],
        "arrows": arrows,
        "lit": None if lit is None else int(lit),
        "path": [int(state) for state in path],
        "legend": legend,
        "missing": missing,
    }
    data = {"drawing": picture, "shown": shown, "label": label, "height": height, "selectable": selectable}
    return _mount(key=key, data=data, on_picked_change=lambda: None).get("picked")
