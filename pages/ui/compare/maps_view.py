"""Each method's values as a map, beside the exact ones."""

from typing import Any

import streamlit as st

from mcpe_engine.experiments.curves import sampled
from mcpe_engine.numerals import show_number
from mcpe_engine.problems.drawing import Drawing, drawing
from mcpe_engine.scenes.scene import Scene
from pages.ui import state
from pages.ui.charts.view import show_table
from pages.ui.compare import widgets
from pages.ui.compare.controls import samples
from pages.ui.compare.maps import as_shown, maps_table, scene_maps
from pages.ui.components import component
from pages.ui.text import plain
from pages.ui.world.files import WORLD_FILES
from pages.ui.world.view import show_world

_picture_button = component("mcpe_maps_picture", *WORLD_FILES, "compare/picture.js", "compare/picture.css")
_RUNS: dict[Any, str] = {False: "First run", True: "Mean of runs"}
_LAYERS: dict[Any, str] = {"value": "Value", "error": "Error", "visits": "Visits"}


def show(scene: Scene) -> None:
    view, picture, row = scene.compare, drawing(scene.world), widgets.control_row()
    with row:
        for label, names, field in [("Show", _LAYERS, "layer")] + [("Of", _RUNS, "averaged")] * samples(view):
            choice = {"required": True, "label_visibility": "collapsed", **state.bind(f"compare.{field}")}
            st.segmented_control(label, names, format_func=names.__getitem__, **choice)
    comparison = widgets.result_of(scene)
    if comparison is None:
        return
    with row:
        widgets.time_slider(comparison, view.at)
        widgets.step_button(scene, comparison, view.at)
    maps = scene_maps(scene, comparison)
    across = min(_most_across(picture), len(maps))
    rows = -(-len(maps) // across)
    across = -(-len(maps) // rows)
    columns = [column for _ in range(rows) for column in st.columns(across, vertical_alignment="bottom")]
    for place, (column, each) in enumerate(zip(columns, maps, strict=False)):
        with column.container(gap="xxsmall"):
            error = "" if each.rms is None else f" · RMS error {show_number(each.rms, 3)}"
            st.markdown(f"**{plain(each.title)}**  \n:small[{plain(each.detail + error)}]")
            show_world(
                picture,
                each.values,
                key=f"compare-map{place}",
                scale=each.scale,
                limits=each.limits,
                untouched=each.untouched,
                height=330 if rows == 1 else 260,
                label=each.title,
            )
    layer = _LAYERS[view.layer]
    stem = f"{layer.lower()}-maps"
    show_table(
        lambda: maps_table(picture, maps),
        key="compare.maps",
        file_stem=stem,
        title=f"{layer} by state",
        picture=lambda: _picture_button(
            key="compare-picture",
            data={"drawing": picture, "maps": list(map(as_shown, maps)), "name": f"{stem}.png"},
            width="content",
        ),
    )
    notes = {
        "error": ["Error is the estimate less the exact value."],
        "visits": ["Each number is N(s), the count that the method keeps."] * bool(sampled(comparison)),
    }
    widgets.show_notes(comparison, *notes.get(view.layer, ()))


def _most_across(picture: Drawing) -> int:
    """As many as leave the numbers legible on a projector."""
    if picture["kind"] == "grid":
        if picture["columns"] > 16 and picture["rows"] > 10:
            return 4  # too many cells for numbers at any size
        return 6 if picture["columns"] <= 4 else 4 if picture["columns"] <= 7 else 2
    return (
        4
        if len(picture["names"]) <= 3
        else 2
        if picture["kind"] == "maps" or len(picture["names"]) <= 10
        else 1
    )
