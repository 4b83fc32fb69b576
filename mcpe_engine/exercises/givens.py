"""What the questions on episodes share: building them, writing them out, and running a method on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mcpe_engine.episodes.model import END, Episodes
from mcpe_engine.episodes.writing import episodes_as_text
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.explanation import Notation
from mcpe_engine.mistakes.catalogue import mistakes_for
from mcpe_engine.mistakes.outcomes import Outcome, mistaken_outcome
from mcpe_engine.mistakes.task import Task
from mcpe_engine.numerals import Number, as_fraction, show_number
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from mcpe_engine.worked.document import Block, Document, Listing, Paragraph, Working
from mcpe_engine.worked.solution import worked_solution

HALF = Fraction(1, 2)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

method_of = lru_cache(maxsize=256)(parse_method)


class Walk(NamedTuple):
    """One episode, by name."""

    states: Sequence[str]
    rewards: Sequence[Number]
    cut_off_in: str | None = None
    actions: Sequence[str] = ()
    target: Sequence[Number] = ()
    behaviour: Sequence[Number] = ()


def draw_walks(
    draws: Draws, states: str, lengths: Sequence[int], rewards: Sequence[int], revisit: bool = True
) -> list[Walk]:
    return [
        Walk(draws.path(states, steps, revisit and steps > 2), [draws.pick(rewards) for _ in range(steps)])
        for steps in lengths
    ]


def episodes_of(walks: Sequence[Walk]) -> Episodes:
    names = list(dict.fromkeys(s for walk in walks for s in (*walk.states, walk.cut_off_in) if s is not None))
    index = {name: number for number, name in enumerate(names)}
    end = next(name for primes in range(len(names) + 1) if (name := END + "′" * primes) not in index)
    after = [s for walk in walks for s in (*walk.states[1:], walk.cut_off_in)]
    actions = [action for walk in walks for action in walk.actions]
    action_names = tuple(dict.fromkeys(actions))
    has_chances = bool(walks[0].target)
    return Episodes(
        names=(*names, end),
        terminal=np.arange(len(names) + 1) == len(names),
        states=np.array([index[s] for walk in walks for s in walk.states], np.int32),
        rewards=np.array([r for walk in walks for r in walk.rewards], np.float64),
        next_states=np.array([len(names) if s is None else index[s] for s in after], np.int32),
        offsets=np.cumsum([0, *(len(walk.states) for walk in walks)]),
        cut_off=np.array([walk.cut_off_in is not None for walk in walks]),
        action_names=action_names,
        actions=np.array(list(map(action_names.index, actions)), np.int32) if actions else None,
        target_probs=np.array([p for w in walks for p in w.target], np.float64) if has_chances else None,
        behaviour_probs=np.array([p for w in walks for p in w.behaviour], np.float64)
        if has_chances
        else None,
    )


def walks_of(episodes: Episodes) -> list[Walk]:
    def exact(column: np.ndarray | None, rows: slice) -> list[Fraction]:
        return [] if column is None else list(map(as_fraction, column[rows].tolist()))

    walks = []
    for (start, stop), cut_off in zip(pairwise(episodes.offsets.tolist()), episodes.cut_off, strict=True):
        rows = slice(start, stop)
        walks.append(
            Walk(
                [episodes.names[s] for s in episodes.states[rows]],
                exact(episodes.rewards, rows),
                episodes.names[episodes.next_states[stop - 1]] if cut_off else None,
                []
                if episodes.actions is None
                else [episodes.action_names[a] for a in episodes.actions[rows]],
                exact(episodes.target_probs, rows),
                exact(episodes.behaviour_probs, rows),
            )
        )
    return walks


def given(number: Number) -> str:
    """A number exactly: as a decimal if it is in tenths, hundredths and so on, else as a fraction."""
    exact = as_fraction(number) if isinstance(number, float) else Fraction(number)
    is_decimal = exact.denominator % 5 == 0 and 10**6 % exact.denominator == 0
    return show_number(float(exact), 15) if is_decimal else show_number(exact)


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def listed(walks: Sequence[Walk]) -> list[Block]:
    lines = []
    for number, walk in enumerate(walks, 1):
        steps = ", ".join(f"{s}, {given(r)}" for s, r in zip(walk.states, walk.rewards, strict=True))
        ending = END if walk.cut_off_in is None else f"{walk.cut_off_in} (cut off)"
        lines.append(f"{f'Episode {number}:  ' * (len(walks) > 1)}{steps}, {ending}")
    return [Listing(lines), Paragraph("Each number is the reward for leaving that state.")]


@lru_cache(maxsize=64)
def mistake_keys(*methods: str) -> list[str]:
    return list(dict.fromkeys(mistake.key for method in methods for mistake in mistakes_for(method)))


def exact_task(
    walks: Sequence[Walk], method: str, gamma: Fraction, initial: Mapping[str, Number] | None = None
) -> Task:
    return Task(episodes_of(walks), method_of(method), gamma, initial or {}, fractions=True)


def mistaken(mistake: str, task: Task) -> Outcome | None:
    """In decimals, which is quicker, and close enough to recognise a mistake by."""
    if mistake not in mistake_keys(task.method.name):
        return None
    return mistaken_outcome(replace(task, fractions=False), mistake)


def solution_of(task: Task, notation: Notation) -> Document:
    return worked_solution(task.episodes, task.method, task.gamma, task.initial, notation=notation)


def first_working(solution: Document) -> list[str]:
    return list(next(block for block in solution.blocks if isinstance(block, Working)).equations)


def replay_of(task: Task, beside: str | None = None) -> Scene:
    text = episodes_as_text(replace(task.episodes, gamma=float(task.gamma)))
    initial = {name: float(value) for name, value in task.initial.items()}
    step = StepScene(method=task.method.text, beside=beside, episodes=text, initial=initial, fractions=True)
    return Scene(step=step)
