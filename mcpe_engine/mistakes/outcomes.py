"""The V(s), N(s) and G(s) that each mistake leads to, alone or with another."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Any, cast

import numpy as np

from mcpe_engine.episodes.model import END, Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import start_learner
from mcpe_engine.estimators.iteration import SweepLearner
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.mistakes import slips
from mcpe_engine.mistakes.catalogue import MISTAKES, mistakes_for
from mcpe_engine.mistakes.sequences import (
    WRONG_RETURNS,
    WRONG_WEIGHTS,
    mistaken_returns,
    mistaken_statistics,
    mistaken_weights,
)
from mcpe_engine.mistakes.task import ByState, Outcome, Slip, Task, outcome_of
from mcpe_engine.numerals import Number, as_fraction
from mcpe_engine.problems.model import Problem
from mcpe_engine.solving import is_hand_sized

__all__ = [
    "Outcome",
    "mistaken_outcome",
    "mistaken_outcomes",
    "mistaken_pairs",
    "mistaken_returns",
    "mistaken_statistics",
    "mistaken_sweeps",
    "mistaken_weights",
    "right_outcome",
    "spoil",
]

MAX_STEPS = 2_000
MAX_STEPS_FOR_PAIRS = 100  # there are a few hundred pairs to work out
MAX_SWEEP_WORK = 20_000  # backups of one outcome
_MOST_STEPS_IN_FRACTIONS = 60  # fewer than for one answer, as there are dozens to work out
_NEEDS_VISIT = {"last-visit": "first", "mean-of-means": "every"}
Initial = Mapping[str, Number] | None


def right_outcome(
    episodes: Episodes, method: str | Method, gamma: Number, initial: Initial = None
) -> Outcome:
    return cast(Outcome, _task(episodes, method, gamma, initial).outcome())


def mistaken_outcomes(
    episodes: Episodes, method: str | Method, gamma: Number, initial: Initial = None
) -> dict[str, Outcome]:
    """By key, for each mistake that can be made here. One that happens to do no harm is listed too."""
    task = _task(episodes, method, gamma, initial)
    keys = [mistake.key for mistake in mistakes_for(task.method.name)]
    return {key: outcome for key in keys if (outcome := _attempt(task, key))}


def mistaken_pairs(
    episodes: Episodes, method: str | Method, gamma: Number, initial: Initial = None
) -> dict[tuple[str, str], Outcome]:
    """In decimals, for each two mistakes that can be made at once, the likelier first. Empty if long."""
    task = replace(_task(episodes, method, gamma, initial), fractions=False)
    if _steps(episodes, task.method) > MAX_STEPS_FOR_PAIRS:
        return {}
    keys = [mistake.key for mistake in mistakes_for(task.method.name)]
    pairs = sorted(combinations(keys, 2), key=lambda pair: sum(map(keys.index, pair)))
    return {pair: outcome for pair in pairs if (outcome := _attempt(task, *pair))}


def _attempt(task: Task, *keys: str) -> Outcome | None:
    with suppress(InputError), np.errstate(all="ignore"):  # such as an n of 0, or a replay that diverges
        return mistaken_outcome(task, *keys)
    return None


def _steps(episodes: Episodes, method: Method) -> int:
    return episodes.steps * (method.values.get("passes") or 1)


def _task(episodes: Episodes, method: str | Method, gamma: Number, initial: Initial) -> Task:
    method = parse_method(method)
    if _steps(episodes, method) > MAX_STEPS:
        raise InputError(
            f"Mistakes are looked for in up to {MAX_STEPS:,} steps. Use fewer episodes or passes."
        )
    exact = episodes.steps <= _MOST_STEPS_IN_FRACTIONS and is_hand_sized(episodes, method, gamma)
    return Task(episodes, method, gamma, initial or {}, exact)


def mistaken_outcome(task: Task, *keys: str) -> Outcome | None:
    """With all these mistakes: first those that change the task, then the slips, and last the division."""
    ordered = sorted(keys, key=lambda key: (key not in _OTHER_TASKS, key in _WRONG_DIVISIONS))
    for key in ordered:
        if task.method.name not in MISTAKES[key].methods:  # an earlier mistake has changed the method
            return None
        if key in _WRONG_DIVISIONS:
            return _divided(task, _WRONG_DIVISIONS[key]) if key == ordered[-1] else None
        if (changed := _with_mistake(task, key)) is None:
            return None
        task = changed
    return task.outcome()


def _with_mistake(task: Task, key: str) -> Task | None:
    if key in _OTHER_TASKS:
        return _OTHER_TASKS[key](task)
    if key == "discount-early" and task.method.rule.learner == "model":
        return task.on(rewards=task.episodes.rewards * float(task.gamma))
    slip = _slip(task, key)
    if slip and task.slip:
        slip = slips.both(task.slip, slip)
    return replace(task, slip=slip) if slip else None


def _slip(task: Task, key: str) -> Slip | None:
    uses_returns = "cutoff" in task.method.values
    if key in _SLIPS_FOR_A_TASK:
        return _SLIPS_FOR_A_TASK[key](task)
    if key in slips.SHARED_SLIPS:
        return slips.SHARED_SLIPS[key]
    if key in WRONG_WEIGHTS:
        return slips.MonteCarlo(weights=WRONG_WEIGHTS[key])
    if uses_returns and key in WRONG_RETURNS:
        return slips.MonteCarlo(returns=WRONG_RETURNS[key])
    if key in _NEEDS_VISIT and task.method.values["visit"] != _NEEDS_VISIT[key]:
        return None
    return (slips.MONTE_CARLO_SLIPS if uses_returns else slips.TD_SLIPS)[key]


def _with_visits(task: Task, visit: str) -> Task | None:
    if task.method.values["visit"] == visit:
        return None
    return task.setting(visit=visit) if "visit" in task.method.parameters else task.by(f"{visit}-visit")


def _paid_on_entering(task: Task) -> Task:
    rewards = np.roll(task.episodes.rewards, -1)
    rewards[task.episodes.offsets[1:] - 1] = 0
    return task.on(rewards=rewards)


def _cut_off_as_ending(task: Task) -> Task | None:
    episodes = task.episodes
    if not episodes.cut_off.any():
        return None
    next_states = episodes.next_states.copy()
    next_states[episodes.offsets[1:][episodes.cut_off] - 1] = len(episodes.names)
    return task.on(
        names=(*episodes.names, END + "′" * 9),
        terminal=np.append(episodes.terminal, True),
        next_states=next_states,
        cut_off=np.zeros_like(episodes.cut_off),
    )


def _cut_off_dropped(task: Task) -> Task | None:
    episodes = task.episodes
    if episodes.cut_off.all() or not episodes.cut_off.any():
        return None
    lengths, kept = np.diff(episodes.offsets), ~episodes.cut_off
    by_step = ("states", "rewards", "next_states", "actions", "target_probs", "behaviour_probs")
    rows = np.repeat(kept, lengths)
    columns = {name: column[rows] for name in by_step if (column := getattr(episodes, name)) is not None}
    return task.on(offsets=np.append(0, np.cumsum(lengths[kept])), cut_off=episodes.cut_off[kept], **columns)


def _joined(task: Task) -> Task:
    episodes = task.episodes
    next_states = np.append(episodes.states[1:], episodes.next_states[-1])
    return task.on(next_states=next_states, offsets=episodes.offsets[[0, -1]], cut_off=episodes.cut_off[-1:])


def _alpha_swapped(task: Task) -> Task | None:
    alpha = task.method.values["alpha"]
    return None if alpha.power else task.setting(alpha=1 - alpha.scale)


_OTHER_TASKS: dict[str, Callable[[Task], Task | None]] = {
    "every-for-first": lambda task: _with_visits(task, "every"),
    "first-for-every": lambda task: _with_visits(task, "first"),
    "discount-ignored": lambda task: replace(task, gamma=1),
    "reward-only": lambda task: replace(task, gamma=0),
    "reward-on-entering": _paid_on_entering,
    "cut-off-as-ending": _cut_off_as_ending,
    "cut-off-dropped": _cut_off_dropped,
    "alpha-swapped": _alpha_swapped,
    "alpha-ignored": lambda task: task.setting(alpha=1),
    "average-for-alpha": lambda task: task.setting(alpha="1/n"),
    "count-off-by-one": lambda task: task.by("constant-alpha", alpha="1/(n+1)"),
    "initial-ignored": lambda task: replace(task.setting(initial=0), initial={}),
    "last-episode-only": lambda t: replace(t, episodes=t.episodes.part(len(t.episodes) - 1, len(t.episodes))),
    "episodes-joined": _joined,
    "mc-for-td": lambda task: task.by("constant-alpha"),
    "td-for-mc": lambda task: task.by("td0"),
    "batch-mc-for-td": lambda task: task.by("batch-mc"),
    "batch-td-for-mc": lambda task: task.by("certainty-equivalence"),
    "one-pass": lambda task: task.by("td0" if task.method.name == "batch-td" else "constant-alpha"),
    "one-step-short": lambda task: task.setting(n=task.method.values["n"] - 1),
    "one-step-long": lambda task: task.setting(n=task.method.values["n"] + 1),
    "other-trace": lambda task: task.setting(
        trace="accumulating" if task.method.values["trace"] == "replacing" else "replacing"
    ),
    "weighted-for-ordinary": lambda task: task.by("weighted-is"),
    "ordinary-for-weighted": lambda task: task.by("ordinary-is"),
    "ordinary-for-per-decision": lambda task: task.by("ordinary-is"),
}


def _summed(task: Task) -> Task:
    """The same task by a method that keeps G(s)."""
    return task.by(f"{task.method.values['visit']}-visit") if task.method.name == "incremental" else task


def _other_counts(task: Task) -> ByState:
    other = _with_visits(task, "every") or cast(Task, _with_visits(task, "first"))
    return cast(Outcome, replace(other, slip=None).outcome()).counts


# By key: the N(s) that is written down, and then what G(s) is divided by (None: by that N).
_WRONG_DIVISIONS: dict[str, Callable[[Task, ByState], tuple[Mapping[str, Any], int | None]]] = {
    "sum-not-averaged": lambda task, counts: (counts, 1),
    "divided-by-episodes": lambda task, counts: (dict.fromkeys(counts, len(task.episodes)), None),
    "count-mismatch": lambda task, counts: (_other_counts(task), None),
}


def _divided(task: Task, wrong: Callable[[Task, ByState], Any]) -> Outcome | None:
    if task.method.rule.learner == "replay":
        return None
    task = _summed(task)
    if (right := task.outcome()) is None:
        return None
    counts, divisor = wrong(task, right.counts)
    seen = {name: total for name, total in right.totals.items() if right.counts[name] and total is not None}
    values = {name: total / (divisor or counts[name]) for name, total in seen.items()}
    return Outcome(right.values | values, right.counts | {name: counts[name] for name in seen}, right.totals)


def _initial_targets(task: Task) -> Slip:
    start = task.learner().tables.V
    return slips.one_step(lambda r, s, s_next, gamma, V, old: r + gamma * start[s_next])


def _terminal_value(method: Method, initial: Initial) -> Fraction:
    """What a terminal state would have started at, had it been like the others."""
    given = set((initial or {}).values())
    return as_fraction(
        given.pop() if len(given) == 1 and not method.values["initial"] else method.values["initial"]
    )


_SLIPS_FOR_A_TASK: dict[str, Callable[[Task], Slip]] = {
    "initial-targets": _initial_targets,
    "terminal-not-zero": lambda task: slips.valued_terminals(
        task.episodes.terminal, _terminal_value(task.method, task.initial)
    ),
    "ending-as-loop": lambda task: slips.ending_as_loop(task.episodes.terminal),
}


def mistaken_sweeps(problem: Problem, method: str | Method, initial: Initial = None) -> dict[str, Outcome]:
    """By key, for a set number of DP sweeps such as `dp:sweeps=1`."""
    method = parse_method(method)
    sweeps = method.values.get("sweeps")
    if sweeps is None or sweeps * len(problem.transitions.state) > MAX_SWEEP_WORK:
        raise InputError("Mistakes are looked for in a few sweeps of a small problem, such as dp:sweeps=2.")
    outcomes = {}
    for mistake in mistakes_for("dp"):
        learner = cast(SweepLearner, start_learner(method, problem, initial=initial, fractions=True))
        rounds = sweeps + {"one-sweep-short": -1, "one-sweep-long": 1}.get(mistake.key, 0)
        if rounds >= 0 and spoil(learner, mistake.key, _terminal_value(method, initial)):
            for _ in range(rounds):
                learner.iterate()
            learner.tables.V[learner.terminal] = Fraction(0)
            outcomes[mistake.key] = outcome_of(learner)
    return outcomes


def spoil(learner: SweepLearner, key: str, terminal_value: Fraction) -> bool:
    """Build a mistake into a learner. False if it cannot be made with these settings."""
    settings, chain = learner.settings, learner.chain
    outcomes = np.diff(chain.offsets).astype(np.int64)
    match key:
        case "in-place-for-two-array" | "two-array-for-in-place":
            learner.settings = settings._replace(in_place=not settings.in_place)
            return learner.settings.in_place == key.startswith("in-place")
        case "discount-ignored" | "reward-only":
            learner.settings = settings._replace(gamma=Fraction(key == "discount-ignored"))
        case "discount-early":
            learner.chain = chain._replace(R=chain.R * settings.gamma)
        case "chances-ignored":
            learner.chain = chain._replace(
                chance=chain.chance**0 / np.repeat(outcomes, outcomes).astype(object)
            )
        case "outcomes-added":
            learner.chain = chain._replace(chance=chain.chance**0)
        case "terminal-not-zero":
            learner.tables.V[learner.terminal] = terminal_value
        case "initial-ignored":
            learner.tables.V[:] = Fraction(0)
    return True
