"""The worked solution of one method: the traced kernel's own events, in order, with its tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.estimation import start_learner
from mcpe_engine.estimators.entry import Phase
from mcpe_engine.estimators.iteration import IteratingLearner
from mcpe_engine.estimators.kernel import Trace
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.estimators.methods import Method
from mcpe_engine.explanation import Notation, explain, pseudocode
from mcpe_engine.numerals import Number, as_fraction, show_number
from mcpe_engine.problems.model import Problem
from mcpe_engine.solving import Answer, answer, in_natural_order, is_readable, shown
from mcpe_engine.trace import Action, Event, record
from mcpe_engine.worked.document import Block, Document, Heading, Listing, Paragraph, Table, Working

MOST_EVENTS = 1000  # returns and updates that are written out
MOST_STATES = 200  # rows of a table
_STATES_ALWAYS_SHOWN = 12  # with more, a table on the way lists only those that changed
_STEPS_QUOTED = 60
_ROUNDS_TOWARD_A_LIMIT = 3
_MOST_STEPS_IN_A_MODEL = 50_000
_MOST_COPIED = 20_000_000  # table entries; recording copies the tables at each event


class Round(NamedTuple):
    """An episode, a pass or a sweep."""

    title: str
    opening: list[Block]
    action: Action


class _LongFractions(Exception):
    pass


def worked_solution(
    source: Episodes | Problem,
    method: str | Method,
    gamma: Number | None = None,
    initial: Mapping[str, Number] | None = None,
    fractions: bool = True,
    notation: Notation = "cs234",
    most_events: int = MOST_EVENTS,
) -> Document:
    """Every return and update, up to `most_events`. The answer at the end always uses all of `source`."""
    result = answer(source, method, gamma, initial, fractions)
    method = result.method
    blocks: list[Block] = [Paragraph(method.entry.summary)]
    if isinstance(source, Episodes) and method.needs_endings and source.cut_off.any():
        return Document(method.label, blocks + list(map(Paragraph, result.notes)))
    learner = start_learner(method, source, gamma, initial=initial, fractions=result.in_fractions)
    blocks += [Listing(pseudocode(method, notation)), Paragraph(_givens(learner, result.in_fractions))]
    try:
        room = min(most_events, _MOST_COPIED // len(learner.names))
        if isinstance(source, Episodes) and method.rule.learner == "model":
            blocks += _fitted_model(learner, source, result, notation, room)
        else:
            blocks += _working(learner, source, notation, room)
    except _LongFractions:
        document = worked_solution(source, method, gamma, initial, False, notation, most_events)
        why = Paragraph("Shown in decimals, as the fractions on the way would be too long.")
        return replace(document, blocks=[*document.blocks, why])
    blocks += [Heading("Answer"), _answer_table(result, learner), *map(Paragraph, result.notes)]
    return Document(method.label, blocks)


def _givens(learner: Learner, in_fractions: bool) -> str:
    text = f"γ = {show_number(learner.settings.gamma, 6)}."
    if not learner.method.rule.averages:
        usual = learner.method.values["initial"]
        special = np.flatnonzero((learner.initial != float(usual)) & ~learner.terminal)[:MOST_STATES]
        named = "".join(f"V({learner.names[s]}) = {shown(learner.tables.V[s])}, " for s in special)
        start = shown(usual if learner.fractions else float(usual))
        text += f" At first {named}{'and otherwise ' * bool(named)}V = {start}. Terminal states are worth 0."
    return text if in_fractions else f"{text} Numbers are rounded only for display."


def _rounds(learner: Learner, source: Episodes | Problem) -> Iterator[Round]:
    if isinstance(learner, IteratingLearner):
        for number in range(_ROUNDS_TOWARD_A_LIMIT if learner.asked is None else learner.asked):
            yield Round(
                f"{learner.method.unit.capitalize()} {number + 1}", [], lambda it, trace: it.iterate(trace)
            )
    elif isinstance(source, Episodes):
        for number in map(int, learner.usable(source)):
            episode = source.part(number, number + 1)
            yield Round(
                f"Episode {number + 1}", [Listing([_quoted(episode, learner)])], partial(_learn, episode)
            )


def _learn(episodes: Episodes, learner: Learner, trace: Trace) -> None:
    learner.learn(episodes, trace)


def _quoted(episode: Episodes, learner: Learner) -> str:
    rewards = learner.numbers(episode.rewards[:_STEPS_QUOTED])
    items = [f"{episode.names[s]}, {shown(r)}" for s, r in zip(episode.states, rewards, strict=False)]
    items += ["…"] * (episode.steps > _STEPS_QUOTED)
    return ", ".join(
        [*items, episode.names[episode.next_states[-1]] + " (cut off)" * int(episode.cut_off[0])]
    )


def _working(learner: Learner, source: Episodes | Problem, notation: Notation, room: int) -> Iterator[Block]:
    limit = room
    for title, opening, action in _rounds(learner, source):
        events = record(learner, action, stop=room + 1).events
        if not all(is_readable(number) for event in events for number in event.numbers.values()):
            raise _LongFractions
        if room:
            yield from (Heading(title), *opening, *_explained(events[:room], learner, notation))
        room -= len(events)
        if room < 0:
            yield Paragraph(
                f"The listing stops here, after {limit:,} returns and updates. The answer uses them all."
            )
            return
        action(learner, None)
        changed = {int(s) for event in events for states, _ in event.changes.values() for s in states}
        yield _tables(learner, changed, f"After {title.lower()}")
    if isinstance(learner, IteratingLearner) and learner.asked is None:
        yield Paragraph("It goes on like this until the values stop changing.")


def _explained(events: Sequence[Event], learner: Learner, notation: Notation) -> Iterator[Block]:
    for are_returns, group in groupby(events, lambda event: event.clock[0] is Phase.RETURNS):
        explained = [(event, explain(event, learner, notation)) for event in group]
        if are_returns:
            lines = [f"{learner.names[event.state]}: {each.equations[0]}" for event, each in explained]
            yield Working(lines, "Returns, from the last step back to the first.")
        else:
            yield from (
                Working([*each.equations, *_others(event, learner)], each.sentence)
                for event, each in explained
            )


def _others(event: Event, learner: Learner) -> list[str]:
    """TD(λ) moves many states in one update."""
    states, values = event.changes.get("V", ((), ()))
    traces = dict(zip(*event.changes.get("z", ((), ())), strict=True))
    lines = []
    for s, value in zip(states, values, strict=True):
        if s != event.state:
            trace = f"z({learner.names[s]}) = {shown(traces[s])}, so " if s in traces else ""
            lines.append(f"{trace}V({learner.names[s]}) ← {shown(value)}")
    return lines if len(lines) <= _STATES_ALWAYS_SHOWN else [*lines[:_STATES_ALWAYS_SHOWN], "…"]


def _listed(learner: Learner, among: set[int] | None = None) -> list[int]:
    states = np.flatnonzero(~learner.terminal).tolist()
    if among is not None and len(states) > _STATES_ALWAYS_SHOWN:
        states = sorted(among)
    index = {learner.names[s]: s for s in states[:MOST_STATES]}
    return [index[name] for name in in_natural_order(list(index))]


def _tables(learner: Learner, changed: set[int], caption: str) -> Table:
    columns, has_data = learner.columns(), learner.has_data()
    rows = [
        [
            learner.names[s],
            *(shown(column[s] if has_data[s] or name != "V" else None) for name, column in columns.items()),
        ]
        for s in _listed(learner, changed)
    ]
    partial_list = len(rows) < int(np.count_nonzero(~learner.terminal))
    return Table(
        ["s", *learner.method.rule.columns.values()],
        rows,
        caption + ", the states that changed" * partial_list,
    )


def _fitted_model(
    learner: Learner, episodes: Episodes, result: Answer, notation: Notation, room: int
) -> Iterator[Block]:
    yield Heading("The fitted model")
    if episodes.steps > _MOST_STEPS_IN_A_MODEL:
        yield Paragraph(f"The model is written out only for up to {_MOST_STEPS_IN_A_MODEL:,} steps.")
        return

    def fit(it: Learner, trace: Any) -> None:
        it.learn(episodes, lambda kind, *where, **numbers: kind == "fit" and trace(kind, *where, **numbers))

    events = record(learner, fit, stop=min(room, MOST_STATES)).events
    if result.in_fractions:
        events = [_with_fractions(event, episodes, result) for event in events]
    rows = []
    for event in events:
        numbers = event.numbers
        moves = zip(numbers["successors"][:_STATES_ALWAYS_SHOWN], numbers["chances"], strict=False)
        led_to = ", ".join(f"{learner.names[s]}: {chance}" for s, chance in moves)
        led_to += ", …" * (len(numbers["chances"]) > _STATES_ALWAYS_SHOWN)
        rows.append([learner.names[event.state], shown(numbers["N"]), shown(numbers["mean_reward"]), led_to])
    yield Table(["s", "N(s)", "Mean reward", "p(s′|s)"], rows, "Counted over every step of every episode")
    equations = [line for event in events for line in explain(event, learner, notation).equations]
    yield Working(equations, "V(s) = mean reward + γ Σ p(s′|s) V(s′). These are solved together.")


def _with_fractions(event: Event, episodes: Episodes, result: Answer) -> Event:
    """A state's equation in the fitted model, which is solved in decimals, with the answer's fractions."""

    def value(s: int, solved: float) -> Number:
        known = result.estimate.values.get(episodes.names[s])
        return as_fraction(solved) if known is None else known

    rewards = list(map(as_fraction, episodes.rewards[episodes.states == event.state].tolist()))
    exact = {
        "mean_reward": sum(rewards) / len(rewards),
        "values": list(map(value, event.numbers["successors"], event.numbers["values"])),
        "V": value(event.state, event.numbers["V"]),
    }
    return event._replace(numbers=event.numbers | exact)


def _answer_table(result: Answer, learner: Learner) -> Table:
    values, counts = result.estimate.values, result.estimate.counts
    names = [learner.names[s] for s in _listed(learner)]
    caption = f"The first {MOST_STATES} states" if np.count_nonzero(~learner.terminal) > MOST_STATES else ""
    if "N" not in learner.method.rule.columns:
        return Table(["s", "V(s)"], [[name, shown(values[name], both=True)] for name in names], caption)
    rows = [[name, shown(counts[name]), shown(values[name], both=True)] for name in names]
    return Table(["s", "N(s)", "V(s)"], rows, caption)


def combined(title: str, documents: Sequence[Document]) -> Document:
    """Several documents as the sections of one."""
    blocks: list[Block] = []
    for document in documents:
        blocks.append(Heading(document.title))
        blocks += (replace(each, level=2) if isinstance(each, Heading) else each for each in document.blocks)
    return Document(title, blocks)
