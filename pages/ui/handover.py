"""Opens a ready-made scene (a lesson's, a question's, a figure or a lecture's) on its own page."""

from mcpe_engine.scenes.scene import Scene
from pages.ui import state


def open_example(example: Scene) -> None:
    state.open_scene(example.changed(notation=state.scene().notation))
