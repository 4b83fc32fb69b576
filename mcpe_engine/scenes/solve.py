"""The Solve page's section of a scene."""

from typing import Literal

from pydantic import Field

from mcpe_engine.scenes.section import EpisodeText, MethodText, Name, Section


class SolveScene(Section):
    """Numbers are kept as typed, so that 1/3 stays exact."""

    text: EpisodeText = "A,1,B,2,A,4\nB,0,A,2\nB,3"
    reading: tuple[Name, ...] = Field(default=(), max_length=20)
    """Answers to the reader's questions."""
    gamma: Name = ""
    """Blank: the one that the episodes state, else 1."""
    alpha: Name = "1/2"
    initial: str = Field(default="0", max_length=2000)
    n: Name = "2"
    lam: Name = "1/2"
    trace: Literal["accumulating", "replacing"] = "accumulating"
    visit: Literal["usual", "first", "every"] = "usual"
    cutoff: Literal["refuse", "drop", "keep"] = "refuse"
    numbers: Literal["fractions", "decimals"] = "fractions"
    method: MethodText = "first-visit"
    """The name of the method that is worked out."""
