"""All that is on screen, as one value that can be kept, linked to and put in a lecture."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from mcpe_engine.documents import validated
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.problems.spec import World
from mcpe_engine.scenes.compare import CompareScene
from mcpe_engine.scenes.learn import LearnScene
from mcpe_engine.scenes.practice import PracticeScene
from mcpe_engine.scenes.section import Section
from mcpe_engine.scenes.solve import SolveScene
from mcpe_engine.scenes.step import StepScene

PageName = Literal["home", "build", "step", "compare", "lecture", "solve", "learn", "practice", "teach"]
Notation = Literal["cs234", "sutton-barto"]


class Scene(BaseModel):
    """A field named after a page is that page's section; the other fields hold on every page."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    page: PageName = "step"
    world: World = "gridworld-4x4"
    notation: Notation = "cs234"
    seed: int = Field(0, ge=0, lt=2**32)
    horizon: int | None = Field(None, ge=1, le=10**7)
    step: StepScene = StepScene()
    compare: CompareScene = CompareScene()
    solve: SolveScene = SolveScene()
    learn: LearnScene = LearnScene()
    practice: PracticeScene = PracticeScene()

    @field_validator("world")
    @classmethod
    def _is_a_preset_or_a_problem(cls, world: World) -> World:
        # A name from a link must never reach the file system or Gymnasium.
        if isinstance(world, str) and world not in PRESETS:
            raise ValueError(f"there is no preset called '{world[:40]}'")
        return world

    def changed(self, **fields: Any) -> Self:
        """A checked copy. A dict given for a section changes only those fields of it."""
        current = dict(self)
        if fields.get("world", self.world) != self.world:
            current |= {name: current[name].for_another_world() for name in SECTIONS}
        for name, value in fields.items():
            partial = name in SECTIONS and isinstance(value, dict)
            current[name] = dict(current[name]) | value if partial else value
        return validated(type(self), current, "the settings")

    @property
    def shows_the_world(self) -> bool:
        """False on the pages that bring their own worlds or episodes."""
        return self.page not in ("learn", "lecture", "practice", "solve")

    @property
    def shows_typed_episodes(self) -> bool:
        return self.page == "step" and self.step.episodes is not None

    def out_of_sight(self) -> set[str]:
        """What this page does not show, which a link leaves out."""
        return set(SECTIONS) - {self.page} | (set() if self.shows_the_world else {"world"})

    def showing(self, other: "Scene") -> Self:
        """Exactly what `other` shows, with this scene's work on the other pages kept."""
        # Typed episodes need no world, seed or horizon.
        hidden = other.out_of_sight() | (
            {"world", "seed", "horizon"} if other.shows_typed_episodes else set()
        )
        return self.changed(**{name: value for name, value in other if name not in hidden})


SECTIONS = tuple(name for name, field in Scene.model_fields.items() if isinstance(field.default, Section))
