"""Opens a lesson's or a question's scene on another page."""

from mcpe_engine.scenes.scene import Scene
from pages.ui import state


def open_example(example: Scene) -> None:
    """Typed episodes need no world, seed or horizon, so the reader's own then stay as they are."""
    own = state.scene()
    if example.page == "step" and example.step.episodes:
        state.open_scene(own.changed(page="step", step=example.step))
    else:
        # Unlike `changed`, this leaves the other pages' sections unset, so that they are kept.
        state.open_scene(example.model_copy(update={"notation": own.notation}))
