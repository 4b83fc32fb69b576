"""The parameters that methods take, and how each is read from text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.numerals import parse_number

MOST_ROUNDS = 1_000_000
_LARGEST_INITIAL = 1e15  # past this, a reward is lost in rounding beside it
_SCHEDULE = re.compile(r"([^/]+)/(?:(?P<root>sqrt|√)?(?:n|\(n(?:\+(?P<delay>[^)]+))?\)))(?:\^(?P<power>.+))?")


class StepSize(NamedTuple):
    """α = scale / (N(s) + delay) ** power"""

    scale: Fraction
    delay: Fraction = Fraction(0)
    power: Fraction = Fraction(0)


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    default: str
    help: str
    read: Callable[[str], Any] = str.lower
    choices: tuple[str, ...] = ()

    def parse(self, text: str) -> Any:
        try:
            value = self.read(text)
        except InputError as error:
            raise InputError(f"{self.name}={text[:40]}: {error}") from None
        if self.choices and value not in self.choices:
            raise InputError(f"{self.name} must be {' or '.join(self.choices)}, not '{text[:40]}'.")
        return value


def _step_size(text: str) -> StepSize:
    plain = text.lower().replace(" ", "").replace("n(s)", "n").replace("**", "^")
    if "n" not in plain:
        step = StepSize(parse_number(text))
    elif match := _SCHEDULE.fullmatch(plain):
        power = parse_number((match["power"] or "1").strip("()")) / (2 if match["root"] else 1)
        step = StepSize(parse_number(match[1]), parse_number(match["delay"] or "0"), power)
    else:
        raise InputError("write a number, or a schedule such as 1/n, 1/sqrt(n), 1/n^0.7 or 10/(n+9).")
    if step.delay < 0 or not 0 <= step.power <= 1:
        raise InputError("in a schedule c/(n+k)^p, k must not be negative and p must be between 0 and 1.")
    if not 0 <= step.scale <= (1 + step.delay) ** step.power:
        raise InputError("a step size must be between 0 and 1.")
    return step


def _share(text: str) -> Fraction:
    value = parse_number(text)
    if not 0 <= value <= 1:
        raise InputError("it must be between 0 and 1.")
    return value


def _initial(text: str) -> Fraction:
    value = parse_number(text)
    if abs(value) > _LARGEST_INITIAL:
        raise InputError(f"initial values go up to {_LARGEST_INITIAL:g} in size.")
    return value


def _whole(least: int, most: int, unlimited: str = "") -> Callable[[str], int | None]:
    def read(text: str) -> int | None:
        if unlimited and text.lower() == unlimited:
            return None
        value = parse_number(text)
        if value.denominator != 1 or not least <= value <= most:
            raise InputError(f"it must be a whole number from {least} to {most:,}.")
        return int(value)

    return read


def choice(name: str, label: str, help: str, *choices: str) -> Parameter:
    return Parameter(name, label, choices[0], help, choices=choices)


_VISITS = "Count the return of each visit to a state, or only that of its first visit in an episode."
EVERY_VISIT = choice("visit", "Visits", _VISITS, "every", "first")
FIRST_VISIT = choice("visit", "Visits", _VISITS, "first", "every")
INITIAL = Parameter("initial", "Initial value", "0", "Where V starts, but for terminal states.", _initial)
ALPHA = Parameter(
    "alpha",
    "Step size α",
    "0.1",
    "A number from 0 to 1, or a schedule in a state's visits n: 1/n, 1/sqrt(n), 1/n^0.7, 10/(n+9).",
    _step_size,
)
STEPS = Parameter("n", "Steps n", "4", "Rewards to wait for before bootstrapping.", _whole(1, MOST_ROUNDS))
LAMBDA = Parameter("lambda", "Trace decay λ", "0.8", "0 is TD(0); 1 is close to Monte Carlo.", _share)
TRACE = choice("trace", "Traces", "A visit adds 1 to a trace, or sets it to 1.", "accumulating", "replacing")
CUTOFF = choice(
    "cutoff",
    "Cut-off episodes",
    "They have no complete return. Dropping them, or keeping them as if they had ended, is biased.",
    "refuse",
    "drop",
    "keep",
)
REPLAY = choice(
    "replay",
    "Replay",
    "Go straight to the converged answer, or replay the batch pass by pass.",
    "none",
    "summed",
    "resampled",
)
PASSES = Parameter(
    "passes",
    "Passes",
    "converged",
    "Passes over the batch. Resampling never converges, and stops at 100.",
    _whole(0, MOST_ROUNDS, "converged"),
)
SEED = Parameter(
    "seed", "Resampling seed", "0", "Picks the episodes that are replayed.", _whole(0, 2**32 - 1)
)
SWEEP = choice("sweep", "Sweep", "Read the last sweep's values, or the newest.", "two-array", "in-place")
SWEEPS = Parameter("sweeps", "Sweeps", "converged", "Sweeps to make.", _whole(0, MOST_ROUNDS, "converged"))
