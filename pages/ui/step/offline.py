"""A scene or a lecture as one HTML file, which needs no network and no Python."""

import html
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.lectures.model import Lecture, Slide
from mcpe_engine.stepping.serving import as_json, recording
from pages.ui.components import bundle
from pages.ui.step import content
from pages.ui.step.files import PLAYER_FILES

MOST_CHARACTERS = 60_000_000
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main></main>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="recorded">{recorded}</script>
<script>{plotly}</script>
<script type="module">{script}</script>
</body>
</html>
"""


class OfflineCopy(NamedTuple):
    html: str
    notes: list[str]


def offline_copy(
    lecture: Lecture, *, captioned: bool = True, progress: Callable[[float], None] = lambda _: None
) -> OfflineCopy:
    """Without `captioned` the lecture's one scene is shown as Step shows it."""

    def report(done: int, share: float) -> None:
        progress((done + share) / len(lecture.slides))

    scenes, notes, size, has_charts = [], [], 0, False
    for number, slide in enumerate(lecture.slides):
        try:
            shown = _recorded(slide, partial(report, number))
        except InputError as error:
            raise InputError(f"{slide.title}: {error}") from None
        if not shown.get("whole", True):
            notes.append(
                f"{slide.title}: the copy stops in {shown['chunks'][-1]['label']}, at its limit of size."
            )
        has_charts |= bool(shown.get("charts"))
        scenes.append(as_json(shown))
        if (size := size + len(scenes[-1])) > MOST_CHARACTERS:
            raise InputError(
                f"By '{slide.title}' the copy is over {MOST_CHARACTERS // 10**6} MB. "
                "Step through fewer episodes, or split the lecture."
            )
    contents = as_json(content.contents(lecture.slides, lecture=captioned))
    script, style = bundle(*PLAYER_FILES, "step/offline.js", "step/offline.css")
    page = _PAGE.format(
        policy=_POLICY,
        title=html.escape(lecture.title),
        style=style,
        # With no < in it, no name or caption can close the script that holds it.
        recorded=f'{{"contents":{contents},"scenes":[{",".join(scenes)}]}}'.replace("<", "\\u003c"),
        plotly=content.plotly_script() if has_charts else "",
        script=script,
    )
    return OfflineCopy(page, notes)


def _recorded(slide: Slide, progress: Callable[[float], None]) -> dict[str, Any]:
    progress(0)
    if slide.scene is None:
        return {}
    if slide.scene.page == "compare":
        return content.figures(slide.scene, progress)
    return recording(slide.scene, slide.episodes)
