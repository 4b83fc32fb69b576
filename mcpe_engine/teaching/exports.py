"""Variants for a course system to set and mark by itself, or for paper."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.assignment import Assignment
from mcpe_engine.teaching.canvas import canvas_qti
from mcpe_engine.teaching.identity import slug
from mcpe_engine.teaching.moodle import moodle_xml
from mcpe_engine.teaching.printing import sheets
from mcpe_engine.teaching.reports import zipped
from mcpe_engine.teaching.variants import Variants
from mcpe_engine.worked.document import Document
from mcpe_engine.worked.html import as_html
from mcpe_engine.worked.latex import as_latex

MAX_VARIANTS = 500
MAX_EXPORTED_QUESTIONS = 4_000


class Export(NamedTuple):
    title: str
    ending: str
    advice: str
    make: Callable[[Variants, Sequence[str]], bytes]


def _on_paper(
    render: Callable[[Document], str], suffix: str, variants: Variants, students: Sequence[str]
) -> bytes:
    return zipped(
        (f"{name}.{suffix}", render(sheets(variants, students, with_key=name == "key")))
        for name in ("sheets", "key")
    )


EXPORTS = {
    "moodle": Export(
        "Moodle XML",
        "moodle.xml",
        "Import it into the question bank as Moodle XML. Then add one random question from each category "
        "to a quiz, with the points in the category's name.",
        moodle_xml,
    ),
    "canvas": Export(
        "Canvas QTI",
        "canvas.zip",
        "In the course's settings, choose Import Course Content, then QTI .zip file. It becomes a quiz that "
        "draws one variant of each question.",
        canvas_qti,
    ),
    "html": Export(
        "Printable sheets",
        "sheets.zip",
        "Print sheets.html from a browser. The answers are in key.html, by sheet number.",
        partial(_on_paper, as_html, "html"),
    ),
    "latex": Export(
        "LaTeX sheets",
        "latex.zip",
        "Compile sheets.tex with pdflatex. The answers are in key.tex, by sheet number.",
        partial(_on_paper, as_latex, "tex"),
    ),
}


def most_variants(assignment: Assignment) -> int:
    return min(MAX_VARIANTS, MAX_EXPORTED_QUESTIONS // len(assignment.questions))


def export_name(assignment: Assignment, target: str) -> str:
    return f"{slug(assignment.title)}-{EXPORTS[target].ending}"


def export_assignment(assignment: Assignment, target: str, count: int) -> tuple[str, bytes]:
    """A file's name and content. Variant n is that of the student ID `sheet-n`."""
    if not 1 <= count <= most_variants(assignment):
        raise InputError(
            f"Ask for 1 to {most_variants(assignment)} variants of this assignment, not {count}."
        )
    students = [f"sheet-{number}" for number in range(1, count + 1)]
    return export_name(assignment, target), EXPORTS[target].make(Variants(assignment), students)
