"""A document is a title and blocks of plain text. Each renderer escapes all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # 1 or 2, below the title


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Listing:
    """Lines whose breaks and indents matter, such as episodes or pseudocode."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Working:
    """Equations with their numbers put in, after a remark that says why."""

    equations: Sequence[str]
    remark: str = ""


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""


@dataclass(frozen=True)
class PageBreak:
    pass


Block: TypeAlias = Heading | Paragraph | Listing | Working | Table | PageBreak


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]


def as_text(document: Document) -> str:
    parts = [f"{document.title}\n{'=' * len(document.title)}"]
    for block in document.blocks:
        match block:
            case Heading(text, level):
                parts.append(f"{text}\n{'-' * len(text)}" if level == 1 else text)
            case Paragraph(text):
                parts.append(text)
            case Listing(lines):
                parts.append("\n".join(f"  {line}" for line in lines))
            case Working(equations, remark):
                parts.append("\n".join([remark] * bool(remark) + [f"  {line}" for line in equations]))
            case Table(header, rows, caption):
                widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
                lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows)]
                parts.append("\n".join([caption] * bool(caption) + lines))
    return "\n\n".join(parts) + "\n"
