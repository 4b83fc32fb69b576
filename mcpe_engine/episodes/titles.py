"""Which lines of a text are titles. `Example 6.4` has the form of an episode, so the other lines decide."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypeAlias

from mcpe_engine.episodes.questions import Reading, ask, quoted

Look: TypeAlias = Literal["surely", "perhaps"] | None  # how much like a title

_NUMBER = r"[+\-−–]?[\d./]*\d"
_SET_OFF_NUMBER = re.compile(rf"[,;\t|(\[] ?{_NUMBER} ?(?:[,;\t|)\]]|\.?$)|[→⟶⇒]|[-=]>")
_LONE_NUMBER = re.compile(rf" {_NUMBER}(?:,? |$)")
_STEP = re.compile(rf"[^\s,]+ {_NUMBER}")
_STEPS = re.compile(rf"{_STEP.pattern}(?:,? {_STEP.pattern})*")
_WORD = re.compile(r"[^\W\d][\w/]*")
_PROSE = re.compile(r"[^\W\d]{2} [\w(&]")
_HEADING = re.compile(
    r"\b(?:assignment|chapter|exam|example|exercise|figure|homework|lecture|page|part|problem|question|quiz"
    r"|section|sheet|slide|table|task|tutorial|week) \(?(?:\d|[a-h]\))",
    re.IGNORECASE,
)


class Titles:
    """A title is written unlike the episodes, and starts with a word that none of them uses."""

    def __init__(self, lines: Sequence[str], reading: Reading) -> None:
        self.lines = lines
        self.reading = reading

    def is_title(self, line: str, number: int, *, above_episodes: bool) -> bool:
        first = _WORD.match(line)
        if not first or _SET_OFF_NUMBER.search(line):
            return False
        look = self._as_steps(line) if _STEPS.fullmatch(line) else above_episodes and self._as_words(line)
        if not look or not self._words or first[0] in self._words:
            return False
        question = f"Line {number}: is {quoted(line)} a title or an episode?"
        return look == "surely" or ask(question, ("title", "not-a-title"), self.reading) == "title"

    def _as_steps(self, line: str) -> Look:
        """For names with numbers after them, which could be read as an episode."""
        if _HEADING.match(line):
            return "surely" if self._punctuated else "perhaps"
        return "perhaps" if self._punctuated and _STEP.fullmatch(line) else None

    def _as_words(self, line: str) -> Look:
        """For any other line above the episodes."""
        if not (_HEADING.match(line) or self._punctuated) and re.search(r"\d", line):
            return None
        if _HEADING.search(line) or (_PROSE.search(line) and not _LONE_NUMBER.search(line)):
            return "surely"
        return None if "," in line else "perhaps"

    @cached_property
    def _punctuated(self) -> list[str]:
        return list(filter(_SET_OFF_NUMBER.search, self.lines))

    @cached_property
    def _words(self) -> set[str]:
        """Those of the lines that are surely episodes."""
        sure = self._punctuated or (x for x in self.lines if re.search(r"\d", x) and not _HEADING.match(x))
        return set(re.findall(r"[\w/]+", " ".join(sure)))
