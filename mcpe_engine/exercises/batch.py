"""Batch Monte Carlo against batch TD(0), on the same episodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import cast

from mcpe_engine.exercises import givens
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import HALF, Walk, given
from mcpe_engine.exercises.model import AnswerTable, Blank, Cells, Question, Solver
from mcpe_engine.explanation import Notation
from mcpe_engine.mistakes.task import Outcome, Task
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.solving import in_natural_order
from mcpe_engine.worked.document import Document, Paragraph, Table
from mcpe_engine.worked.solution import combined

BATCH_MISTAKES = ("batch-mc-for-td", "batch-td-for-mc")
_COLUMNS = ("MC", "TD")


@dataclass
class Batch(Solver):
    walks: Sequence[Walk]
    gamma: Fraction
    about: tuple[str, ...] = BATCH_MISTAKES

    @cached_property
    def tasks(self) -> list[Task]:
        return [givens.exact_task(self.walks, method, self.gamma) for method in ("batch-mc", "batch-td")]

    @cached_property
    def states(self) -> list[str]:
        return in_natural_order(list(dict.fromkeys(s for walk in self.walks for s in walk.states)))

    @cached_property
    def parts(self) -> list[Cells]:
        values = [cast(Outcome, task.outcome()).values for task in self.tasks]
        return [{f"{_COLUMNS[part]}({s})": _tidied(values[part][s]) for s in self.states} for part in (0, 1)]

    def question(self, notation: Notation) -> Question:
        ask = (
            f"These episodes are replayed until the estimates stop changing, with γ = {given(self.gamma)}. "
            "Give the V(s) that batch Monte Carlo (every-visit) and batch TD(0) each arrive at."
        )
        rows: list[list[str | Blank]] = [
            [s, *(Blank(f"{name}({s})", f"V({s}) by batch {name}") for name in _COLUMNS)] for s in self.states
        ]
        table = AnswerTable(["s", "Batch MC", "Batch TD(0)"], rows)
        return Question("Batch MC against batch TD", [Paragraph(ask), *givens.listed(self.walks)], [table])

    def possible_mistakes(self) -> list[str]:
        # No α is given here, so there is no one pass to mistake for the answer.
        return [key for key in givens.mistake_keys("batch-mc", "batch-td") if key != "one-pass"]

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        if mistake == BATCH_MISTAKES[1 - part]:
            return dict(zip(self.parts[part], self.parts[1 - part].values(), strict=True))
        outcome = givens.mistaken(mistake, self.tasks[part])
        return outcome and {f"{_COLUMNS[part]}({s})": outcome.values[s] for s in self.states}

    def hints(self, notation: Notation) -> list[str]:
        blocks = givens.solution_of(self.tasks[1], notation).blocks
        model = next(block for block in blocks if isinstance(block, Table))
        lines = [f"{s}: mean reward {reward}; share going to {shares}" for s, _, reward, shares in model.rows]
        return [
            "Nothing needs replaying. Batch MC ends at the average of the returns that followed each state, "
            "and batch TD(0) at the values of the model that fits the steps best.",
            "For TD, pool the steps out of each state over all episodes: their mean reward, and the share "
            "that went to each next state. Then solve V(s) = mean reward + γ Σ share × V(s′).",
            "The fitted model:\n" + "\n".join(lines),
        ]

    def solution(self, notation: Notation) -> Document:
        return combined("Batch MC against batch TD", [givens.solution_of(t, notation) for t in self.tasks])

    def replay(self) -> Scene:
        return givens.replay_of(self.tasks[0], beside="batch-td")


def _tidied(value: Number | None) -> Number | None:
    """The simple fraction, if there is one, that a linear solve in decimals has found."""
    if not isinstance(value, float):
        return value
    simple = Fraction(value).limit_denominator(10_000)
    return simple if abs(simple - value) < 1e-11 else value


def draw_batch(draws: Draws, level: int) -> Batch:
    if level == 0:
        paths = ["AB", "B", "B", draws.pick(["AB", "B"])]
    elif level == 1:
        paths = ["ABC", draws.pick(["AB", "AC"]), "BC", draws.pick(["B", "C"])]
    else:
        paths = [draws.pick(["ABA", "ABAB", "AAB", "ABB"]), draws.pick(["AB", "BA"]), draws.pick("AB")]
    rewards = [0, 2, 4, 6] if level else [0, 1, 2, 3, 4]
    walks = [Walk(path, [draws.pick(rewards) for _ in path]) for path in draws.shuffled(paths)]
    return Batch(walks, HALF if level == 1 else Fraction(1))
