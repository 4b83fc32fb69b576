"""What the Moodle and Canvas exports share: a variant as HTML with a gap for each answer, and XML."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from html import escape
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mcpe_engine.exercises.model import Blank, Cells, Key, Question
from mcpe_engine.mistakes.catalogue import MISTAKES, Mistake
from mcpe_engine.numerals import Number
from mcpe_engine.teaching.assignment import Assignment, Exercise, SetQuestion
from mcpe_engine.teaching.identity import digest
from mcpe_engine.teaching.maths import Formula, prose, typeset, written
from mcpe_engine.teaching.printing import sheet_id
from mcpe_engine.teaching.variants import Variants
from mcpe_engine.teaching.workers import Workers
from mcpe_engine.worked.document import Block, Document, Paragraph, Table
from mcpe_engine.worked.html import html_body

# Decimals cannot be exact, and neither system reads 1/3 as a number.
_LEAST_TOLERANCE = 0.0001
_QUESTIONS_A_PROCESS = 300
_PLACE = "variants"
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Variant:
    name: str
    ident: str
    item: SetQuestion
    question: Question
    key: Key

    @property
    def tolerance(self) -> float:
        return max(self.key.tolerance, _LEAST_TOLERANCE)

    @property
    def places(self) -> int:
        """Rounding to this many decimal places stays within half the tolerance."""
        return max(2, math.ceil(-math.log10(self.tolerance) - 1e-9))

    @property
    def options(self) -> dict[str, Sequence[str]]:
        return {choice.id: choice.options for choice in self.question.choices}

    @cached_property
    def _wrong(self) -> dict[str, Cells]:
        return self.key.wrong()

    def mistakes(self, blank: str) -> Iterator[tuple[Mistake, Number]]:
        """Those that give another number for `blank`, the likeliest first."""
        right = self.key.right[blank]
        for name, cells in self._wrong.items():
            value = cells.get(blank)
            if value is None or isinstance(value, str) or isinstance(right, str) or not math.isfinite(value):
                continue
            if right is None or abs(float(value) - float(right)) > self.tolerance:
                yield MISTAKES[name], value

    def solution(self) -> Sequence[Block]:
        if isinstance(self.item, Exercise):
            return self.key.solution().blocks
        return prose(self.item.solution)

    def with_gaps(self, gap: Callable[[str], str], closing: Sequence[Block] = ()) -> str:
        """The question as HTML, with `gap(blank)`, as it is, where each answer goes."""
        stem = digest(repr(self.question))  # a marker that the question's own text cannot hold
        markers = {blank: f"{stem}x{at}x" for at, blank in enumerate(self.question.labels)}
        blocks = list(self.question.prompt)
        for table in self.question.tables:
            rows = [[markers[c.id] if isinstance(c, Blank) else c for c in row] for row in table.rows]
            blocks.append(Table(table.header, rows))
        for choice in self.question.choices:
            blocks += [Paragraph(choice.label), Paragraph(markers[choice.id])]
        text = as_markup([*blocks, *closing])
        for blank, marker in markers.items():
            text = text.replace(marker, gap(blank))
        return text


class Group(NamedTuple):
    """The different variants of one question."""

    title: str
    xml: str


def groups(
    assignment: Assignment, count: int, write: Callable[[Variant], Element], workers: Workers
) -> list[Group]:
    share = _QUESTIONS_A_PROCESS // len(assignment.questions)
    rows = workers.map(partial(_written, Variants(assignment), write), range(1, count + 1), share)
    found = []
    for index, (_, first) in rows[0].items():
        distinct: dict[str, str] = {}
        for identity, each in (row[index] for row in rows if index in row):
            distinct.setdefault(identity, each.xml)
        found.append(Group(first.title, "\n".join(distinct.values())))
    return found


def _written(
    variants: Variants, write: Callable[[Variant], Element], number: int
) -> dict[int, tuple[str, Group]]:
    """By the place of each question that may be new on this sheet: its digest, and it as a group of one."""
    source, row = variants.source, {}
    for index, item in enumerate(source.questions):
        if number == 1 or variants.varies(index):
            question, key = variants.one(index, sheet_id(number))
            name = f"Q{index + 1} {question.title}, variant {number}"
            ident = "i" + digest(source.title, source.seed, index, number, length=32)
            element = write(Variant(name, ident, item, question, key))  # type: ignore[arg-type]
            row[index] = digest(repr(question)), Group(question.title, _serialised(element))
    return row


def as_markup(blocks: Sequence[Block]) -> str:
    """HTML that needs no style sheet, and in which no brace or bracket can be taken for a gap."""
    text = typeset(Document("", blocks), partial(html_body, top_level=4), with_maths) if blocks else ""
    return _as_entities(text.replace("<table>", '<table border="1" cellpadding="6">'), "{}[]")


def with_maths(text: str) -> str:
    """Text as HTML, with any formulas between the delimiters that both systems typeset."""

    def delimited(formula: Formula) -> str:
        return inline(f"$${formula.tex}$$" if formula.display else rf"\({formula.tex}\)")

    return written(text, inline, delimited)


def inline(text: str, also: str = "") -> str:
    """Text as HTML, with the characters in `also` written as entities too."""
    return "".join(_as_entities(each, also) if each in also else escape(each, quote=False) for each in text)


def _as_entities(text: str, characters: str) -> str:
    return re.sub(f"[{re.escape(characters)}]", lambda found: f"&#{ord(found[0])};", text)


def decimal(value: Number, places: int = 8) -> str:
    """With no exponent, and a plain minus sign."""
    return f"{Decimal(f'{round(float(value), places) + 0.0:.{places}f}').normalize():f}"


def node(tag: str, /, *children: Element | str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    for child in children:
        if isinstance(child, str):
            element.text = child
        else:
            element.append(child)
    return element


def place_for_group() -> Element:
    return node(_PLACE)


def as_xml(root: Element, filling: Sequence[Group] = ()) -> bytes:
    """Each `place_for_group` in `root` takes the next group."""
    between = _serialised(root).split(f"<{_PLACE} />")
    texts = [*(group.xml for group in filling), "\n"]
    body = "".join(before + each for before, each in zip(between, texts, strict=True))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}'.encode()


def _serialised(element: Element) -> str:
    ElementTree.indent(element, " ")
    return _NOT_IN_XML.sub("", ElementTree.tostring(element, encoding="unicode"))
