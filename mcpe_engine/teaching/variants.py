"""Each student's own questions.

A variant follows from the assignment's seed, the student's ID and what decides that question's numbers.
Wording, points, tolerances and the other questions play no part, so they can be mended after handing out.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.exercises.kinds import generate
from mcpe_engine.exercises.model import Answers, Choice, Key, Question, Written
from mcpe_engine.exercises.own import on_episodes, on_world
from mcpe_engine.problems.variations import varied
from mcpe_engine.teaching.assignment import (
    Assignment,
    ChoicePrompt,
    ChoiceQuestion,
    Exercise,
    Handout,
    WrittenPrompt,
    form_of,
)
from mcpe_engine.teaching.identity import digest, student_id
from mcpe_engine.teaching.maths import Prose, prose
from mcpe_engine.worked.document import Block, Listing

ANSWER = "answer"
"""The one blank of an instructor's own multiple-choice or written question."""
_TRIES = 5  # seeds, since a world may give short enough episodes for one seed and not for another
_NOT_NUMBERS = {"intro": True, "points": True, "tolerance": True, "world": {"name", "format"}}


class _OwnChoice(Question):
    def answer_blocks(self, filled: Answers) -> list[Block]:
        """On paper too, the choices are the instructor's words, and may hold maths."""
        blocks = super().answer_blocks(filled)
        return [Listing(list(map(Prose, b.lines))) if isinstance(b, Listing) else b for b in blocks]


class Variants:
    """Given a handout, it knows no answer to the instructor's own questions."""

    def __init__(self, source: Assignment | Handout) -> None:
        self.source = source
        self._same_for_all: dict[int, tuple[Question, Key]] = {}

    @cached_property
    def ids(self) -> list[str]:
        """What a submission calls each question: what it is, and which of its like."""
        seen: Counter[str] = Counter()
        ids = []
        for question in self.source.questions:
            stem = _numbers(question) if isinstance(question, Exercise) else str(form_of(question))
            seen[stem] += 1
            ids.append(f"{stem}-{seen[stem]}")
        return ids

    @cached_property
    def wordings(self) -> list[str]:
        """A digest of the words of each own question; empty for an exercise."""
        return [
            "" if isinstance(each, Exercise) else digest(each.ask.split(), getattr(each, "choices", ()))
            for each in self.source.questions
        ]

    def varies(self, index: int) -> bool:
        question = self.source.questions[index]
        return isinstance(question, Exercise) and not (
            question.episodes or (question.world and question.kind == "dp")
        )

    def questions(self, student: str) -> list[Question]:
        """All that the student may see."""
        return [self.one(index, student)[0] for index in range(len(self.ids))]

    def one(self, index: int, student: str) -> tuple[Question, Key]:
        try:
            if self.varies(index):
                return self._made(index, student_id(student))
            if index not in self._same_for_all:
                self._same_for_all[index] = self._made(index, "")
            return self._same_for_all[index]
        except InputError as error:
            raise InputError(f"Question {index + 1}: {error}") from None

    def check(self, students: int = 3) -> None:
        """Raise what a student would otherwise be the first to see."""
        for number in range(students):
            self.questions(f"check{number}")

    def _made(self, index: int, student: str) -> tuple[Question, Key]:
        item = self.source.questions[index]
        if isinstance(item, ChoicePrompt):
            choice = Choice(ANSWER, "Choose one", tuple(map(Prose, item.choices)))
            right = {ANSWER: item.right} if isinstance(item, ChoiceQuestion) else {}
            return _OwnChoice("Multiple choice", prose(item.ask), choices=(choice,)), Key(right)
        if isinstance(item, WrittenPrompt):
            written = Written(ANSWER, "Your answer")
            return Question("Written answer", prose(item.ask), written=(written,)), Key({})
        question, key = self._exercise(item, self.ids[index], student)
        return replace(question, prompt=(*prose(item.intro), *question.prompt)), key

    def _exercise(self, item: Exercise, question_id: str, student: str) -> tuple[Question, Key]:
        tolerance = self.source.tolerance_of(item)
        notation = self.source.notation
        if item.episodes:
            return on_episodes(
                item.kind,
                parse_episodes(item.episodes),
                gamma=item.gamma,
                alpha=item.alpha,
                initial=item.initial,
                tolerance=tolerance,
                notation=notation,
            )

        def drawn(attempt: int) -> tuple[Question, Key]:
            seed = int(digest(self.source.seed, student, question_id, attempt, length=16), 16)
            if item.world is None:
                return generate(item.kind, item.difficulty, seed, tolerance=tolerance, notation=notation)
            return on_world(
                item.kind,
                item.world if item.gamma is None else varied(item.world, gamma=item.gamma),
                seed,
                episodes=item.sample,
                sweeps=item.sweeps,
                alpha=item.alpha,
                initial=item.initial,
                tolerance=tolerance,
                notation=notation,
            )

        for attempt in range(_TRIES - 1):
            with suppress(InputError):
                return drawn(attempt)
        return drawn(_TRIES - 1)


def _numbers(exercise: Exercise) -> str:
    data = exercise.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_NUMBERS)  # type: ignore[arg-type]
    if exercise.episodes:
        data["episodes"] = [line.strip() for line in exercise.episodes.splitlines() if line.strip()]
    return digest(data)
