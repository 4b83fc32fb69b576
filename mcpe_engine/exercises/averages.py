"""The N, G, V table of first-visit and every-visit Monte Carlo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import cast

from mcpe_engine.exercises import givens
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import HALF, Walk, given
from mcpe_engine.exercises.model import AnswerTable, Blank, Cells, Question, Solver
from mcpe_engine.explanation import Notation, reward_symbol
from mcpe_engine.mistakes.task import Outcome, Task
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.solving import in_natural_order
from mcpe_engine.worked.document import Document, Paragraph

VISIT_MISTAKES = {"first-visit": ("every-for-first", "last-visit"), "every-visit": ("first-for-every",)}


@dataclass
class Averages(Solver):
    walks: Sequence[Walk]
    method: str
    gamma: Fraction
    about: tuple[str, ...] = ()

    @cached_property
    def task(self) -> Task:
        return givens.exact_task(self.walks, self.method, self.gamma)

    @cached_property
    def states(self) -> list[str]:
        return in_natural_order(list(dict.fromkeys(s for walk in self.walks for s in walk.states)))

    def _cells(self, outcome: Outcome) -> Cells:
        columns = {"N": outcome.counts, "G": outcome.totals, "V": outcome.values}
        return {f"{name}({s})": column[s] for s in self.states for name, column in columns.items()}

    @cached_property
    def parts(self) -> list[Cells]:
        return [self._cells(cast(Outcome, self.task.outcome()))]

    def question(self, notation: Notation) -> Question:
        title = self.task.method.entry.title
        ask = (
            f"Run {self.method} Monte Carlo with γ = {given(self.gamma)}. For each state give N(s), the "
            "number of returns counted; G(s), their sum; and the estimate V(s)."
        )
        rows: list[list[str | Blank]] = [
            [s, *(Blank(f"{name}({s})", f"{name}({s})") for name in "NGV")] for s in self.states
        ]
        table = AnswerTable(["s", "N(s)", "G(s)", "V(s)"], rows)
        return Question(title, [Paragraph(ask), *givens.listed(self.walks)], [table])

    def possible_mistakes(self) -> list[str]:
        return givens.mistake_keys(self.method)

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        outcome = givens.mistaken(mistake, self.task)
        if outcome is None:
            return None
        # A mistake that is worked out by a method with no G(s) leaves the sums as they were.
        kept = {f"G({s})": self.numbers[f"G({s})"] for s in self.states if outcome.totals[s] is None}
        return self._cells(outcome) | kept

    def followed(self, own: Mapping[str, Number]) -> Cells:
        counted = [s for s in self.states if own.get(f"N({s})") and f"G({s})" in own]
        return {f"V({s})": own[f"G({s})"] / own[f"N({s})"] for s in counted}

    def hints(self, notation: Notation) -> list[str]:
        counted = "only its earliest visit" if self.method == "first-visit" else "each visit, repeats too"
        return [
            f"Write the return under each step first, backwards: Gₜ = {reward_symbol(notation)} + γ Gₜ₊₁.",
            f"In each episode a state counts {counted}: add 1 to N(s) and that return to G(s). "
            "At the end, V(s) = G(s) / N(s).",
            "The returns of the first episode:\n" + "\n".join(givens.first_working(self.solution(notation))),
        ]

    def solution(self, notation: Notation) -> Document:
        return givens.solution_of(self.task, notation)

    def replay(self) -> Scene:
        return givens.replay_of(self.task)


def draw_averages(method: str, draws: Draws, level: int) -> Averages:
    about = (*VISIT_MISTAKES[method], "sum-not-averaged", "return-over-past")
    if level == 0:
        walks = givens.draw_walks(draws, "AB", [3, 2], [0, 1, 2, 3, 4])
        return Averages(walks, method, Fraction(1), about)
    lengths, rewards = ([4, 3], [0, 2, 4, 6, 8]) if level == 1 else ([5, 4, 2], [-8, -4, 0, 0, 4, 8, 12])
    walks = givens.draw_walks(draws, "ABC", lengths, rewards)
    return Averages(walks, method, HALF, (*about, "discount-ignored", "discount-from-start"))
