"""What a student is shown. Nothing here holds an answer, so all of it may be sent to a browser."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from mcpe_engine.worked.document import Block, Listing, Paragraph, Table

Answers: TypeAlias = Mapping[str, str]  # as typed, by id; for a choice, the text of the option


@dataclass(frozen=True)
class Blank:
    id: str  # stored in submissions, so it never changes
    label: str


@dataclass(frozen=True)
class AnswerTable:
    """The first cell of a row is text that names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Blank]]


@dataclass(frozen=True)
class Choice:
    id: str
    label: str
    options: Sequence[str]


@dataclass(frozen=True)
class Written:
    """An answer in words, which only a person can mark."""

    id: str
    label: str


@dataclass(frozen=True)
class Question:
    title: str
    prompt: Sequence[Block]
    tables: Sequence[AnswerTable] = ()
    choices: Sequence[Choice] = ()
    written: Sequence[Written] = ()

    @cached_property
    def blanks(self) -> list[Blank]:
        return [
            cell for table in self.tables for row in table.rows for cell in row if isinstance(cell, Blank)
        ]

    @cached_property
    def labels(self) -> dict[str, str]:
        """All that is to be answered, by id."""
        asked: list[Blank | Choice | Written] = [*self.blanks, *self.choices, *self.written]
        return {each.id: each.label for each in asked}

    def as_blocks(self, filled: Answers | None = None) -> list[Block]:
        """The question on paper, with any of `filled` written in."""
        return [*self.prompt, *self.answer_blocks(filled or {})]

    def answer_blocks(self, filled: Answers) -> list[Block]:
        def written(cell: str | Blank) -> str:
            return cell if isinstance(cell, str) else filled.get(cell.id, "_" * 8)

        blocks: list[Block] = [
            Table(table.header, [list(map(written, row)) for row in table.rows]) for table in self.tables
        ]
        for choice in self.choices:
            boxes = [f"[{'x' if filled.get(choice.id) == each else ' '}] {each}" for each in choice.options]
            blocks += [Paragraph(choice.label), Listing(boxes)]
        for each in self.written:
            blocks += [Paragraph(each.label), Listing(filled.get(each.id, "\n" * 4).splitlines())]
        return blocks
