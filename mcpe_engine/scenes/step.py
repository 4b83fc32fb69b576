"""The Step page's section of a scene."""

from typing import Self

from pydantic import Field

from mcpe_engine.scenes.section import EpisodeText, MethodText, Name, Section


class StepScene(Section):
    method: MethodText = "first-visit"
    beside: MethodText | None = None
    run: int = Field(0, ge=0, le=10**7)
    episode: int = Field(0, ge=0, le=10**7)
    frame: int = Field(0, ge=0, le=10**9)
    layer: Name = "value"
    episodes: EpisodeText | None = None
    """Typed or steered episodes; None samples them."""

    def for_another_world(self) -> Self:
        return self.model_copy(update={"episode": 0, "frame": 0, "episodes": None})
