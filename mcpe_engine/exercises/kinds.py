"""Every kind of question. A kind, a difficulty and a seed give the same variant in every release."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.exercises import updates
from mcpe_engine.exercises.averages import draw_averages
from mcpe_engine.exercises.batch import draw_batch
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.importance import draw_importance
from mcpe_engine.exercises.model import TOLERANCE, Exercise, Solver, posed
from mcpe_engine.exercises.returns import draw_returns
from mcpe_engine.exercises.statistics import draw_statistics
from mcpe_engine.exercises.suitability import draw_suitability
from mcpe_engine.exercises.sweeps import draw_sweeps
from mcpe_engine.explanation import Notation

DIFFICULTIES = ("easy", "medium", "hard")
MOST_TOLERANCE = 0.05
MARGIN = 2 * MOST_TOLERANCE  # so no answer is within tolerance of both the right one and a mistaken one
_MOST_DENOMINATOR = 64


class Kind(NamedTuple):
    title: str
    draw: Callable[[Draws, int], Solver]


KINDS = {
    "returns": Kind("Returns", draw_returns),
    "first-visit": Kind("First-visit MC", partial(draw_averages, "first-visit")),
    "every-visit": Kind("Every-visit MC", partial(draw_averages, "every-visit")),
    "incremental": Kind("Incremental MC", updates.draw_incremental),
    "constant-alpha": Kind("Constant-α MC", updates.draw_constant_alpha),
    "td0": Kind("TD(0)", updates.draw_td),
    "dp": Kind("DP sweep", draw_sweeps),
    "importance": Kind("Importance weights", draw_importance),
    "batch": Kind("Batch MC against batch TD", draw_batch),
    "bias-variance": Kind("Bias, variance and MSE", draw_statistics),
    "which-method": Kind("Which method?", draw_suitability),
}


def generate(
    kind: str, difficulty: str, seed: int, tolerance: float = TOLERANCE, notation: Notation = "cs234"
) -> Exercise:
    """A fresh question and its key. The tolerance and the notation have no say in which variant it is."""
    check_kind(kind)
    if difficulty not in DIFFICULTIES:
        raise InputError(f"The difficulty must be easy, medium or hard, not '{difficulty[:40]}'.")
    if tolerance > MOST_TOLERANCE:
        raise InputError(
            f"A generated question takes a tolerance of up to {MOST_TOLERANCE}, not {tolerance:g}: "
            "a wider one would let mistakes pass."
        )
    draws = Draws(seed, f"{kind} {difficulty}")
    while True:
        solver = KINDS[kind].draw(draws, DIFFICULTIES.index(difficulty))
        # Only the mistakes that a question names count here, so the catalogue can grow.
        if _is_tidy(solver) and all(solver.shows_up(mistake, MARGIN) for mistake in solver.about):
            return posed(solver, tolerance, notation)


def check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise InputError(f"There is no kind of question '{kind[:40]}'. The kinds are {', '.join(KINDS)}.")


def _is_tidy(solver: Solver) -> bool:
    """Whether every answer is a simple fraction, or has at most three decimal places."""
    denominators = (Fraction(value or 0).denominator for value in solver.numbers.values())
    return all(each <= _MOST_DENOMINATOR or 1000 % each == 0 for each in denominators)
