"""What the page works out from the scene. Results are cached by their inputs, and shared."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.questions import AmbiguousEpisodes
from mcpe_engine.episodes.reading import read_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.learners import cost_of_a_step
from mcpe_engine.estimators.methods import Method
from mcpe_engine.explanation import Notation
from mcpe_engine.numerals import Number
from mcpe_engine.scenes.solve import SolveScene
from mcpe_engine.solving import Answer, answer, applicable_methods, parse_gamma, parse_initial
from mcpe_engine.worked.document import Document
from mcpe_engine.worked.solution import worked_solution

# The server is shared, so the page does less than the command line.
MOST_WORK = 200_000_000  # of one method, in TD(0) updates
MOST_STATES = 20_000
EVENTS_ON_THE_PAGE = 200
_SMALL_BYTES = 20_000


class Reading(NamedTuple):
    """With neither episodes nor a fault, the last question is still open."""

    episodes: Episodes | None
    questions: list[tuple[str, dict[str, str]]]
    fault: str = ""


@dataclass(frozen=True, eq=False)
class Solution:
    episodes: Episodes
    gamma: Number
    initial: Mapping[str, Fraction]
    fractions: bool
    answers: dict[str, Answer]  # by method name
    left_out: list[str]

    def worked(self, name: str, notation: Notation, most_events: int) -> Document:
        method = self.answers[name].method
        return worked_solution(
            self.episodes, method, self.gamma, self.initial, self.fractions, notation, most_events
        )


def _read(data: bytes, answers: tuple[str, ...]) -> Reading:
    """An answer is used only where its question comes up, so that an old one cannot act unseen."""
    questions: list[tuple[str, dict[str, str]]] = []
    used: list[str] = []
    while True:
        try:
            return Reading(read_episodes(data, used), questions)
        except AmbiguousEpisodes as asked:
            questions.append((asked.question, asked.choices))
            given = next((each for each in answers if each in asked.choices and each not in used), None)
            if given is None:
                return Reading(None, questions)
            used.append(given)
        except InputError as error:
            return Reading(None, questions, str(error))


_read_small, _read_large = lru_cache(64)(_read), lru_cache(2)(_read)


def read(data: bytes, answers: tuple[str, ...]) -> Reading:
    return (_read_small if len(data) < _SMALL_BYTES else _read_large)(data, answers)


def _solve(episodes: Episodes, scene: SolveScene) -> Solution:
    if len(episodes.names) > MOST_STATES:
        raise InputError(f"This page takes up to {MOST_STATES:,} states. For more, use mcpe estimate.")
    gamma: Number | None = parse_gamma(scene.gamma)
    if gamma is None:
        gamma = 1 if episodes.gamma is None else episodes.gamma
    everywhere, by_state = parse_initial(scene.initial)
    settings = {
        "alpha": scene.alpha,
        "n": scene.n,
        "lambda": scene.lam,
        "trace": scene.trace,
        "cutoff": scene.cutoff,
    }
    settings |= {"visit": scene.visit} if scene.visit != "usual" else {}
    settings |= {"initial": str(everywhere)} if everywhere else {}
    methods = applicable_methods(episodes, {key: text.replace(",", ".") for key, text in settings.items()})
    fractions = scene.numbers == "fractions"
    slow = [method for method in methods if _work(episodes, method) > MOST_WORK]
    answers = {m.name: answer(episodes, m, gamma, by_state, fractions) for m in methods if m not in slow}
    return Solution(episodes, gamma, by_state, fractions, answers, [method.entry.title for method in slow])


def _work(episodes: Episodes, method: Method) -> float:
    states = len(episodes.names)
    if method.rule.learner == "model":  # a sparse solve is dense at worst
        return min(states, episodes.steps / 2) ** 3 / 100
    return episodes.steps * cost_of_a_step(method, states, np.diff(episodes.offsets).max())


def _worked(solution: Solution, name: str, notation: Notation) -> Document:
    return solution.worked(name, notation, EVENTS_ON_THE_PAGE)


_solve_small, _solve_large = lru_cache(64)(_solve), lru_cache(2)(_solve)
_worked_small, _worked_large = lru_cache(64)(_worked), lru_cache(2)(_worked)


def _is_small(episodes: Episodes) -> bool:
    return episodes.steps < _SMALL_BYTES


def solve(episodes: Episodes, scene: SolveScene) -> Solution:
    settings = scene.model_copy(update={"text": "", "reading": (), "method": ""})
    return (_solve_small if _is_small(episodes) else _solve_large)(episodes, settings)


def worked(solution: Solution, name: str, notation: Notation) -> Document:
    return (_worked_small if _is_small(solution.episodes) else _worked_large)(solution, name, notation)
