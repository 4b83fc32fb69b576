"""The maps that a Compare scene shows."""

from mcpe_engine.experiments.maps import Map, maps_of
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.scenes.scene import Scene


def scene_maps(scene: Scene, comparison: Comparison | None = None) -> list[Map]:
    """The exact map and one for each method; none in the other views."""
    view = scene.compare
    if view.view != "maps":
        return []
    return maps_of(comparison or experiment_for(scene).run(), view.layer, view.at, view.averaged)
