"""Write episodes so that they read back the same, with γ, cut-off marks and probabilities."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from mcpe_engine.episodes.model import END, Episodes
from mcpe_engine.episodes.notation import needs_quotes, number_in
from mcpe_engine.episodes.text import MAX_TEXT_CHARACTERS
from mcpe_engine.errors import InputError
from mcpe_engine.numerals import as_fraction
from mcpe_engine.spreadsheets import csv_text

_EPISODES_AT_ONCE = 10_000


def episodes_as_text(episodes: Episodes) -> str:
    """One episode a line, such as `A,0,B,1`."""
    too_long = InputError("These episodes are too long to write one a line. Write them as CSV.")
    if episodes.steps * 4 > MAX_TEXT_CHARACTERS:
        raise too_long
    names = list(map(_name, episodes.names))
    columns = [_looked_up(names, episodes.states)]
    if episodes.actions is not None:
        columns.append(_looked_up(list(map(_name, episodes.action_names)), episodes.actions))
    if episodes.target_probs is not None and episodes.behaviour_probs is not None:
        columns += [_numbers(episodes.target_probs, "π="), _numbers(episodes.behaviour_probs, "b=")]
    columns.append(_numbers(episodes.rewards))
    steps = list(map(",".join, zip(*columns, strict=True)))

    # Where names are numbers, only brackets show how many items make a step.
    numeric = any(number_in(name) is not None for name in episodes.names + episodes.action_names)
    lines = [] if episodes.gamma is None else [f"gamma = {written_number(episodes.gamma)}"]
    for (start, stop), cut_off in zip(pairwise(episodes.offsets.tolist()), episodes.cut_off, strict=True):
        last = names[episodes.next_states[stop - 1]]
        last = last if number_in(last) is None else f'"{last}"'
        line = ",".join(f"({step})" if numeric else step for step in steps[start:stop])
        lines.append(
            f"{line},{last},cut off" if cut_off else line if last == END and not numeric else f"{line},{last}"
        )
    text = "\n".join(lines) + "\n"
    if len(text) > MAX_TEXT_CHARACTERS:
        raise too_long
    return text


def episodes_as_csv(episodes: Episodes) -> str:
    """A table with a step a row."""
    parts = (
        step_table(episodes.part(first, first + _EPISODES_AT_ONCE), first)
        for first in range(0, len(episodes), _EPISODES_AT_ONCE)
    )
    return "".join(csv_text(_rows(table, episodes.gamma, not index)) for index, table in enumerate(parts))


def step_table(episodes: Episodes, before: int = 0) -> dict[str, list[Any]]:
    """The columns of the table form, with episodes numbered from `before + 1`."""
    lengths = np.diff(episodes.offsets)
    episode = np.repeat(np.arange(len(episodes)), lengths)
    step = np.arange(episodes.steps) - episodes.offsets[episode]
    last = step == lengths[episode] - 1
    table = {
        "episode": (episode + before + 1).tolist(),
        "step": step.tolist(),
        "state": _looked_up(episodes.names, episodes.states),
    }
    if episodes.actions is not None:
        table["action"] = _looked_up(episodes.action_names, episodes.actions)
    table["reward"] = episodes.rewards.tolist()
    table["next_state"] = _looked_up(episodes.names, episodes.next_states)
    table["terminated"] = (last & ~episodes.cut_off[episode]).tolist()
    table["truncated"] = (last & episodes.cut_off[episode]).tolist()
    if episodes.target_probs is not None and episodes.behaviour_probs is not None:
        table["target_prob"] = episodes.target_probs.tolist()
        table["behaviour_prob"] = episodes.behaviour_probs.tolist()
    return table


def _rows(table: dict[str, list[Any]], gamma: float | None, with_header: bool) -> Iterator[Sequence[object]]:
    if gamma is not None:
        table["gamma"] = [gamma] * len(table["state"])
    return chain([list(table)] if with_header else [], zip(*table.values(), strict=True))


def _looked_up(names: Sequence[str], codes: Any) -> list[str]:
    return [names[code] for code in codes.tolist()]


def _name(name: str) -> str:
    return '"' + " ".join(name.splitlines()).replace('"', '""') + '"' if needs_quotes(name) else name


def _numbers(values: Any, prefix: str = "") -> list[str]:
    distinct, codes = np.unique(values, return_inverse=True)
    return _looked_up([prefix + written_number(value) for value in distinct.tolist()], codes)


def written_number(value: float) -> str:
    """The shorter of 0.25 and 1/3 styles that reads back as exactly `value`."""
    decimal = repr(float(value) + 0.0).removesuffix(".0")
    return decimal if len(decimal) < 12 else min(decimal, str(as_fraction(value)), key=len)
