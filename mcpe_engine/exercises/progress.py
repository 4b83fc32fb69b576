"""What a student has done in Practice. It is kept in their browser, and nowhere else."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from mcpe_engine.exercises.marking import Marks
from mcpe_engine.mistakes.catalogue import MISTAKES, Mistake

MOST_ATTEMPTS_KEPT = 40
_Text = Annotated[str, StringConstraints(max_length=200)]
_Count = Annotated[int, Field(ge=0)]


class Attempt(BaseModel):
    """The work on one question."""

    answers: dict[_Text, _Text] = {}
    checked: dict[_Text, _Text] | None = None  # the answers as they were at the last check
    hints: _Count = 0
    solution_shown: bool = False
    counted: bool = False  # a question counts toward progress once


class Tally(BaseModel):
    tried: _Count = 0
    right: _Count = 0  # at the first try, before the solution was shown
    mistakes: dict[_Text, _Count] = {}

    def usual_mistake(self) -> Mistake | None:
        known = [key for key in self.mistakes if key in MISTAKES]
        return MISTAKES[max(known, key=self.mistakes.__getitem__)] if known else None


class Progress(BaseModel):
    format: Literal[1] = 1
    topics: dict[_Text, Tally] = {}  # by kind
    attempts: dict[_Text, Attempt] = {}  # by question, the latest last

    def keep(self, question: str, attempt: Attempt) -> None:
        others = [(name, each) for name, each in self.attempts.items() if name != question]
        self.attempts = dict([*others, (question, attempt)][-MOST_ATTEMPTS_KEPT:])

    def count(self, kind: str, attempt: Attempt, marks: Marks | None) -> None:
        """Count a check, or with no `marks` a look at the solution. A slip of the keys is not a try."""
        if attempt.counted or not (marks is None or marks.right or "wrong" in marks.verdicts.values()):
            return
        attempt.counted = True
        tally = self.topics.setdefault(kind, Tally())
        tally.tried += 1
        tally.right += bool(marks and marks.right)
        if marks and len(marks.mistakes) == 1:  # where several fit, none is known to have been made
            key = marks.mistakes[0].key
            tally.mistakes[key] = tally.mistakes.get(key, 0) + 1
