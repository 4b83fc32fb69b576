"""The Compare page's section of a scene."""

from pydantic import Field

from mcpe_engine.scenes.section import MethodText, Section


class CompareScene(Section):
    methods: tuple[MethodText, ...] = Field(("first-visit", "td0:alpha=0.1"), max_length=12)
    runs: int = Field(100, ge=1, le=10**6)
    episodes: int = Field(100, ge=1, le=10**7)
