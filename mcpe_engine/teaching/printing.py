"""Variants on paper: a sheet for each, and a key."""

from mcpe_engine.teaching.maths import prose
from mcpe_engine.teaching.variants import Variants
from mcpe_engine.worked.document import Block, Heading, PageBreak, Paragraph

_RULED = "\n".join(["_" * 60] * 8)  # empty lines would take no room in HTML


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"


def points_text(points: float) -> str:
    return counted(points, "point")


def sheet(variants: Variants, student: str) -> tuple[list[Block], list[Block]]:
    """One student's questions, and the same with the key."""
    blank: list[Block] = [*prose(variants.source.instructions)]
    keyed = blank.copy()
    for index, item in enumerate(variants.source.questions):
        question, key = variants.one(index, student)
        heading = Heading(f"{index + 1}. {question.title} ({points_text(item.points)})", 2)
        blank += [heading, *question.as_blocks({each.id: _RULED for each in question.written})]
        keyed += [heading, *(question.prompt if question.written else question.as_blocks(key.shown()))]
        if solution := getattr(item, "solution", ""):
            keyed += prose(f"Solution: {solution}")
    return blank, keyed


def numbered_sheet(variants: Variants, number: int) -> tuple[list[Block], list[Block]]:
    """As `sheet`, each on a new page under its number."""
    blank, keyed = sheet(variants, sheet_id(number))
    title, new_page = variants.source.title, [PageBreak()] * (number > 1)
    return (
        [*new_page, Heading(f"{title}, sheet {number}"), Paragraph(f"Student ID: {'_' * 24}"), *blank],
        [*new_page, Heading(f"{title}: key, sheet {number}"), *keyed],
    )


def sheet_id(number: int) -> str:
    """The student ID whose variant an export gives this number."""
    return f"sheet-{number}"
