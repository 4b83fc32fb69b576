"""A lecture, which is saved as one file, and the one that comes with the app."""

from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SerializationInfo, field_serializer, field_validator

from mcpe_engine.documents import load_document, read_text, validated
from mcpe_engine.errors import InputError
from mcpe_engine.scenes.scene import Scene

MOST_SLIDES = 100
MOST_EPISODES = 1_000
MOST_TITLE_CHARACTERS = 100
MOST_CAPTION_CHARACTERS = 800


class Slide(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str = Field(min_length=1, max_length=MOST_TITLE_CHARACTERS)
    caption: str = Field("", max_length=MOST_CAPTION_CHARACTERS)
    scene: Scene | None = None
    """None shows the words alone."""
    episodes: int = Field(1, ge=0, le=MOST_EPISODES)
    """How many episodes (or sweeps, or passes) of a Step scene the clicker goes through before moving on."""

    @field_validator("scene")
    @classmethod
    def _is_on_step_or_compare(cls, scene: Scene | None) -> Scene | None:
        if scene is None:
            return None
        if scene.page not in ("step", "compare"):
            raise ValueError("a lecture shows scenes from Step and Compare")
        return Scene(**{name: value for name, value in scene if name not in scene.out_of_sight()})

    @field_serializer("scene")
    def _what_is_on_screen(self, scene: Scene | None, _: SerializationInfo) -> Any:
        return scene and scene.model_dump(mode="json", by_alias=True, exclude=scene.out_of_sight())


class Lecture(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    title: str = Field("My lecture", min_length=1, max_length=MOST_TITLE_CHARACTERS)
    slides: tuple[Slide, ...] = Field(max_length=MOST_SLIDES)

    def spliced(self, start: int, stop: int, *slides: Slide) -> Self:
        """With these slides in place of numbers `start` to `stop - 1`."""
        changed = (*self.slides[:start], *slides, *self.slides[stop:])
        if len(changed) > MOST_SLIDES:
            raise InputError(f"A lecture holds up to {MOST_SLIDES} scenes. Save this one, and start another.")
        return self.model_copy(update={"slides": changed})

    def moved(self, index: int, to: int) -> Self:
        return self.spliced(index, index + 1).spliced(to, to, self.slides[index])


@cache
def ready_lecture() -> Lecture:
    text = read_text(Path(__file__).with_name("policy_evaluation.yaml"))
    return validated(Lecture, load_document(text), "the lecture")
