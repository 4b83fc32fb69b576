"""The Compare page's section of a scene."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints

from mcpe_engine.scenes.section import MethodText, Name, Section

MOST_METHODS = 12
MOST_RUNS = 100_000
MOST_EPISODES = 10**7

View = Literal["maps", "curves", "bias", "sweep"]
Layer = Literal["value", "error", "visits"]
Measure = Literal["rms", "estimate", "bias", "variance", "mse"]
Listing = Annotated[str, StringConstraints(max_length=400)]


class CompareScene(Section):
    view: View = "maps"
    methods: tuple[MethodText, ...] = Field(("first-visit", "td0:alpha=0.1", "dp"), max_length=MOST_METHODS)
    runs: int = Field(200, ge=1, le=MOST_RUNS)
    episodes: int = Field(100, ge=1, le=MOST_EPISODES)
    at: int | None = Field(None, ge=0, le=MOST_EPISODES)
    """The slider of the maps and the histogram, in episodes (or passes, or sweeps); None is the end."""
    state: Name | None = None
    """The state in question. None: all states where that makes sense, and else the likeliest start."""

    layer: Layer = "value"
    averaged: bool = False
    """Maps show the mean over all runs, not the first run."""

    measure: Measure = "rms"
    axis: Literal["episodes", "steps"] = "episodes"
    scale: Literal["linear", "log-x", "log-y", "log-log"] = "linear"
    single_runs: bool = False
    """Curves show the first few runs one by one."""

    sweep_method: MethodText = "n-step"
    sweep_values: Listing = ""
    """The values of n or λ, one line each, as typed. Empty means the usual ones."""
    sweep_alphas: Listing = ""
    sweep_score: Literal["average", "final"] = "average"

    def for_another_world(self) -> Self:
        return self.model_copy(update={"state": None})
