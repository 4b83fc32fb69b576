"""Every method's answer on one lot of episodes, in fractions while they are small enough to do by hand."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from mcpe_engine.arrays import Floats
from mcpe_engine.episodes.assembly import MAX_REWARD
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import Estimate, estimate, start_learner
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.numerals import Number, as_fraction, parse_number, show_number
from mcpe_engine.problems.model import Problem, checked_gamma

MOST_STEPS_IN_FRACTIONS = 200
MOST_DIGITS_IN_FRACTIONS = 12  # of a numerator or a denominator that is shown
_MOST_FRACTION_WORK = 4000
_MOST_FITTED_DENOMINATOR = 10**6

_NUMBER = r"[+\-−]?\s?[\d.]+(?:,\d+(?![^,;\s]*\s?[=:]))?(?:/\d+|[eE][+-]?\d+)?"
_ITEM = re.compile(
    rf"[\s,;]*+(?:(?![\d./+\-−]++\s++[^\s=:])(?P<state>(?:\([^()]*+\)|[^=:,;])++)[=:]\s*+)?(?P<value>{_NUMBER})(?=[\s,;]|$)"
)


@dataclass(frozen=True)
class Answer:
    method: Method
    estimate: Estimate
    in_fractions: bool
    notes: list[str]  # the estimate's own, and why it is in decimals if fractions were asked for


def is_hand_sized(source: Episodes | Problem, method: Method, gamma: Number | None) -> bool:
    """Whether exact arithmetic is quick: its numbers gain digits with every step."""
    rounds = {"pass": method.values.get("passes"), "sweep": method.values.get("sweeps")}.get(method.unit, 1)
    if rounds is None:
        return False
    if isinstance(source, Episodes):
        small = source.steps * rounds <= MOST_STEPS_IN_FRACTIONS
        small &= "lambda" not in method.values or source.steps * len(source.names) <= _MOST_FRACTION_WORK
        columns = [source.rewards]
    else:
        small = rounds <= 20 and rounds * len(source.transitions.state) <= _MOST_FRACTION_WORK
        columns = [source.transitions.reward, source.transitions.probability]
    if not small:
        return False
    if isinstance(source, Episodes) and method.rule.off_policy:
        columns += [column for column in (source.target_probs, source.behaviour_probs) if column is not None]
    given = [source.gamma or 0 if gamma is None else gamma, method.values.get("lambda", 0)]
    given += [*method.values.get("alpha", ()), *(x for column in columns for x in set(column.tolist()))]
    return all(as_fraction(number).denominator <= 10_000 for number in given)


def shown(value: Any, both: bool = False, digits: int = 4) -> str:
    """A count, fraction or decimal as text; with `both`, a fraction is followed by its decimal."""
    if isinstance(value, Integral):
        return f"{value:,}"
    if not is_readable(value):
        return show_number(float(value), digits)
    if both and isinstance(value, Fraction) and value.denominator > 1:
        decimal = show_number(float(value))
        return f"{show_number(value)} {'=' if parse_number(decimal) == value else '≈'} {decimal}"
    return show_number(value, digits)


def is_readable(value: object) -> bool:
    if not isinstance(value, Fraction):
        return True
    return max(abs(value.numerator), value.denominator) < 10**MOST_DIGITS_IN_FRACTIONS


def answer(
    episodes: Episodes | Problem,
    method: str | Method,
    gamma: Number | None = None,
    initial: Mapping[str, Number] | None = None,
    fractions: bool = True,
) -> Answer:
    """`estimate`, in fractions if they are asked for and would be of use."""
    method = parse_method(method)
    why = f"fractions are for hand-sized input, of up to {MOST_STEPS_IN_FRACTIONS} steps with short numbers"
    if fractions and is_hand_sized(episodes, method, gamma):
        result = estimate(episodes, method, gamma, initial=initial, fractions=True)
        if isinstance(episodes, Episodes) and method.rule.learner == "model":
            start = start_learner(method, episodes, gamma, initial=initial).initial
            result = _fitted_in_fractions(episodes, result, start)
        if any(isinstance(value, float) for value in result.values.values()):
            why = "these values have no short fraction"
        elif all(map(is_readable, result.values.values())):
            return Answer(method, result, True, result.notes + _whose_value(episodes, method))
        else:
            why = f"the fractions would have over {MOST_DIGITS_IN_FRACTIONS} digits"
    result = estimate(episodes, method, gamma, initial=initial)
    notes = result.notes + _whose_value(episodes, method) + [f"Shown in decimals, as {why}."] * fractions
    return Answer(method, result, False, notes)


def _fitted_in_fractions(episodes: Episodes, solved: Estimate, start: Floats) -> Estimate:
    """The fractions nearest to a solve in decimals, if each state's TD errors then add up to exactly 0."""
    values = {
        name: None if value is None else Fraction(value).limit_denominator(_MOST_FITTED_DENOMINATOR)
        for name, value in solved.values.items()
    }
    # A state that was never left keeps its initial value.
    V = [
        values[name] if solved.counts.get(name) else as_fraction(first)
        for name, first in zip(episodes.names, start.tolist(), strict=True)
    ]
    gamma, errors = as_fraction(solved.gamma), [Fraction(0)] * len(V)
    for s, reward, to in zip(episodes.states, episodes.rewards.tolist(), episodes.next_states, strict=True):
        here, onward = V[s], V[to]
        if here is None or onward is None:
            return solved
        errors[s] += as_fraction(reward) + gamma * onward - here
    return solved if any(errors) else replace(solved, values=dict(values))


def _whose_value(source: Episodes | Problem, method: Method) -> list[str]:
    if isinstance(source, Problem) or method.rule.off_policy or source.target_probs is None:
        return []
    on_policy = np.array_equal(source.target_probs, np.asarray(source.behaviour_probs))
    return [] if on_policy else ["No importance ratios are used, so these are the behaviour policy's values."]


def applicable_methods(episodes: Episodes, settings: Mapping[str, str]) -> list[Method]:
    """Each method that can learn from these episodes, with those of `settings` that it takes."""
    methods = []
    for entry in CATALOGUE.values():
        if entry.learner != "sweep" and (episodes.target_probs is not None or not entry.off_policy):
            method = parse_method(entry.name)
            methods.append(
                method.with_values(**{k: v for k, v in settings.items() if k in method.parameters})
            )
    return methods


def parse_gamma(text: str) -> Fraction | None:
    """None if nothing was typed."""
    if not text.strip():
        return None
    try:
        gamma = parse_number(text, decimal_comma=True)
    except InputError as error:
        raise InputError(f"gamma: {error}") from None
    checked_gamma(float(gamma))
    return gamma


def _numbers_in(text: str, what: str) -> Iterator[tuple[str, str]]:
    """The (state, number) of each item in `0.5, A=1, V(B)=2`; the state is empty for a bare number."""
    text, position = text.strip(" ,;"), 0
    while position < len(text):
        match = _ITEM.match(text, position)
        if not match:
            raise InputError(f"{what}: '{text[position:].strip(' ,;')[:40]}' is not like A=1, B=1/2.")
        yield re.sub(r"^[Vv]\((.+)\)$", r"\1", (match["state"] or "").strip()), match["value"]
        position = match.end()


def values_by_state(text: str, what: str) -> dict[str, str]:
    values = dict(_numbers_in(text, what))
    if "" in values:
        raise InputError(f"{what}: say which state {values['']} is for, as in A={values['']}.")
    return values


def parse_initial(text: str) -> tuple[Fraction, dict[str, Fraction]]:
    """Initial values such as `0.5`, `A=1, B=2` or `0.5; A=1`: the one for all states, and those by state."""
    items = [(state, parse_number(x, decimal_comma=True)) for state, x in _numbers_in(text, "Initial values")]
    values = dict(items)
    if len(values) < len(items):
        raise InputError("Initial values: give one number for all states, or each state once, like A=1, B=2.")
    if any(abs(value) > MAX_REWARD for value in values.values()):
        raise InputError(f"Initial values go up to {MAX_REWARD:g} in size.")
    return values.pop("", Fraction(0)), values


def size_of(episodes: Episodes) -> str:
    counts = {"episode": len(episodes), "step": episodes.steps, "state": int((~episodes.terminal).sum())}
    return ", ".join(f"{count:,} {unit}{'s' * (count != 1)}" for unit, count in counts.items())


def in_natural_order(names: list[str]) -> list[str]:
    """s2 comes before s10."""

    def key(name: str) -> list[str]:
        return [part.zfill(30) if part.isdigit() else part.casefold() for part in re.split(r"(\d+)", name)]

    return sorted(names, key=key)


def states_with_values(episodes: Episodes) -> list[str]:
    return in_natural_order(
        [name for name, ends in zip(episodes.names, episodes.terminal, strict=True) if not ends]
    )
