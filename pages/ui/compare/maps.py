"""The maps that a Compare scene shows."""

from typing import Any

from mcpe_engine.experiments.maps import Map, maps_of
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.problems.drawing import Drawing
from mcpe_engine.scenes.scene import Scene
from pages.ui.world.view import json_values


def scene_maps(scene: Scene, comparison: Comparison | None = None) -> list[Map]:
    """The exact map and one for each method; none in the other views."""
    view = scene.compare
    if view.view != "maps":
        return []
    return maps_of(comparison or experiment_for(scene).run(), view.layer, view.at, view.averaged)


def maps_table(picture: Drawing, maps: list[Map]) -> list[list[Any]]:
    header = ["State", *(each.caption for each in maps)]
    return [header, *map(list, zip(picture["names"], *(each.values.tolist() for each in maps), strict=True))]


def as_shown(each: Map) -> dict[str, Any]:
    """What the browser's renderer takes, with the map's title and detail."""
    return {
        "title": each.title,
        "detail": each.detail,
        "values": json_values(each.values),
        "scale": dict(zip(("kind", "low", "high"), (each.scale, *json_values(each.limits)), strict=True)),
        "untouched": None if each.untouched is None else each.untouched.tolist(),
    }
