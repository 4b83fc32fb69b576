"""The Learn page's section of a scene."""

from mcpe_engine.scenes.section import Name, Section


class LearnScene(Section):
    lesson: Name | None = None
    """None is the list of lessons."""
    part: Name | None = None
    """None is the lesson's first part."""
    position: float | Name | None = None
    """Of the part's slider; None is where it starts."""
    revealed: bool = False
    """Whether the result is shown, or still waits for a prediction."""
