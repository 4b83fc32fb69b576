"""What the player is given, in the app and offline alike, apart from a stepped scene's frames."""

from collections.abc import Callable, Sequence
from typing import Any

from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.lectures.model import Slide
from mcpe_engine.numerals import show_number
from mcpe_engine.problems.drawing import drawing
from mcpe_engine.scenes.scene import Scene
from pages.ui.theme import method_colour


def contents(slides: Sequence[Slide], *, lecture: bool, first: int = 0) -> dict[str, Any]:
    return {
        "slides": [
            {
                "title": slide.title,
                "caption": slide.caption,
                "rounds": slide.episodes,
                "words": not slide.scene,
            }
            for slide in slides
        ],
        "lecture": lecture,
        "slide": first,
        "colours": {name: method_colour(name) for name in CATALOGUE},
    }


def figures(scene: Scene, progress: Callable[[float], None] | None = None) -> dict[str, Any]:
    """A Compare scene's charts and maps. Step alone has no need of these modules, so they load here."""
    from mcpe_engine.experiments.views import experiment_for
    from pages.ui.compare.charts import scene_charts
    from pages.ui.compare.maps import as_shown, scene_maps
    from pages.ui.work import BUDGET

    comparison = experiment_for(scene).run(progress, BUDGET)
    maps = [as_shown(each) for each in scene_maps(scene, comparison)]
    charts = [
        {
            "title": chart.title,
            "figure": chart.figure,
            "table": [list(map(_cell, row)) for row in chart.table()],
        }
        for chart in scene_charts(scene, comparison)
    ]
    notes = list(dict.fromkeys(comparison.refused.values()))
    return {"charts": charts, "maps": maps, "drawing": drawing(scene.world) if maps else None, "notes": notes}


def _cell(value: Any) -> str:
    return show_number(value) if value is None or isinstance(value, float) else str(value)


def plotly_script() -> str:
    from plotly.offline import get_plotlyjs

    return get_plotlyjs()
