"""An exercise is a public question and its key, which stays on the server."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from mcpe_engine.errors import InputError
from mcpe_engine.exercises.question import Answers, AnswerTable, Blank, Choice, Question, Written
from mcpe_engine.explanation import Notation
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.solving import shown
from mcpe_engine.worked.document import Document

__all__ = ["AnswerTable", "Answers", "Blank", "Choice", "Exercise", "Key", "Question", "Solver", "Written"]

TOLERANCE = 0.01
Cells: TypeAlias = dict[str, Number | None]  # by the id of a blank; None is "no data"


class Solver(ABC):
    """The givens of one question, and all that follows from them, worked out only when asked for."""

    about: tuple[str, ...] = ()  # the keys of the mistakes that the question is meant to catch

    @abstractmethod
    def question(self, notation: Notation) -> Question: ...

    @abstractmethod
    def hints(self, notation: Notation) -> list[str]:
        """From a nudge to the first step of the working."""

    @abstractmethod
    def solution(self, notation: Notation) -> Document: ...

    def replay(self) -> Scene | None:
        return None

    @cached_property
    def parts(self) -> Sequence[Cells]:
        """The right numbers, in groups that one calculation each gives."""
        return []

    def chosen(self) -> dict[str, str]:
        """The right option of each choice."""
        return {}

    def possible_mistakes(self) -> list[str]:
        return []

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        """None where the mistake cannot be made."""
        return None

    def followed(self, own: Mapping[str, Number]) -> Cells:
        """The cells that are worked out from others, had those been the student's `own`."""
        return {}

    def objection(self, answers: Answers) -> str:
        """What is wrong with the options that were chosen."""
        return ""

    @cached_property
    def numbers(self) -> Cells:
        return {cell: value for part in self.parts for cell, value in part.items()}

    @cached_property
    def _mistaken(self) -> dict[tuple[str, int], Cells]:
        return {}

    def under(self, mistake: str, part: int | None = None) -> Cells:
        """The numbers that a mistake leads to, in one part or in all."""
        if part is None:
            return {c: x for each in range(len(self.parts)) for c, x in self.under(mistake, each).items()}
        if (mistake, part) not in self._mistaken:
            self._mistaken[mistake, part] = self.mistaken_part(mistake, part) or self.parts[part]
        return self._mistaken[mistake, part]

    def shows_up(self, mistake: str, margin: float) -> bool:
        """Whether a mistake moves some number by more than `margin`."""
        return any(
            is_apart(self.under(mistake, number)[cell], value, margin)
            for number, part in reversed(list(enumerate(self.parts)))
            for cell, value in part.items()
        )


def is_apart(one: Number | None, other: Number | None, margin: float) -> bool:
    if one is None or other is None:
        return one is not other
    return abs(float(one) - float(other)) > margin + 1e-9


@dataclass(frozen=True)
class Key:
    right: Mapping[str, Number | str | None]  # text for a choice
    tolerance: float = TOLERANCE
    solver: Solver | None = None
    notation: Notation = "cs234"

    def shown(self) -> dict[str, str]:
        return {cell: x if isinstance(x, str) else shown(x, both=True) for cell, x in self.right.items()}

    def wrong(self) -> dict[str, Cells]:
        """By the key of each mistake that would lose a mark: the numbers that it gives."""
        if (solver := self.solver) is None:
            return {}
        possible = dict.fromkeys([*solver.about, *solver.possible_mistakes()])
        return {each: solver.under(each) for each in possible if solver.shows_up(each, self.tolerance)}

    def hints(self) -> list[str]:
        return self.solver.hints(self.notation) if self.solver else []

    def solution(self) -> Document:
        return self.solver.solution(self.notation) if self.solver else Document("Solution", [])

    def replay(self) -> Scene | None:
        """The scene that shows the working on the Step page, if there is one."""
        scene = self.solver.replay() if self.solver else None
        # Unlike `changed`, this leaves the other pages' sections unset, so opening it keeps them.
        return scene and scene.model_copy(update={"notation": self.notation})


class Exercise(NamedTuple):
    question: Question
    key: Key


def posed(solver: Solver, tolerance: float, notation: Notation) -> Exercise:
    if not 0 <= tolerance < float("inf"):
        raise InputError(f"The tolerance must be 0 or more, not {tolerance:g}.")
    key = Key({**solver.numbers, **solver.chosen()}, tolerance, solver, notation)
    return Exercise(solver.question(notation), key)
