"""Episodes from a table with a step a row.

Whatever is done in Python is done once for each different cell, never once a row.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcpe_engine.arrays import Counts, Flags, Floats, Indices
from mcpe_engine.episodes.assembly import MAX_NAMES, UNNAMED, Draft, Names, agreed_gamma, assemble
from mcpe_engine.episodes.cells import Cells
from mcpe_engine.episodes.columns import (
    as_flags,
    as_numpy,
    encoded,
    floats,
    grouped,
    is_repetitive,
    looked_up,
)
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.notation import number_in
from mcpe_engine.episodes.questions import Reading, ask, quoted
from mcpe_engine.errors import InputError
from mcpe_engine.spreadsheets import original_cell

_YES = {"true", "t", "yes", "y", "1", "1.0", "1,0", "x", "wahr", "vrai", "verdadero"}
_NO = {"false", "f", "no", "n", "0", "0.0", "0,0", "", "falsch", "faux", "falso"}
_THOUSANDS = r"^[+\-−]?[1-9]\d{{0,2}}({mark}\d{{3}})+({decimal}\d+)?$"
_RULE = re.compile(r":?[-=]{3,}:?")


class Table:
    """The cells, read as names, numbers or flags. A faulty cell is refused with its line."""

    def __init__(self, cells: Cells, reading: Reading) -> None:
        self.cells = cells
        self.reading = reading
        self.columns = dict(cells.columns)
        self.rows: Counts | None = None  # the original row of each, once some are left out
        self._distinct: dict[str, tuple[Indices, Any]] = {}

    def line_of(self, row: int) -> int:
        return self.cells.line_of(int(row if self.rows is None else self.rows[row]))

    def refuse(self, row: Any, reason: str) -> InputError:
        return InputError(f"Line {self.line_of(row)}: {reason}")

    def distinct(self, role: str) -> tuple[Indices, Any]:
        """A code for each row, and the trimmed text of each code, in order of appearance."""
        if role not in self._distinct:
            self._distinct[role] = encoded(self.columns[role])
        return self._distinct[role]

    def labels(self, role: str) -> tuple[Indices, list[str]]:
        codes, texts = self.distinct(role)
        if len(texts) > MAX_NAMES:
            raise InputError(
                f"The {role} column has over {MAX_NAMES:,} different values that are not numbers."
            )
        return codes, texts.to_pylist()

    def drop_padding(self) -> None:
        """Leave out empty rows, comments, rules and repeats of the header."""
        if not len(self.columns["state"]):
            return
        codes, states = self.labels("state")
        suspect = np.array([not s or s.casefold() == "state" or bool(_RULE.fullmatch(s)) for s in states])
        if not suspect.any():
            return
        rows = np.flatnonzero(suspect[codes])
        rewards = self.columns["reward"].take(rows).to_pylist()
        first = self.columns.get("episode", self.columns["reward"]).take(rows).to_pylist()
        keep = np.ones(len(codes), np.bool_)
        for row, reward, episode in zip(rows, map(str.strip, rewards), map(str.strip, first), strict=True):
            empty = not (states[codes[row]] or reward) and episode[:1] in ("", "#")
            keep[row] = not (empty or reward.casefold() == "reward" or _RULE.fullmatch(reward))
        self.rows = np.flatnonzero(keep)
        self.columns = {role: column.take(self.rows) for role, column in self.columns.items()}
        self._distinct.clear()

    def names(self, role: str, code: Callable[[str], int], *, required: bool = True) -> Indices:
        codes, labels = self.labels(role)
        if required and "" in labels:
            raise self.refuse((codes == labels.index("")).argmax(), f"the {role} is missing.")
        named = np.array([code(original_cell(text)) if text else UNNAMED for text in labels], np.int32)
        return codes if np.array_equal(named, np.arange(len(named))) else looked_up(named, codes)

    def flags(self, role: str) -> Flags:
        if role not in self.columns:
            return np.zeros(len(self.columns["state"]), np.bool_)
        codes, labels = self.labels(role)
        for code, text in enumerate(labels):
            if text.casefold() not in _YES | _NO:
                raise self.refuse(
                    (codes == code).argmax(), f"{role} must be true or false, not {quoted(text)}."
                )
        return looked_up(np.array([text.casefold() in _YES for text in labels]), codes)

    def numbers(self, role: str) -> Callable[[Counts | None], Floats]:
        """Checks the column, and gives it in any order of rows, so that it is laid out only once."""
        column, codes = self.columns[role], None
        values = None if is_repetitive(column) else floats(column)
        if values is None:
            codes, texts = self.distinct(role)
            texts = self._without_commas(role, codes, texts)
            values = floats(pa.chunked_array([texts]))
            if values is None:
                values = np.array(list(map(number_in, texts.to_pylist())), np.float64)
        finite = np.isfinite(values)
        if not finite.all():
            row = int((finite if codes is None else finite[codes]).argmin())
            text = column[row].as_py().strip()
            found = (
                f"is {quoted(text)}, but must be a finite number such as 0.75 or -2" if text else "is missing"
            )
            raise self.refuse(row, f"the {role} {found}.")
        return partial(looked_up, values, codes)

    def step_numbers(self) -> Floats | None:
        codes, texts = self.distinct("step")
        numbers = floats(pa.chunked_array([texts]))
        return None if numbers is None else looked_up(numbers, codes)

    def _without_commas(self, role: str, codes: Indices, texts: Any) -> Any:
        """The same numbers with decimal points and no marks for thousands. A column has one style."""

        def matching(pattern: str) -> Flags:
            return as_flags(pc.match_substring_regex(texts, pattern))

        texts = pc.replace_substring_regex(texts, "(\\d)[\u00a0\u202f](\\d{3})", r"\1\2")
        commas, points = matching(","), matching(r"\.")
        if not commas.any():
            return texts
        example = quoted(texts[int(commas.argmax())].as_py())
        if matching(_THOUSANDS.format(mark=",", decimal=r"\."))[commas].all():
            line = self.line_of(int(commas[codes].argmax()))
            question = f"Line {line}: what does the comma mean in the {role} {example}?"
            doubtful = points.any() or self.cells.delimiter != ";"
            answers = ("decimal-comma", "thousands-comma")
            if (commas & points).any() or (doubtful and ask(question, answers, self.reading) == answers[1]):
                return pc.replace_substring(texts, ",", "")
        by_points = points & matching(_THOUSANDS.format(mark=r"\.", decimal=","))
        if (by_points & commas).any() and by_points[points].all():
            texts = pc.replace_substring(texts, ".", "")
        elif by_points.any():
            text = quoted(texts[int(by_points.argmax())].as_py())
            reason = f"the {role} {text} has a point, but {example} has a decimal comma. Use one style."
            raise self.refuse(by_points[codes].argmax(), reason)
        return pc.replace_substring(texts, ",", ".")


def episodes_from_cells(cells: Cells, reading: Reading) -> Episodes:
    table = Table(cells, reading)
    table.drop_padding()
    if not len(table.columns["state"]):
        raise InputError(
            f"There are no episodes: the table has no rows below its header on line {cells.header.line}."
        )
    notes = []
    if cells.header.unused:
        notes.append(f"Columns not used: {', '.join(map(quoted, cells.header.unused[:10]))}.")
    names, action_names = Names(), Names()
    states, rewards = table.names("state", names.code), table.numbers("reward")
    terminated, truncated = table.flags("terminated"), table.flags("truncated")
    order, offsets = _group(table, terminated | truncated, notes)

    def row_of(step: Any) -> Any:
        return step if order is None else order[step]

    def in_order(column: Any) -> Any:
        return looked_up(column, order)

    def chances(role: str) -> Floats | None:
        return table.numbers(role)(order) if role in table.columns else None

    last_rows = row_of(offsets[1:] - 1)
    has_actions = "action" in table.columns and any(table.labels("action")[1])
    draft = Draft(
        names=names,
        state_count=len(names.typed),
        states=in_order(states),
        rewards=rewards(order),
        offsets=offsets,
        last_states=np.full(len(last_rows), UNNAMED, np.int32),
        marked_ended=terminated[last_rows],
        marked_cut_off=truncated[last_rows],
        line_of=lambda step: table.line_of(row_of(step)),
        action_names=action_names,
        actions=in_order(table.names("action", action_names.code)) if has_actions else None,
        target_probs=chances("target_prob"),
        behaviour_probs=chances("behaviour_prob"),
        gamma=_gamma(table),
        notes=notes,
    )
    early = terminated | truncated
    early[last_rows] = False
    if early.any():
        reason = (
            "this step is marked as the last, but its episode has more. Give each episode its own number."
        )
        raise table.refuse(early.argmax(), reason)
    if "next_state" in table.columns:
        _follow(draft, in_order(table.names("next_state", lambda s: _code_of_next(names, s), required=False)))
    unmarked = np.count_nonzero(~draft.marked_ended & ~draft.marked_cut_off)
    if unmarked and "terminated" in table.columns and not {"ended", "cut-off"} & set(reading):
        notes.append(
            f"Episodes marked neither terminated nor truncated ({unmarked:,}) are read as having ended."
        )
    return assemble(draft, reading)


def _code_of_next(names: Names, name: str) -> int:
    """pandas writes 3 as 3.0 in a column that has empty cells."""
    whole = name.removesuffix(".0")
    return names.code(whole if name not in names and whole in names else name)


def _follow(draft: Draft, next_states: Indices) -> None:
    """Check that each step leads to the one after it, and keep where the last one led."""
    last_steps = draft.offsets[1:] - 1
    draft.last_states = next_states[last_steps]
    astray = (next_states != np.roll(draft.states, -1)) & (next_states != UNNAMED)
    astray[last_steps] = False
    if astray.any():
        step = int(astray.argmax())
        led_to, found = (quoted(draft.names.typed[s]) for s in (next_states[step], draft.states[step + 1]))
        reason = f"next_state is {led_to}, but its episode goes on in {found}. Is a row missing or misplaced?"
        draft.refuse_any(astray, reason)


def _gamma(table: Table) -> float | None:
    statements = list(table.cells.header.gammas)
    if "gamma" in table.columns:
        codes, labels = table.labels("gamma")
        stated = [code for code, text in enumerate(labels) if text][:10]
        statements += [(table.line_of(int((codes == code).argmax())), labels[code]) for code in stated]
    return agreed_gamma(statements)


def _group(table: Table, ends: Flags, notes: list[str]) -> tuple[Counts | None, Counts]:
    """The order of rows that puts each episode's steps together (None if they are), and its offsets."""
    if "episode" not in table.columns:
        if not {"terminated", "truncated"} & set(table.columns):
            raise InputError(
                f"Line {table.cells.header.line}: the table has no episode column, so nothing shows where an "
                "episode ends. Add one, or a terminated column."
            )
        return None, np.concatenate([[0], np.flatnonzero(ends[:-1]) + 1, [len(ends)]])
    episode = _episode_numbers(table, notes)
    order, offsets = grouped(episode)
    if order is not None:
        notes.append("The episodes' rows are interleaved. Episodes are taken in the order that they begin.")
    if "step" in table.columns and (step := table.step_numbers()) is not None:
        rises = np.diff(step if order is None else step.take(order)) > 0
        rises[offsets[1:-1] - 1] = True
        if not rises.all():
            order = np.lexsort((step, episode))
            repeated = (np.diff(step[order]) == 0) & (np.diff(episode[order]) == 0)
            if repeated.any():
                reason = "its episode already has a step with this number. Give each episode its own number."
                raise table.refuse(order[repeated.argmax() + 1], reason)
            notes.append("Rows are put in the order of the step column.")
    return order, offsets


def _episode_numbers(table: Table, notes: list[str]) -> Indices:
    """For each row, its episode, counted from 0 in order of appearance."""
    codes, texts = table.distinct("episode")
    blank = as_numpy(pc.binary_length(texts)) == 0
    if not blank.any():
        return codes
    unnumbered = blank[codes]
    if unnumbered[0] or np.count_nonzero(~unnumbered) != len(texts) - 1:
        raise table.refuse(unnumbered.argmax(), "the episode is missing.")
    notes.append("A row with no episode number belongs to the episode above it.")
    return np.cumsum(~unnumbered, dtype=np.int32) - 1
