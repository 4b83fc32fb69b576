"""Which mistake gives the answer that a student typed."""

import math
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeVar

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.methods import Method
from mcpe_engine.mistakes.catalogue import MISTAKES, Mistake
from mcpe_engine.mistakes.outcomes import Initial, mistaken_outcomes, right_outcome
from mcpe_engine.numerals import Number, parse_number
from mcpe_engine.solving import shown

Cell = TypeVar("Cell", bound=Hashable)

_NO_DATA = {"no data", "none", "undefined", "unknown", "n/a", "-", "–", "—", "?"}
_FLOAT_ERROR = 1e-9
_CLOSE = 0.02  # of the right value: a slip this small is likely to be early rounding


@dataclass(frozen=True)
class Diagnosis:
    right: bool
    mistakes: tuple[Mistake, ...]  # all that give what was typed, the likeliest first
    lead: str  # what comes before the mistakes, if anything

    @property
    def message(self) -> str:
        """All of it as plain text, which never gives the right answer away."""
        if len(self.mistakes) == 1:
            return f"{self.lead} {self.mistakes[0].name}. {self.mistakes[0].advice}".strip()
        return f"{self.lead} {' Or: '.join(f'{mistake.name}.' for mistake in self.mistakes)}".strip()


class Typed(NamedTuple):
    value: Fraction | None  # None: the student says that there is no data
    last_place: Fraction  # the worth of its last decimal place; 0 for a whole number or a fraction

    def equals(self, value: Number | None, tolerance: float = 0) -> bool:
        if self.value is None or value is None:
            return self.value is None and value is None
        return abs(float(self.value - value)) <= tolerance + _FLOAT_ERROR * abs(float(value)) + 1e-15

    def rounds(self, value: Number | None) -> bool:
        """Whether `value` may be written so: rounded, or from two places on simply cut short."""
        if self.value is None or value is None:
            return self.equals(value)
        place = float(self.last_place)
        lost = abs(float(value)) - float(self.value) * math.copysign(1, value)
        return (place < 0.05 and 0 <= lost < place * (1 - _FLOAT_ERROR)) or self.equals(value, place / 2)


@lru_cache(maxsize=4096)  # a class types the same few numbers
def read_typed(text: str) -> Typed:
    if text.strip().casefold() in _NO_DATA:
        return Typed(None, Fraction(0))
    value = parse_number(text, decimal_comma=True)
    places = re.fullmatch(r"[^/eE]*[.,](\d+)", text.strip())
    return Typed(value, Fraction(1, 10 ** len(places[1])) if places else Fraction(0))


def diagnose(
    typed: Mapping[Cell, str],
    right: Mapping[Cell, Number | None],
    wrong: Mapping[str, Mapping[Cell, Number | None]],
    tolerance: float | None = None,
) -> Diagnosis:
    """Compare the cells that are filled in with the right ones, and with those of each mistake in `wrong`.

    An answer is right within `tolerance`, or with none given, if it is the right one rounded.
    """
    answers = {cell: read_typed(text) for cell, text in typed.items() if text.strip()}
    if not answers:
        raise InputError("Type an answer first, such as 0.75 or 3/4.")

    def exactly(cells: Mapping[Cell, Number | None], within: float = 0) -> bool:
        return all(cell in cells and answer.equals(cells[cell], within) for cell, answer in answers.items())

    def roughly(cells: Mapping[Cell, Number | None]) -> bool:
        return all(
            cell in cells and (answer.rounds(cells[cell]) or answer.equals(cells[cell], tolerance or 0))
            for cell, answer in answers.items()
        )

    if exactly(right, tolerance or 0):
        return Diagnosis(True, (), "That is right.")
    fitting = [each for key, each in MISTAKES.items() if key in wrong and roughly(wrong[key])]
    precise = [each for each in fitting if exactly(wrong[each.key])]
    if roughly(right) and not precise:
        if tolerance is None:
            return Diagnosis(True, (), "That is right, to the decimal places that you gave.")
        return Diagnosis(False, (), "That is close, but rounded too far. Give more decimal places.")
    mistakes = tuple(precise or fitting)
    if roughly(right):
        doubt = "That could be the right answer rounded, but it is also exactly what a mistake gives."
        return Diagnosis(False, tuple(precise), doubt)
    if mistakes:
        return Diagnosis(False, mistakes, f"{len(mistakes)} explanations fit." * (len(mistakes) > 1))
    close = all(a.equals(right[cell], _CLOSE * abs(float(right[cell] or 0))) for cell, a in answers.items())
    if close:
        return Diagnosis(False, (), "That is close. Rounding part of the way through may explain it.")
    return Diagnosis(
        False, (), "No single known mistake gives that. It may be arithmetic, or two mistakes at once."
    )


def diagnose_values(
    typed: Mapping[str, str], episodes: Episodes, method: str | Method, gamma: Number, initial: Initial = None
) -> tuple[Diagnosis, list[str]]:
    """Diagnose typed values of V(s), by state. The list has hints for someone who may see the answers."""
    right = right_outcome(episodes, method, gamma, initial).values
    if unknown := next((state for state in typed if state not in right), None):
        raise InputError(f"These episodes have no state '{unknown[:40]}'.")
    wrong = {key: each.values for key, each in mistaken_outcomes(episodes, method, gamma, initial).items()}
    diagnosis = diagnose(typed, right, wrong)
    filled = {state: read_typed(text) for state, text in typed.items() if text.strip()}
    if diagnosis.right:
        return diagnosis, []
    hints = []
    for state, answer in filled.items():
        if right[state] is None and answer.value is not None:
            hints.append(
                f"This method has no estimate for {state}. Some keys print the initial value instead."
            )
        elif not answer.equals(right[state]):
            hints.append(f"The worked solution gives V({state}) = {shown(right[state], both=True)}.")
    if len(diagnosis.mistakes) > 1:
        for state in (state for state in right if state not in filled):
            if len({shown(wrong[mistake.key].get(state)) for mistake in diagnosis.mistakes}) > 1:
                hints.append(f"Your value for {state} would help to tell these explanations apart.")
                break
    return diagnosis, hints
