"""Variants on paper: a sheet for each, and a key."""

from collections.abc import Sequence

from mcpe_engine.teaching.variants import Variants, paragraphs
from mcpe_engine.worked.document import Block, Document, Heading, PageBreak, Paragraph


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"


def points_text(points: float) -> str:
    return counted(points, "point")


def sheet(variants: Variants, student: str, with_key: bool = False) -> Document:
    blocks: list[Block] = [*paragraphs(variants.source.instructions)]
    for index, item in enumerate(variants.source.questions):
        question, key = variants.one(index, student)
        blocks.append(Heading(f"{index + 1}. {question.title} ({points_text(item.points)})", 2))
        blocks += (
            question.prompt
            if with_key and question.written
            else question.as_blocks(key.shown() if with_key else {})
        )
        if with_key and (solution := getattr(item, "solution", "")):
            blocks += paragraphs(f"Solution: {solution}")
    return Document(variants.source.title, blocks)


def sheets(variants: Variants, students: Sequence[str], with_key: bool = False) -> Document:
    """Numbered from 1, each starting a page."""
    title = variants.source.title + ": key" * with_key
    blocks: list[Block] = []
    for number, student in enumerate(students, 1):
        blocks += [PageBreak()] * (number > 1)
        blocks.append(Heading(f"{title}, sheet {number}"))
        blocks += [Paragraph(f"Student ID: {'_' * 24}")] * (not with_key)
        blocks += sheet(variants, student, with_key).blocks
    return Document("Key" if with_key else "Question sheets", blocks)
