"""The Practice page's section of a scene: which question, and never its answers."""

from typing import Literal

from pydantic import Field

from mcpe_engine.scenes.section import Section

KindName = Literal[
    "returns",
    "first-visit",
    "every-visit",
    "incremental",
    "constant-alpha",
    "td0",
    "dp",
    "importance",
    "batch",
    "bias-variance",
    "which-method",
]
VARIANTS = 2**32


class PracticeScene(Section):
    kind: KindName = "first-visit"
    difficulty: Literal["easy", "medium", "hard"] = "easy"
    variant: int = Field(0, ge=0, lt=VARIANTS)
