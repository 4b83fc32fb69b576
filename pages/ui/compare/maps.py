"""The maps that a Compare scene shows."""

import json
from typing import Any

from mcpe_engine.experiments.maps import Map, maps_of
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.problems.drawing import Drawing
from mcpe_engine.scenes.scene import Scene
from pages.ui.components import bundle
from pages.ui.world.files import WORLD_FILES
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


def maps_page(picture: Drawing, maps: list[Map]) -> str:
    """One HTML file that draws the maps with no network."""
    script, style = bundle(*WORLD_FILES, "compare/maps_page.js", "compare/maps_page.css")
    drawn = [
        {
            "caption": each.caption,
            "shown": {
                "values": json_values(each.values),
                "scale": {"kind": each.scale, "low": each.limits[0], "high": each.limits[1]},
                "untouched": None if each.untouched is None else each.untouched.tolist(),
            },
        }
        for each in maps
    ]
    data = json.dumps({"drawing": picture, "maps": drawn}).replace("<", "\\u003c")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Maps</title>'
        f'<meta name="viewport" content="width=device-width"><style>{style}</style><main></main>'
        f'<script type="application/json" id="maps">{data}</script>'
        f'<script type="module">{script}</script></html>'
    )
