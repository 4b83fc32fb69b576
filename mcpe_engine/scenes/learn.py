"""The Learn page's section of a scene."""

from mcpe_engine.scenes.section import Name, Section


class LearnScene(Section):
    lesson: Name | None = None
    """None is the list of lessons."""
