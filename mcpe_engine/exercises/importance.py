"""Importance ratios, and the ordinary and weighted estimates that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import cast

from mcpe_engine.exercises import givens
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import HALF, Walk, given, subscript
from mcpe_engine.exercises.model import AnswerTable, Blank, Cells, Question, Solver
from mcpe_engine.explanation import Notation, reward_symbol
from mcpe_engine.mistakes.sequences import WRONG_RETURNS, WRONG_WEIGHTS, returns_of, weights_of
from mcpe_engine.mistakes.task import Outcome, Task
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.worked.document import Block, Document, Paragraph, Table, Working

RATIO_MISTAKES = ("ratio-misses-first", "ratio-upside-down", "ratio-one-step", "ratios-added")
_ESTIMATES = ("ordinary", "weighted")
_SETTING = "The actions were chosen by a behaviour policy b, and π is the policy to evaluate."
_RATIO_HINT = "Each step has a ratio π / b: the target policy's chance over the behaviour policy's."


def _ratios(walk: Walk) -> list[Number]:
    return [pi / b for pi, b in zip(walk.target, walk.behaviour, strict=True)]


def _steps(walk: Walk, caption: str, notation: Notation) -> Table:
    actions = {"Action": walk.actions} if walk.actions else {}
    numbers = {"π": walk.target, "b": walk.behaviour, reward_symbol(notation): walk.rewards}
    columns = {"t": list(map(str, range(len(walk.states)))), "State": walk.states, **actions}
    columns |= {name: list(map(given, column)) for name, column in numbers.items()}
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption)


def _product(walk: Walk, t: int) -> str:
    quotients = [f"({given(pi)} ÷ {given(b)})" for pi, b in zip(walk.target, walk.behaviour, strict=True)]
    return f"{' × '.join(quotients[t:])} = {given(weights_of(_ratios(walk))[t])}"


@dataclass
class Weights(Solver):
    """The weight of the return from each step of one episode."""

    walk: Walk
    gamma: Fraction
    about: tuple[str, ...] = ()

    @cached_property
    def parts(self) -> list[Cells]:
        return [{f"rho{t}": rho for t, rho in enumerate(weights_of(_ratios(self.walk)))}]

    def question(self, notation: Notation) -> Question:
        ask = f"{_SETTING} To estimate V, what weight ρₜ does importance sampling give each return Gₜ?"
        rows: list[list[str | Blank]] = [
            [str(t), state, Blank(f"rho{t}", f"ρ{subscript(t)}")] for t, state in enumerate(self.walk.states)
        ]
        prompt: list[Block] = [Paragraph(ask), _steps(self.walk, "One whole episode", notation)]
        return Question("Importance weights", prompt, [AnswerTable(["t", "State", "ρₜ"], rows)])

    def possible_mistakes(self) -> list[str]:
        return givens.mistake_keys("weights")

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        wrong = WRONG_WEIGHTS.get(mistake)
        return dict(zip(self.numbers, wrong(_ratios(self.walk)), strict=True)) if wrong else None

    def followed(self, own: Mapping[str, Number]) -> Cells:
        return {
            f"rho{t}": weights_of([ratio, own[f"rho{t + 1}"]])[0]
            for t, ratio in enumerate(_ratios(self.walk))
            if f"rho{t + 1}" in own
        }

    def _equations(self) -> list[str]:
        return [f"ρ{subscript(t)} = {_product(self.walk, t)}" for t in reversed(range(len(self.walk.states)))]

    def hints(self, notation: Notation) -> list[str]:
        product = "ρₜ is the product of the ratios from step t to the end, that of step t included."
        return [_RATIO_HINT, product, f"The working starts at the last step:\n{self._equations()[0]}"]

    def solution(self, notation: Notation) -> Document:
        remark = "Gₜ depends on every action from step t on, so ρₜ is the product of their ratios π / b."
        return Document("Importance weights", [Working(self._equations(), remark)])

    def replay(self) -> Scene:
        return givens.replay_of(givens.exact_task([self.walk], "ordinary-is:visit=every", self.gamma))


@dataclass
class Reweighting(Solver):
    """Both first-visit estimates of the state that the first episode starts in."""

    walks: Sequence[Walk]
    gamma: Fraction
    about: tuple[str, ...] = ()

    @property
    def state(self) -> str:
        return self.walks[0].states[0]

    @cached_property
    def visits(self) -> dict[int, tuple[Walk, int]]:
        """By number, each episode that visits the state, and the step at which it first does."""
        numbered = enumerate(self.walks, 1)
        return {n: (walk, walk.states.index(self.state)) for n, walk in numbered if self.state in walk.states}

    @cached_property
    def tasks(self) -> list[Task]:
        return [givens.exact_task(self.walks, f"{name}-is", self.gamma) for name in _ESTIMATES]

    def _samples(self, mistake: str = "") -> Cells:
        weights, returns = WRONG_WEIGHTS.get(mistake, weights_of), WRONG_RETURNS.get(mistake, returns_of)
        cells: Cells = {}
        for n, (walk, t) in self.visits.items():
            cells[f"rho{n}"] = weights(_ratios(walk))[t]
            cells[f"G{n}"] = returns(list(walk.rewards), self.gamma)[t]
        return cells

    def _estimates(self, tasks: list[Task]) -> list[Cells]:
        pairs = zip(_ESTIMATES, tasks, strict=True)
        return [{name: cast(Outcome, task.outcome()).values[self.state]} for name, task in pairs]

    @cached_property
    def parts(self) -> list[Cells]:
        return [self._samples(), *self._estimates(self.tasks)]

    def question(self, notation: Notation) -> Question:
        ask = (
            f"{_SETTING} With γ = {given(self.gamma)}, give the weight ρ and the return G "
            f"from the first visit to {self.state} in each episode, then both estimates of V({self.state})."
        )
        steps = [_steps(walk, f"Episode {n}", notation) for n, walk in enumerate(self.walks, 1)]
        samples: list[list[str | Blank]] = [
            [str(n), Blank(f"rho{n}", f"ρ of episode {n}"), Blank(f"G{n}", f"G of episode {n}")]
            for n in self.visits
        ]
        estimates: list[list[str | Blank]] = [
            [f"{name.capitalize()} IS", Blank(name, f"V({self.state}) by {name} IS")] for name in _ESTIMATES
        ]
        tables = [
            AnswerTable(["Episode", "ρ", "G"], samples),
            AnswerTable(["Method", f"V({self.state})"], estimates),
        ]
        return Question("Importance sampling", [Paragraph(ask), *steps], tables)

    def possible_mistakes(self) -> list[str]:
        return givens.mistake_keys("ordinary-is", "weighted-is")

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        if part == 0:
            return self._samples(mistake)
        outcome = givens.mistaken(mistake, self.tasks[part - 1])
        return outcome and {_ESTIMATES[part - 1]: outcome.values[self.state]}

    def followed(self, own: Mapping[str, Number]) -> Cells:
        if not own.keys() >= self.parts[0].keys():
            return {}
        # An episode of one step has its reward as its return, and its ratio as its weight.
        walks = [Walk([self.state], [own[f"G{n}"]], None, (), [own[f"rho{n}"]], [1]) for n in self.visits]
        ordinary, weighted = self._estimates(
            [givens.exact_task(walks, t.method.text, self.gamma) for t in self.tasks]
        )
        return ordinary | weighted

    def hints(self, notation: Notation) -> list[str]:
        return [
            f"{_RATIO_HINT} A return's weight ρ is the product of the ratios from the visit to the end.",
            "Both estimates add up ρ × G. Ordinary IS divides by the number of returns, weighted IS by Σρ.",
            f"In episode 1, ρ = {_product(*self.visits[1])}",
        ]

    def solution(self, notation: Notation) -> Document:
        right = {cell: cast(Number, value) for cell, value in self.numbers.items()}
        blocks: list[Block] = []
        for n, (walk, t) in self.visits.items():
            powers = [f"({given(self.gamma**k)} × {given(r)})" for k, r in enumerate(walk.rewards[t:])]
            equations = [f"ρ = {_product(walk, t)}", f"G = {' + '.join(powers)} = {given(right[f'G{n}'])}"]
            blocks.append(Working(equations, f"Episode {n}, from step {t}."))
        total = " + ".join(f"{given(right[f'rho{n}'])} × {given(right[f'G{n}'])}" for n in self.visits)
        weights = " + ".join(given(right[f"rho{n}"]) for n in self.visits)
        value = f"V({self.state}) = ({total}) ÷"
        ordinary = f"{value} {len(self.visits)} = {given(right['ordinary'])}"
        blocks.append(Working([ordinary], "Ordinary IS divides by the number of returns."))
        if any(right[f"rho{n}"] for n in self.visits):
            weighted = f"{value} ({weights}) = {given(right['weighted'])}"
            blocks.append(Working([weighted], "Weighted IS divides by the sum of the weights."))
        else:
            blocks.append(Paragraph("Every weight is 0, so weighted IS keeps its initial value, 0."))
        return Document("Importance sampling", blocks)

    def replay(self) -> Scene:
        return givens.replay_of(self.tasks[0], beside="weighted-is")


def draw_importance(draws: Draws, level: int) -> Solver:
    # The chances of going left, in quarters: (π, b). Hard questions have a state where π never goes right.
    chances = {s: draws.pick([(1, 2), (3, 2), (2, 1), (2, 3), (3, 1), (1, 3)][: 4 + level]) for s in "ABC"}
    if level == 2:
        chances["C"] = (4, 2)

    def walk(states: str, last_action: str | None = None) -> Walk:
        actions = [draws.pick(["left", "right"]) for _ in states]
        actions[-1] = last_action or actions[-1]
        target, behaviour = (
            [
                Fraction(chances[s][policy] if action == "left" else 4 - chances[s][policy], 4)
                for s, action in zip(states, actions, strict=True)
            ]
            for policy in (0, 1)
        )
        return Walk(states, [draws.pick([0, 2, 4, 6, 8]) for _ in states], None, actions, target, behaviour)

    if level == 0:
        return Weights(
            walk("".join(draws.shuffled("ABC"))), Fraction(1), (*RATIO_MISTAKES, "ratio-whole-episode")
        )
    about = (*RATIO_MISTAKES, "weighted-for-ordinary", "ordinary-for-weighted")
    if level == 1:
        return Reweighting([walk("AB"), walk(draws.pick(["AB", "AC"]))], Fraction(1), about)
    walks = [walk("AB"), *draws.shuffled([walk("AC", "right"), walk(draws.pick(["ABC", "BAC"]), "left")])]
    return Reweighting(walks, HALF, (*about, "zero-weight-dropped", "discount-ignored"))
