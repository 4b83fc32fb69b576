"""The return from every step of one episode."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mcpe_engine.exercises import givens
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import HALF, Walk, given, subscript
from mcpe_engine.exercises.model import AnswerTable, Blank, Cells, Question, Solver
from mcpe_engine.explanation import Notation, reward_symbol
from mcpe_engine.mistakes.sequences import WRONG_RETURNS, returns_of
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.worked.document import Document, Paragraph, Working


@dataclass
class Returns(Solver):
    walk: Walk
    gamma: Fraction
    about: tuple[str, ...] = ()

    @cached_property
    def parts(self) -> list[Cells]:
        return [_by_step(returns_of(self.walk.rewards, self.gamma))]

    def question(self, notation: Notation) -> Question:
        rows: list[list[str | Blank]] = [
            [str(t), state, given(reward), Blank(f"G{t}", f"G{subscript(t)}")]
            for t, (state, reward) in enumerate(zip(self.walk.states, self.walk.rewards, strict=True))
        ]
        ask = f"Find the return Gₜ from each step t of this episode, with γ = {given(self.gamma)}."
        table = AnswerTable(["t", "State", reward_symbol(notation), "Gₜ"], rows)
        return Question("Returns", [Paragraph(ask), *givens.listed([self.walk])], [table])

    def possible_mistakes(self) -> list[str]:
        return givens.mistake_keys("returns")

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        wrong = WRONG_RETURNS.get(mistake)
        return _by_step(wrong(list(map(float, self.walk.rewards)), float(self.gamma))) if wrong else None

    def followed(self, own: Mapping[str, Number]) -> Cells:
        return {
            f"G{t}": returns_of([reward, own[f"G{t + 1}"]], self.gamma)[0]
            for t, reward in enumerate(self.walk.rewards)
            if f"G{t + 1}" in own
        }

    def hints(self, notation: Notation) -> list[str]:
        return [
            "A return looks only ahead, and the reward just after the state is not discounted.",
            f"Start at the last step and work backwards: Gₜ = {reward_symbol(notation)} + γ Gₜ₊₁.",
            "The working starts:\n" + "\n".join(self._equations(notation)[:2]),
        ]

    def _equations(self, notation: Notation) -> list[str]:
        task = givens.exact_task([self.walk], "every-visit", self.gamma)
        return givens.first_working(givens.solution_of(task, notation))

    def solution(self, notation: Notation) -> Document:
        rule = f"Gₜ = {reward_symbol(notation)} + γ Gₜ₊₁, from the last step back to the first."
        return Document("Returns", [Working(self._equations(notation), rule)])

    def replay(self) -> Scene:
        return givens.replay_of(givens.exact_task([self.walk], "every-visit", self.gamma))


def _by_step(returns: list[Number]) -> Cells:
    return {f"G{t}": value for t, value in enumerate(returns)}


def draw_returns(draws: Draws, level: int) -> Returns:
    about = (
        "return-over-past",
        "whole-episode-return",
        "reward-only",
        "previous-reward",
        "reward-on-entering",
    )
    discounting = (
        "discount-ignored",
        "discount-early",
        "discount-late",
        "discount-from-start",
        "discount-once",
    )
    if level == 0:
        gamma, steps, rewards = Fraction(1), draws.pick([3, 4]), [0, 1, 2, 3, 4, 5]
    elif level == 1:
        gamma, steps, rewards = HALF, 4, [-4, -2, 0, 2, 4, 6, 8]
    else:
        gamma, steps, rewards = Fraction(draws.pick([8, 9]), 10), 5, [-20, -10, 0, 0, 10, 20, 30]
    (walk,) = givens.draw_walks(draws, "ABCD", [steps], rewards, revisit=level > 0)
    return Returns(walk, gamma, about + discounting * (level > 0))
