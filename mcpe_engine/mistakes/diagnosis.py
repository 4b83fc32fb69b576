"""Which mistake gives the answer that a student typed."""

import math
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeVar

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.methods import Method
from mcpe_engine.mistakes.catalogue import MISTAKES, Mistake
from mcpe_engine.mistakes.outcomes import Initial, Outcome, mistaken_outcomes, mistaken_pairs, right_outcome
from mcpe_engine.mistakes.task import ByState
from mcpe_engine.numerals import Number, parse_number
from mcpe_engine.solving import shown, states_with_values

Cell = TypeVar("Cell", bound=Hashable)

_NO_DATA = {"no data", "none", "undefined", "unknown", "n/a", "-", "–", "—", "?"}
_FLOAT_ERROR = 1e-9
_CLOSE = 0.02  # of the right value: a slip this small is likely to be early rounding
_MOST_OTHER_PAIRS = 2
_UNKNOWN = "No single known mistake gives that."


@dataclass(frozen=True)
class Diagnosis:
    right: bool
    mistakes: tuple[Mistake, ...]  # all that give what was typed, the likeliest first
    lead: str  # what comes before the mistakes, if anything
    together: bool = False  # the mistakes are not alternatives: it takes them all

    @property
    def message(self) -> str:
        """All of it as plain text, which never gives the right answer away."""
        if len(self.mistakes) == 1:
            return f"{self.lead} {self.mistakes[0].name}. {self.mistakes[0].advice}".strip()
        link = " And: " if self.together else " Or: "
        return f"{self.lead} {link.join(f'{mistake.name}.' for mistake in self.mistakes)}".strip()


_UNEXPLAINED = Diagnosis(False, (), f"{_UNKNOWN} It may be arithmetic, or two mistakes at once.")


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
    return _UNEXPLAINED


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
    hints = _right_values(filled, right)
    spare = [s for s in states_with_values(episodes) if s not in filled and right[s] is not None]
    fitting = [wrong[mistake.key] for mistake in diagnosis.mistakes]
    if diagnosis is _UNEXPLAINED and (pairs := mistaken_pairs(episodes, method, gamma, initial)):
        # One number fits some pair by chance about a quarter of the time.
        if len(filled) == 1 and spare:
            return diagnosis, [*hints, f"Give your value for {spare[0]} too, to try two mistakes at once."]
        diagnosis, fitting, rivals = _by_pairs(filled, pairs)
        hints += rivals
    elif fitting and not diagnosis.lead:
        diagnosis = replace(diagnosis, lead="This mistake gives what you typed, though chance could too:")
    return diagnosis, hints + _what_would_tell(spare, fitting, right)


def _right_values(filled: Mapping[str, Typed], right: ByState) -> list[str]:
    differing = [state for state, answer in filled.items() if not answer.equals(right[state])]
    given = ", ".join(f"V({s}) = {shown(right[s], both=True)}" for s in differing if right[s] is not None)
    unseen = ", ".join(s for s in differing if right[s] is None)
    hints = [f"The worked solution gives {given}."] * bool(given)
    if unseen:
        hints.append(f"This method has no estimate for {unseen}. Some keys print the initial value instead.")
    return hints


def _by_pairs(
    filled: Mapping[str, Typed], pairs: Mapping[tuple[str, str], Outcome]
) -> tuple[Diagnosis, list[ByState], list[str]]:
    """The likeliest pair that fits, the values that each fitting pair gives, and a hint naming the rest."""
    fitting = {
        tuple(MISTAKES[key] for key in pair): each.values
        for pair, each in pairs.items()
        if all(answer.rounds(each.values.get(state)) for state, answer in filled.items())
    }
    if not fitting:
        lead = f"{_UNKNOWN} Nor was a pair of them found that does. It may be arithmetic."
        return Diagnosis(False, (), lead), [], []
    likeliest, *others = fitting
    lead = f"{_UNKNOWN} These two at once do, though chance could too:"
    hints = [f"Also fits: {one.name}. And: {other.name}." for one, other in others[:_MOST_OTHER_PAIRS]]
    if len(others) > _MOST_OTHER_PAIRS:
        hints = [f"{len(others)} other pairs fit as well, so this is a weak clue."]
    return Diagnosis(False, likeliest, lead, together=True), list(fitting.values()), hints


def _what_would_tell(spare: list[str], fitting: list[ByState], right: ByState) -> list[str]:
    """A state on which the explanations disagree; for a lone one, with the right answer."""
    several = len(fitting) > 1
    for state in spare:
        if len({shown(each.get(state)) for each in (fitting if several else [*fitting, right])}) > 1:
            aim = "tell these explanations apart" if several else "confirm it"
            return [f"Your value for {state} would help to {aim}."]
    return []
