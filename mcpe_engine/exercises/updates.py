"""The estimates after each episode, by a method that moves them a step at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from mcpe_engine.exercises import givens
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import HALF, Walk, given
from mcpe_engine.exercises.model import AnswerTable, Blank, Cells, Question, Solver
from mcpe_engine.explanation import Notation, reward_symbol
from mcpe_engine.mistakes.task import Task
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.solving import in_natural_order
from mcpe_engine.worked.document import Document, Paragraph

_NAMES = {
    "incremental": "incremental Monte Carlo",
    "constant-alpha": "constant-α Monte Carlo",
    "td0": "TD(0)",
}
_RULES = {
    "incremental": "At each visit, N(s) ← N(s) + 1 and then V(s) ← V(s) + (Gₜ − V(s)) / N(s).",
    "constant-alpha": "At each visit, V(s) ← V(s) + α (Gₜ − V(s)).",
    "td0": "At each step, V(s) ← V(s) + α ({r} + γ V(s′) − V(s)). A terminal state is worth 0.",
}


@dataclass
class Updates(Solver):
    walks: Sequence[Walk]
    method: str  # with its α, and the initial value of the states that `initial` leaves out
    gamma: Fraction
    initial: Mapping[str, Number] = field(default_factory=dict)
    about: tuple[str, ...] = ()

    @cached_property
    def task(self) -> Task:
        return givens.exact_task(self.walks, self.method, self.gamma, initial=self.initial)

    def _updated(self, episode: int) -> dict[str, str]:
        """The blank of each state that this episode visits."""
        return {state: f"V{episode + 1}({state})" for state in self.walks[episode].states}

    def _run(self, own: Mapping[str, Number]) -> Iterator[Cells]:
        learner = self.task.learner()
        for episode in range(len(self.walks)):
            learner.learn(self.task.episodes.part(episode, episode + 1))
            places = {cell: learner.names.index(state) for state, cell in self._updated(episode).items()}
            yield {cell: learner.tables.V[s] for cell, s in places.items()}
            for cell in places.keys() & own.keys():
                learner.tables.V[places[cell]] = own[cell]

    @cached_property
    def parts(self) -> list[Cells]:
        return list(self._run({}))

    def followed(self, own: Mapping[str, Number]) -> Cells:
        return {cell: value for part in self._run(own) for cell, value in part.items()}

    def question(self, notation: Notation) -> Question:
        method = self.task.method
        states = in_natural_order(list(self.task.episodes.names[:-1]))
        settings = f"γ = {given(self.gamma)}"
        if not method.rule.averages:
            settings += f" and α = {method.given['alpha']}"
        order = "after each step" if method.name == "td0" else f"at {method.values['visit']} visit"
        order = order.replace("first visit", "the first visit to a state in each episode")
        ask = f"Run {_NAMES[method.name]} with {settings}, updating {order}, in time order. "
        if not method.rule.averages:
            ask += starting_values(states, self.initial, method.values["initial"])
        rows: list[list[str | Blank]] = [[s] for s in states]
        for episode in range(len(self.walks)):
            updated = self._updated(episode)
            for s, row in zip(states, rows, strict=True):
                label = f"V({s}) after episode {episode + 1}"
                row.append(Blank(updated[s], label) if s in updated else "not visited")
        header = ["s", *(f"After episode {number + 1}" for number in range(len(self.walks)))]
        prompt = [Paragraph(f"{ask}Give V(s) after each episode."), *givens.listed(self.walks)]
        return Question(method.entry.title, prompt, [AnswerTable(header, rows)])

    def possible_mistakes(self) -> list[str]:
        return givens.mistake_keys(self.task.method.name)

    @cached_property
    def _so_far(self) -> list[Task]:
        episodes = self.task.episodes
        return [replace(self.task, episodes=episodes.part(0, stop + 1)) for stop in range(len(episodes))]

    def mistaken_part(self, mistake: str, part: int) -> Cells | None:
        outcome = givens.mistaken(mistake, self._so_far[part])
        return outcome and {cell: outcome.values[state] for state, cell in self._updated(part).items()}

    def hints(self, notation: Notation) -> list[str]:
        name, reward = self.task.method.name, reward_symbol(notation)
        working = "\n".join(givens.first_working(self.solution(notation)))
        if name == "td0":
            nudge = "Take one step at a time. Each update uses the newest estimates, even from this episode."
            return [nudge, _RULES[name].format(r=reward), f"The first update:\n{working}"]
        nudge = f"Find an episode's returns first, backwards: Gₜ = {reward} + γ Gₜ₊₁. Then update forwards."
        return [nudge, _RULES[name], f"The returns of the first episode:\n{working}"]

    def solution(self, notation: Notation) -> Document:
        return givens.solution_of(self.task, notation)

    def replay(self) -> Scene:
        return givens.replay_of(self.task)


def starting_values(states: Sequence[str], initial: Mapping[str, Number], usual: Number) -> str:
    if not initial:
        return f"Every non-terminal state starts at V = {given(usual)}. "
    return f"At first {', '.join(f'V({s}) = {given(initial.get(s, usual))}' for s in states)}. "


def draw_incremental(draws: Draws, level: int) -> Updates:
    about = ("last-episode-only", "count-off-by-one", "old-value-kept")
    if level == 0:
        walks = givens.draw_walks(draws, "AB", [2, 2], [0, 1, 2, 3, 4, 5, 6])
        return Updates(walks, "incremental", Fraction(1), about=about)
    if level == 1:
        walks = givens.draw_walks(draws, "AB", [3, 3], [-2, 0, 1, 2, 3, 4, 6])
        return Updates(walks, "incremental", Fraction(1), about=("first-for-every", *about))
    visit, confusion = draws.pick([("every", "first-for-every"), ("first", "every-for-first")])
    walks = givens.draw_walks(draws, "ABC", [4, 3, 2], [-4, 0, 4, 8, 12])
    return Updates(walks, f"incremental:visit={visit}", HALF, about=(confusion, *about, "discount-ignored"))


def draw_constant_alpha(draws: Draws, level: int) -> Updates:
    about = ("average-for-alpha", "alpha-ignored", "old-value-kept")
    if level == 0:
        walks = givens.draw_walks(draws, "AB", [2, 2], [0, 2, 4, 6, 8, 10])
        return Updates(walks, "constant-alpha:alpha=1/2", Fraction(1), about=about)
    start = draws.pick([2, 4, 6, 8])
    if level == 1:
        walks = givens.draw_walks(draws, "AB", [3, 2], [-2, 0, 2, 4, 6, 8])
        method = f"constant-alpha:alpha=1/2,initial={start}"
        return Updates(walks, method, Fraction(1), about=("first-for-every", "initial-ignored", *about))
    walks = givens.draw_walks(draws, "ABC", [4, 3], [-8, 0, 8, 16, 24])
    method = f"constant-alpha:alpha=1/4,initial={4 * start}"
    return Updates(walks, method, HALF, about=("backwards", "alpha-swapped", "discount-ignored", *about))


def draw_td(draws: Draws, level: int) -> Updates:
    about: tuple[str, ...] = ("initial-targets", "mc-for-td", "old-value-kept")
    if level == 0:
        walks = givens.draw_walks(draws, "AB", [2, 2], [0, 2, 4, 6, 8, 10])
        return Updates(walks, "td0:alpha=1/2", Fraction(1), about=about)
    if level == 1:
        walks = givens.draw_walks(draws, "ABC", [4, 2], [-4, 0, 4, 8, 12])
        method = f"td0:alpha=1/2,initial={draws.pick([2, 4, 6, 8])}"
        return Updates(walks, method, Fraction(1), about=("stale-value", "terminal-not-zero", *about))
    ended, cut = givens.draw_walks(draws, "ABC", [4, 2], [-8, 0, 8, 16])
    walks = [ended, cut._replace(cut_off_in=draws.pick("ABC"))]
    initial = dict(zip("ABC", draws.some([-16, 0, 16, 32], 3), strict=True))
    about = ("stale-value", "cut-off-as-ending", "alpha-swapped", "discount-ignored", *about)
    return Updates(walks, "td0:alpha=1/4", HALF, initial, about)
