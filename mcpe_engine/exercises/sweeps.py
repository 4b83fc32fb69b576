"""The values after each sweep of dynamic programming."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import cast

from mcpe_engine.estimation import start_learner
from mcpe_engine.estimators.iteration import SweepLearner
from mcpe_engine.exercises import givens
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import HALF, given
from mcpe_engine.exercises.model import AnswerTable, Blank, Cells, Question, Solver
from mcpe_engine.exercises.updates import starting_values
from mcpe_engine.explanation import Notation
from mcpe_engine.mistakes.outcomes import spoil
from mcpe_engine.numerals import Number
from mcpe_engine.problems.loading import build_problem, spec_from_data
from mcpe_engine.problems.spec import World
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from mcpe_engine.worked.document import Block, Document, Listing, Paragraph, Table
from mcpe_engine.worked.solution import worked_solution

_MOST_TABLE_ROWS = 12  # with more outcomes, each state gets one line instead


@dataclass
class Sweeps(Solver):
    world: World
    method: str  # with its number of sweeps
    initial: Mapping[str, Number] = field(default_factory=dict)
    about: tuple[str, ...] = ()

    @cached_property
    def start(self) -> SweepLearner:
        method, problem = givens.method_of(self.method), build_problem(self.world)
        return cast(SweepLearner, start_learner(method, problem, initial=self.initial, fractions=True))

    @cached_property
    def states(self) -> dict[str, int]:
        return {name: s for s, name in enumerate(self.start.names) if not self.start.terminal[s]}

    def _cells(self, learner: SweepLearner, sweep: int) -> Cells:
        return {f"V{sweep + 1}({name})": learner.tables.V[s] for name, s in self.states.items()}

    def _run(self, own: Mapping[str, Number]) -> Iterator[Cells]:
        learner = self.start.copy()
        for sweep in range(learner.asked or 0):
            learner.iterate()
            cells = self._cells(learner, sweep)
            yield cells
            learner.tables.V[list(self.states.values())] = [own.get(cell, x) for cell, x in cells.items()]

    @cached_property
    def parts(self) -> list[Cells]:
        return list(self._run({}))

    def followed(self, own: Mapping[str, Number]) -> Cells:
        return {cell: value for part in self._run(own) for cell, value in part.items()}

    def _model(self) -> Block:
        chain, names = self.start.chain, self.start.names
        outcomes = {
            names[s]: [
                (given(chain.chance[k]), given(chain.R[k]), names[chain.S_next[k]]) for k in range(*rows)
            ]
            for s, rows in enumerate(pairwise(chain.offsets.tolist()))
        }
        if len(chain.R) <= _MOST_TABLE_ROWS:
            rows = [[s, to, chance, reward] for s, each in outcomes.items() for chance, reward, to in each]
            return Table(["From", "To", "Chance", "Reward"], rows)
        moves = {s: [f"{to} (chance {p}, reward {r})" for p, r, to in each] for s, each in outcomes.items()}
        return Listing([f"{s} → {', '.join(each)}" for s, each in moves.items() if each])

    def question(self, notation: Notation) -> Question:
        start, count = self.start, len(self.parts)
        how = "with two arrays"
        if start.settings.in_place:
            how = f"in place, in the order {', '.join(self.states)}"
        ask = (
            f"Make {'one sweep' if count == 1 else f'{count} sweeps'} of iterative policy evaluation {how}, "
            f"with γ = {given(start.settings.gamma)}. "
            f"{starting_values(list(self.states), self.initial, start.method.values['initial'])}"
            "Give V(s) after each sweep."
        )
        endings = ", ".join(name for name in start.names if name not in self.states)
        note = "The chances are those under the policy." + f" Terminal: {endings}." * bool(endings)
        sweeps = range(1, count + 1)
        rows: list[list[str | Blank]] = [
            [s, *(Blank(f"V{k}({s})", f"V({s}) after sweep {k}") for k in sweeps)] for s in self.states
        ]
        table = AnswerTable(["s", *(f"After sweep {k}" for k in sweeps)], rows)
        return Question("DP sweep", [Paragraph(ask), self._model(), Paragraph(note)], [table])

    def possible_mistakes(self) -> list[str]:
        return givens.mistake_keys("dp")

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        learner = self.start.copy()
        if not spoil(learner, mistake, learner.method.values["initial"]):
            return None
        for _ in range(part + 1 + {"one-sweep-short": -1, "one-sweep-long": 1}.get(mistake, 0)):
            learner.iterate()
        return self._cells(learner, part)

    def hints(self, notation: Notation) -> list[str]:
        reads = "the newest values, those from earlier in this sweep too"
        if not self.start.settings.in_place:
            reads = "the values from before this sweep, even where a newer one is known"
        return [
            f"Back up one state at a time. Each backup reads {reads}.",
            "V(s) ← Σ chance × (reward + γ V(s′)), over the outcomes from s. A terminal state is worth 0.",
            "The first backup:\n" + "\n".join(givens.first_working(self.solution(notation))),
        ]

    def solution(self, notation: Notation) -> Document:
        return worked_solution(build_problem(self.world), self.method, None, self.initial, notation=notation)

    def replay(self) -> Scene:
        initial = {name: float(value) for name, value in self.initial.items()}
        return Scene(world=self.world, step=StepScene(method=self.method, initial=initial))


def draw_sweeps(draws: Draws, level: int) -> Sweeps:
    states = "ABC" if level else "AB"
    rewards = [-8, -4, 0, 4, 8, 12] if level else [0, 4, 8, 12]
    transitions = []
    for state in states:
        # Every state can reach the one before it, and A the end, so the world has exact values too.
        onward = "End" if state == "A" else states[states.index(state) - 1]
        other = draws.pick([name for name in (*states, "End") if name != onward])
        chance = Fraction(draws.pick([1, 2, 3]), 4)
        for to, p in ((onward, chance), (other, 1 - chance)):
            transitions.append({"from": state, "to": to, "p": float(p), "reward": draws.pick(rewards)})
    gamma = float(HALF) if level else 1
    world = spec_from_data(
        {"name": "Practice question", "gamma": gamma, "terminal": ["End"], "transitions": transitions}
    )
    start = draws.pick([4, 8, 12, 16])
    if level == 2:
        about = ("two-array-for-in-place", "chances-ignored", "terminal-not-zero")
        return Sweeps(world, f"dp:sweep=in-place,sweeps=2,initial={2 * start}", about=about)
    about = (
        "in-place-for-two-array",
        "chances-ignored",
        "discount-ignored" if level else "terminal-not-zero",
    )
    return Sweeps(world, "dp:sweeps=2" if level else f"dp:sweeps=1,initial={start}", about=about)
