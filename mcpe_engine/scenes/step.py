"""The Step page's section of a scene."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from mcpe_engine.scenes.section import EpisodeText, MethodText, Name, Section

MOST_STEERED_EPISODES = 50
MOST_STEERED_STEPS = 500


class Steered(BaseModel):
    """An episode made by hand, which takes the place of the sampled one with its number."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    episode: int = Field(ge=0, le=10**7)
    start: Name
    moves: tuple[tuple[Name, Name, float], ...] = Field(min_length=1, max_length=MOST_STEERED_STEPS)
    """Each step's action, next state and reward."""


class StepScene(Section):
    method: MethodText = "first-visit"
    beside: MethodText | None = None
    run: int = Field(0, ge=0, le=10**7)
    episodes: EpisodeText | None = None
    """Typed episodes, which may have a line `gamma = 0.9`; None samples the world."""
    initial: dict[Name, float] = Field({}, max_length=10_000)
    fractions: bool = False
    """Work typed episodes of a size for the hand in exact fractions."""
    batch: int = Field(10, ge=1, le=10**7)
    """How many sampled episodes a replaying method goes over."""
    steered: tuple[Steered, ...] = Field((), max_length=MOST_STEERED_EPISODES)

    episode: int = Field(0, ge=0, le=10**7)
    """The episodes (or sweeps) already learnt from."""
    frame: int = Field(0, ge=0, le=10**9)
    """How far into the next one: 0 is its start, and a number past its end is its end."""
    stride: Literal["step", "update", "episode"] = "step"
    layer: Name = "value"
    selected: Name | None = None
    guess: bool = False
    """Hide each new number until the next press."""
    revealed: bool = True

    def for_another_world(self) -> Self:
        cursor = {"episode": 0, "frame": 0, "selected": None}
        return self.model_copy(update=cursor | {"episodes": None, "initial": {}, "steered": ()})
