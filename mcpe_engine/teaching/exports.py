"""Variants for a course system to set and mark by itself, or for paper."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.assignment import Assignment
from mcpe_engine.teaching.canvas import canvas_qti
from mcpe_engine.teaching.identity import slug
from mcpe_engine.teaching.maths import html_file, latex_file
from mcpe_engine.teaching.moodle import moodle_xml
from mcpe_engine.teaching.printing import numbered_sheet
from mcpe_engine.teaching.reports import zipped
from mcpe_engine.teaching.variants import Variants
from mcpe_engine.teaching.workers import ALONE, Workers
from mcpe_engine.worked.document import Document

MAX_VARIANTS = 500
MAX_EXPORTED_QUESTIONS = 4_000
_QUESTIONS_A_PROCESS = 1_000


class Export(NamedTuple):
    title: str
    ending: str
    advice: str
    make: Callable[[Assignment, int, Workers], bytes]


def _on_paper(
    render: Callable[[Document], str], suffix: str, assignment: Assignment, count: int, workers: Workers
) -> bytes:
    share = _QUESTIONS_A_PROCESS // len(assignment.questions)
    made = workers.map(partial(numbered_sheet, Variants(assignment)), range(1, count + 1), share)
    sheets = Document("Question sheets", [block for blank, _ in made for block in blank])
    key = Document("Key", [block for _, keyed in made for block in keyed])
    return zipped([(f"sheets.{suffix}", render(sheets)), (f"key.{suffix}", render(key))])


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
        partial(_on_paper, html_file, "html"),
    ),
    "latex": Export(
        "LaTeX sheets",
        "latex.zip",
        "Compile sheets.tex with pdflatex. The answers are in key.tex, by sheet number.",
        partial(_on_paper, latex_file, "tex"),
    ),
}


def most_variants(assignment: Assignment) -> int:
    return min(MAX_VARIANTS, MAX_EXPORTED_QUESTIONS // len(assignment.questions))


def export_name(assignment: Assignment, target: str) -> str:
    return f"{slug(assignment.title)}-{EXPORTS[target].ending}"


def export_assignment(
    assignment: Assignment, target: str, count: int, workers: Workers = ALONE
) -> tuple[str, bytes]:
    """A file's name and content. Variant n is that of the student ID `sheet-n`."""
    if not 1 <= count <= most_variants(assignment):
        raise InputError(
            f"Ask for 1 to {most_variants(assignment)} variants of this assignment, not {count}."
        )
    return export_name(assignment, target), EXPORTS[target].make(assignment, count, workers)
