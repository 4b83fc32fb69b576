"""The bias, variance and mean squared error of a few runs' estimates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mcpe_engine.exercises import givens
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import given
from mcpe_engine.exercises.model import AnswerTable, Blank, Cells, Question, Solver
from mcpe_engine.explanation import Notation
from mcpe_engine.mistakes.sequences import mistaken_statistics, right_statistics
from mcpe_engine.numerals import Number
from mcpe_engine.worked.document import Block, Document, Listing, Paragraph, Working

STATISTICS_MISTAKES = ("bias-not-squared", "variance-squared", "bias-reversed", "variance-about-truth")
_TITLE = "Bias, variance and MSE"
_LABELS = {"bias": "Bias", "variance": "Variance", "mse": "MSE"}


@dataclass
class Statistics(Solver):
    estimates: Sequence[Fraction]
    truth: Fraction
    about: tuple[str, ...] = ()
    state: str = "A"

    @cached_property
    def _right(self) -> dict[str, Number]:
        return right_statistics(self.estimates, self.truth)

    @cached_property
    def parts(self) -> list[Cells]:
        return [dict(self._right)]

    def question(self, notation: Notation) -> Question:
        count = len(self.estimates)
        ask = (
            f"Take the exact value of {self.state} as {given(self.truth)}. A method is run {count} times, "
            f"and ends with these estimates of V({self.state}):"
        )
        prompt: list[Block] = [
            Paragraph(ask),
            Listing([",  ".join(map(given, self.estimates))]),
            Paragraph(f"Find their bias, variance and mean squared error. Every mean divides by {count}."),
        ]
        rows: list[list[str | Blank]] = [[label, Blank(cell, label)] for cell, label in _LABELS.items()]
        return Question(_TITLE, prompt, [AnswerTable(["Measure", "Answer"], rows)])

    def possible_mistakes(self) -> list[str]:
        return givens.mistake_keys("statistics")

    @cached_property
    def _wrong(self) -> dict[str, dict[str, Number]]:
        return mistaken_statistics(self.estimates, self.truth)

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        return dict(self._wrong.get(mistake, {}))

    def followed(self, own: Mapping[str, Number]) -> Cells:
        return {"mse": own["variance"] + own["bias"] ** 2} if own.keys() >= {"bias", "variance"} else {}

    def _mean(self) -> str:
        total = " + ".join(map(_bracketed, self.estimates))
        return f"mean = ({total}) / {len(self.estimates)} = {given(self.truth + self._right['bias'])}"

    def hints(self, notation: Notation) -> list[str]:
        return [
            "Start with the mean estimate. Bias is about where it lies, variance about the spread round it.",
            "Bias = mean − exact value. Variance = the mean of (estimate − mean)². MSE = variance + bias².",
            f"The working starts:\n{self._mean()}",
        ]

    def solution(self, notation: Notation) -> Document:
        bias, variance, mse = (self._right[cell] for cell in _LABELS)
        mean = self.truth + bias

        def mean_square(centre: Number) -> str:
            squares = " + ".join(f"{_bracketed(estimate - centre)}²" for estimate in self.estimates)
            return f"({squares}) / {len(self.estimates)}"

        off = f"bias = {given(mean)} − {_bracketed(self.truth)} = {given(bias)}"
        total = f"MSE = variance + bias² = {given(variance)} + {_bracketed(bias)}² = {given(mse)}"
        return Document(
            _TITLE,
            [
                Working([self._mean(), off], "Bias is how far the mean estimate is from the exact value."),
                Working(
                    [f"variance = {mean_square(mean)} = {given(variance)}"],
                    "Variance is the mean squared distance from the estimates' own mean.",
                ),
                Working(
                    [f"MSE = {mean_square(self.truth)} = {given(mse)}", total],
                    "MSE is the mean squared distance from the exact value. The two ways agree.",
                ),
            ],
        )


def _bracketed(number: Number) -> str:
    text = given(number)
    return f"({text})" if number < 0 or "/" in text else text


def draw_statistics(draws: Draws, level: int) -> Statistics:
    truth = draws.pick(range(2, 13) if level == 0 else range(-6, 13))
    bias = draws.pick([[2, 3], [-3, -2, 2, 3], [-2, -1, 1, 2]][level])
    offsets = [draws.pick(range(-3, 4)) for _ in range(2 + level)]
    # Only a hard question has a mean that is not whole.
    offsets.append(draws.pick(range(-3, 4)) if level == 2 else -sum(offsets))
    estimates = [Fraction(truth + bias + offset) for offset in draws.shuffled(offsets)]
    return Statistics(estimates, Fraction(truth), (*STATISTICS_MISTAKES, "sample-variance"))
