"""The V(s), N(s) and G(s) that each mistake leads to."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, cast

import numpy as np

from mcpe_engine.episodes.model import END, Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import start_learner
from mcpe_engine.estimators.iteration import SweepLearner
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.mistakes import slips
from mcpe_engine.mistakes.catalogue import mistakes_for
from mcpe_engine.mistakes.sequences import (
    WRONG_RETURNS,
    WRONG_WEIGHTS,
    mistaken_returns,
    mistaken_statistics,
    mistaken_weights,
)
from mcpe_engine.mistakes.task import ByState, Outcome, Task, outcome_of
from mcpe_engine.numerals import Number, as_fraction
from mcpe_engine.problems.model import Problem
from mcpe_engine.solving import is_hand_sized

__all__ = [
    "Outcome",
    "mistaken_outcome",
    "mistaken_outcomes",
    "mistaken_returns",
    "mistaken_statistics",
    "mistaken_sweeps",
    "mistaken_weights",
    "right_outcome",
    "spoil",
]

MAX_STEPS = 2_000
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
    outcomes = {}
    for mistake in mistakes_for(task.method.name):
        with suppress(InputError), np.errstate(all="ignore"):  # such as an n of 0, or a replay that diverges
            if outcome := mistaken_outcome(mistake.key, task):
                outcomes[mistake.key] = outcome
    return outcomes


def _task(episodes: Episodes, method: str | Method, gamma: Number, initial: Initial) -> Task:
    method = parse_method(method)
    if episodes.steps * (method.values.get("passes") or 1) > MAX_STEPS:
        raise InputError(
            f"Mistakes are looked for in up to {MAX_STEPS:,} steps. Use fewer episodes or passes."
        )
    exact = episodes.steps <= _MOST_STEPS_IN_FRACTIONS and is_hand_sized(episodes, method, gamma)
    return Task(episodes, method, gamma, initial or {}, exact)


def mistaken_outcome(key: str, task: Task) -> Outcome | None:
    uses_returns = "cutoff" in task.method.values
    if key in _OTHER_TASKS:
        other = _OTHER_TASKS[key](task)
        return other.outcome() if other else None
    if key in _WRONG_DIVISIONS:
        return _divided(task, _WRONG_DIVISIONS[key])
    if key in _OWN_WAY:
        return _OWN_WAY[key](task)
    if key in slips.SHARED_SLIPS:
        return task.outcome(slips.SHARED_SLIPS[key])
    if key in WRONG_WEIGHTS:
        return task.outcome(slips.monte_carlo(weights=WRONG_WEIGHTS[key]))
    if uses_returns and key in WRONG_RETURNS:
        return task.outcome(slips.monte_carlo(returns=WRONG_RETURNS[key]))
    if task.method.rule.learner == "model":  # only the discount-early mistake is left
        return task.on(rewards=task.episodes.rewards * float(task.gamma)).outcome()
    if key in _NEEDS_VISIT and task.method.values["visit"] != _NEEDS_VISIT[key]:
        return None
    return task.outcome((slips.MONTE_CARLO_SLIPS if uses_returns else slips.TD_SLIPS)[key])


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
    return cast(Outcome, other.outcome()).counts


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
    right = cast(Outcome, task.outcome())
    counts, divisor = wrong(task, right.counts)
    seen = {name: total for name, total in right.totals.items() if right.counts[name] and total is not None}
    values = {name: total / (divisor or counts[name]) for name, total in seen.items()}
    return Outcome(right.values | values, right.counts | {name: counts[name] for name in seen}, right.totals)


def _initial_targets(task: Task) -> Outcome | None:
    start = task.learner().tables.V
    return task.outcome(slips.one_step(lambda r, s, s_next, gamma, V, old: r + gamma * start[s_next]))


def _terminal_value(method: Method, initial: Initial) -> Fraction:
    """What a terminal state would have started at, had it been like the others."""
    given = set((initial or {}).values())
    return as_fraction(
        given.pop() if len(given) == 1 and not method.values["initial"] else method.values["initial"]
    )


def _terminal_not_zero(task: Task) -> Outcome | None:
    return task.outcome(
        slips.valued_terminals(task.episodes.terminal, _terminal_value(task.method, task.initial))
    )


_OWN_WAY: dict[str, Callable[[Task], Outcome | None]] = {
    "count-off-by-one": lambda task: task.by("constant-alpha", alpha="1/(n+1)").outcome(),
    "initial-targets": _initial_targets,
    "terminal-not-zero": _terminal_not_zero,
    "ending-as-loop": lambda task: task.outcome(slips.ending_as_loop(task.episodes.terminal)),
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
