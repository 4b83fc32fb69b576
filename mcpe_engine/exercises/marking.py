"""Marks by cell, with follow-through credit and the likely mistake."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from mcpe_engine.errors import InputError
from mcpe_engine.exercises.model import Answers, Key, Question, Solver
from mcpe_engine.mistakes.catalogue import Mistake
from mcpe_engine.mistakes.diagnosis import Typed, diagnose, read_typed

Verdict: TypeAlias = Literal["right", "followed", "wrong", "blank", "unreadable"]
_LARGEST_FOLLOWED = 1e15
_MOST_BLANKS_NAMED = 2


@dataclass(frozen=True)
class Marks:
    score: float  # from 0 to 1; every cell weighs the same
    verdicts: dict[str, Verdict]  # "followed": not right, but it follows from the student's own earlier cells
    mistakes: tuple[Mistake, ...]  # the likeliest first
    message: str  # plain text, which gives no answer away

    @property
    def right(self) -> bool:
        return all(verdict == "right" for verdict in self.verdicts.values())


def mark(question: Question, key: Key, answers: Answers, follow_through: float = 1.0) -> Marks:
    """`follow_through` is the share of a cell's mark that a followed cell earns."""
    verdicts: dict[str, Verdict] = {}
    typed: dict[str, Typed] = {}
    for cell, right in key.right.items():
        text = answers.get(cell, "").strip()
        verdicts[cell] = "unreadable" if text else "blank"
        if text and isinstance(right, str):
            verdicts[cell] = "right" if text == right.strip() else "wrong"
        elif text and not isinstance(right, str):
            with suppress(InputError):
                typed[cell] = read_typed(text)
                verdicts[cell] = "right" if typed[cell].equals(right, key.tolerance) else "wrong"

    mistakes: tuple[Mistake, ...] = ()
    advice = ""
    if key.solver and "wrong" in verdicts.values():
        if len({each.value for each in typed.values()}) > 1:  # one number in every cell is no working
            _follow_through(key.solver, typed, verdicts, key.tolerance)
        if wrong := [cell for cell in typed if verdicts[cell] == "wrong"]:
            texts = {cell: answers[cell] for cell in typed}
            mistakes, advice = _likely_mistakes(key.solver, texts, wrong, key.tolerance)
        elif not typed:
            advice = key.solver.objection(answers)
    counted = list(verdicts.values())
    score = (counted.count("right") + follow_through * counted.count("followed")) / max(len(counted), 1)
    return Marks(score, verdicts, mistakes, _message(question, verdicts, advice))


def _follow_through(
    solver: Solver, typed: dict[str, Typed], verdicts: dict[str, Verdict], tolerance: float
) -> None:
    own = {cell: x.value for cell, x in typed.items() if x.value is not None and _is_followable(x.value)}
    for cell, value in solver.followed(own).items():
        if verdicts[cell] == "wrong" and typed[cell].equals(value, tolerance):
            verdicts[cell] = "followed"
    if "wrong" not in verdicts.values():  # all that was carried forward is rounding within the tolerance
        verdicts.update({cell: "right" for cell, verdict in verdicts.items() if verdict == "followed"})


def _is_followable(value: Fraction) -> bool:
    """A tiny count would overflow a quotient, as a huge return would a sum."""
    return value == 0 or 1 / _LARGEST_FOLLOWED < abs(value) < _LARGEST_FOLLOWED


def _likely_mistakes(
    solver: Solver, texts: dict[str, str], wrong: list[str], tolerance: float
) -> tuple[tuple[Mistake, ...], str]:
    """Those that give the whole answer; failing that, those that give each of several wrong cells."""
    part = next(number for number, cells in enumerate(solver.parts) if wrong[0] in cells)
    clue = read_typed(texts[wrong[0]])

    def gives_the_clue(mistake: str) -> bool:
        value = solver.under(mistake, part)[wrong[0]]
        return (clue.rounds(value) or clue.equals(value, tolerance)) and solver.shows_up(mistake, tolerance)

    for keys in (solver.about, solver.possible_mistakes()):
        suspects = {mistake: solver.under(mistake) for mistake in keys if gives_the_clue(mistake)}
        diagnosis = diagnose(texts, solver.numbers, suspects, tolerance)
        if diagnosis.mistakes:
            return diagnosis.mistakes, diagnosis.message
    if len(wrong) > 1:
        diagnosis = diagnose({cell: texts[cell] for cell in wrong}, solver.numbers, suspects, tolerance)
    return diagnosis.mistakes, diagnosis.message


def _message(question: Question, verdicts: dict[str, Verdict], advice: str) -> str:
    def named(verdict: Verdict) -> str:
        return ", ".join(
            question.labels.get(cell, cell) for cell, each in verdicts.items() if each == verdict
        )

    found = set(verdicts.values())
    if found <= {"right"}:
        return "That is right."
    if found == {"blank"}:
        return "No answer was given."
    sentences = [advice or "That is not right."] * ("wrong" in found)
    if "followed" in found:
        sentences.append(f"Correctly carried on from your own numbers: {named('followed')}.")
    if "unreadable" in found:
        sentences.append(f"Not a number: {named('unreadable')}. Write it like 0.75, 0,75 or 3/4.")
    if (blanks := list(verdicts.values()).count("blank")) > _MOST_BLANKS_NAMED:
        sentences.append(f"Left empty: {blanks} cells.")
    elif blanks:
        sentences.append(f"Left empty: {named('blank').rstrip('?.')}.")
    return " ".join(sentences)
