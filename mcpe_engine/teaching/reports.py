"""What marking gives back: tables, a report on the class, and feedback for each student."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from statistics import fmean

from mcpe_engine.spreadsheets import csv_text
from mcpe_engine.teaching.assignment import ChoiceQuestion, SetQuestion
from mcpe_engine.teaching.hand_marks import hand_marks_csv
from mcpe_engine.teaching.identity import digest, slug
from mcpe_engine.teaching.maths import html_file, prose
from mcpe_engine.teaching.printing import counted
from mcpe_engine.teaching.results import ClassResults, HandMark, Student
from mcpe_engine.teaching.scoring import Response
from mcpe_engine.teaching.variants import ANSWER
from mcpe_engine.worked.document import Block, Document, Heading, Paragraph, Table
from mcpe_engine.worked.html import as_html

BY_HAND_FILE = "by-hand.csv"
GRADEBOOK_FILE = "gradebook-filled.csv"
FILE_NAMES = ("marks.csv", "problems.csv", BY_HAND_FILE, "class.html", "feedback.zip", GRADEBOOK_FILE)
_LONGEST_BAR = 24
_MOST_MISTAKES = 10
_VERDICTS = {
    "right": "right",
    "followed": "follows from your earlier answer",
    "wrong": "wrong",
    "blank": "not answered",
    "unreadable": "not a number",
}

Rows = list[list[object]]


def marks_rows(results: ClassResults) -> Rows:
    """With a header. A mark that is not known is empty, never 0."""
    assignment, gradebook = results.assignment, results.gradebook
    questions = [f"Q{at} (of {each.points:g})" for at, each in enumerate(assignment.questions, 1)]
    rows: Rows = []
    for student in results.students:
        status = "to mark by hand" if student.total is None else "marked"
        status += ", late" if student.paper.sender and student.paper.sender.late else ""
        rows.append([student.id, student.name, *student.marks, student.total, status, student.paper.file])
    blank = [None] * (len(questions) + 1)
    listed = {student.id for student in results.students}
    names = {gradebook.id_of(row): gradebook.name_of(row) for row in results.missing} if gradebook else {}
    for problem in results.problems:
        if problem.student and problem.student not in listed:
            listed.add(problem.student)
            status = f"no mark: {problem.kind}"
            rows.append([problem.student, names.get(problem.student, ""), *blank, status, problem.file])
    rows.sort(key=lambda row: str(row[0]))
    return [["student", "name", *questions, f"total (of {assignment.points:g})", "status", "file"], *rows]


def problem_rows(results: ClassResults) -> Rows:
    rows: Rows = [[each.kind, each.student, each.file, each.detail] for each in results.problems]
    return [["problem", "student", "file", "detail"], *rows]


def question_table(results: ClassResults) -> Table:
    rows = []
    for index, item in enumerate(results.assignment.questions if results.students else ()):
        marks = [mark for student in results.students if (mark := student.marks[index]) is not None]
        title = f"{index + 1}. {results.students[0].paper.responses[index].question.title}"
        if waiting := len(results.students) - len(marks):
            rows.append((title, f"{item.points:g}", f"{waiting} to mark", ""))
        else:
            full = sum(mark >= round(item.points, 2) for mark in marks)
            rows.append((title, f"{item.points:g}", f"{fmean(marks):.2f}", f"{full} of {len(marks)}"))
    return Table(("Question", "Points", "Mean", "Full marks"), rows)


def class_report(results: ClassResults) -> Document:
    blocks: list[Block] = [Paragraph(summary(results)), *map(Paragraph, results.notes)]
    blocks += [Heading("Marks by question"), question_table(results), Heading("Most common mistakes")]
    if mistakes := results.common_mistakes():
        scale = _LONGEST_BAR / mistakes[0][1]
        bars = [(each.name, f"{'█' * max(1, round(scale * count))} {count}") for each, count in mistakes]
        blocks.append(Table(("Mistake", "Students"), bars[:_MOST_MISTAKES]))
    else:
        blocks.append(Paragraph("No wrong answer fits a known mistake."))
    return Document(f"{results.assignment.title}: the class", blocks)


def summary(results: ClassResults) -> str:
    """No mean until all is marked: the first to have a total are those who left written answers empty."""
    totals = [student.total or 0 for student in results.students]
    parts = [f"{counted(len(totals), 'submission')} counted", counted(len(results.problems), "problem")]
    if results.unmarked:
        parts.append(f"{counted(results.unmarked, 'answer')} to mark by hand")
    elif totals:
        parts.append(f"mean {fmean(totals):.2f} of {results.assignment.points:g}")
    return ", ".join(parts) + "."


def feedback(results: ClassResults, student: Student, solutions: bool = False) -> Document:
    total = (
        "not complete yet" if student.total is None else f"{student.total:g} of {results.assignment.points:g}"
    )
    blocks: list[Block] = [Paragraph(f"Student: {student.id}. Total: {total}.")]
    for response, mark in zip(student.paper.responses, student.marks, strict=True):
        earned = "not marked yet" if mark is None else f"{mark:g} of {response.points:g}"
        blocks.append(Heading(f"{response.number}. {response.question.title}: {earned}"))
        item = results.assignment.questions[response.number - 1]
        blocks += _response_blocks(item, response)
        if comment := results.by_hand.get(response.reference, HandMark()).comment:
            blocks += prose(f"Comment: {comment}")
        if solution := getattr(item, "solution", ""):
            blocks += prose(f"Solution: {solution}")
        elif solutions and response.marks and not response.marks.right:
            _, key = results.variants.one(response.number - 1, student.paper.student)
            blocks += key.solution().blocks
    return Document(f"{results.assignment.title}: feedback", blocks)


def as_typed(answer: str) -> list[Paragraph]:
    """A student's own words, in which nothing is typeset."""
    return [Paragraph(line.strip()) for line in answer.splitlines() if line.strip()]


def _response_blocks(item: SetQuestion, response: Response) -> Iterator[Block]:
    if response.typed is None:
        yield Paragraph("This question was not in your handout.")
        return
    yield from response.question.prompt
    if response.marks is None:
        yield from as_typed(f"Your answer: {' '.join(response.typed.values()) or '(none)'}")
        return
    right, verdicts = response.right, response.marks.verdicts
    if isinstance(item, ChoiceQuestion):
        yield from prose(f"Your answer: {response.typed.get(ANSWER, '(none)')}")
        if verdicts[ANSWER] != "right":
            yield from prose(f"Right answer: {right[ANSWER]}")
        return
    rows = [
        (label, response.typed.get(blank, ""), right[blank], _VERDICTS[verdicts[blank]])
        for blank, label in response.question.labels.items()
    ]
    yield Table(("", "Your answer", "Right answer", ""), rows)
    if response.marks.mistakes:
        yield Paragraph(response.marks.message)


def feedback_zip(results: ClassResults, solutions: bool = False) -> bytes:
    """A page a student, named as the course system named their upload, so that it can hand them back."""
    files: dict[str, str] = {}
    for student in results.students:
        sender = student.paper.sender
        name = f"{sender.prefix}feedback.html" if sender else f"{slug(student.id)}-feedback.html"
        if name in files:
            name = f"{slug(student.id)}-{digest(student.id)}-feedback.html"
        files[name] = html_file(feedback(results, student, solutions))
    return zipped(files.items())


def result_files(results: ClassResults, solutions: bool = False) -> dict[str, bytes]:
    """Everything but the gradebook."""
    return {
        "marks.csv": for_spreadsheets(csv_text(marks_rows(results))),
        "problems.csv": for_spreadsheets(csv_text(problem_rows(results))),
        BY_HAND_FILE: for_spreadsheets(hand_marks_csv(results)),
        "class.html": as_html(class_report(results)).encode(),
        "feedback.zip": feedback_zip(results, solutions),
    }


def for_spreadsheets(text: str) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    return text.encode("utf-8-sig", errors="replace")


def zipped(files: Iterable[tuple[str, str | bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return buffer.getvalue()
