"""Marks by hand, as a spreadsheet that goes out with the answers and comes back filled in."""

from mcpe_engine.errors import InputError
from mcpe_engine.numerals import parse_number
from mcpe_engine.spreadsheets import csv_text, original_cell
from mcpe_engine.teaching.identity import folded
from mcpe_engine.teaching.results import ClassResults, HandMark
from mcpe_engine.teaching.scoring import Response
from mcpe_engine.teaching.sheets import read_sheet

_HEADER = ("student", "question", "answer", "out of", "mark", "comment", "reference")
_NEEDED = ("mark", "comment", "reference")


def answer_text(response: Response) -> str:
    if response.typed is None:
        return "(This question was not in the student's handout.)"
    if len(response.question.labels) == 1:
        return "".join(response.typed.values())
    return "; ".join(f"{response.question.labels[blank]} = {text}" for blank, text in response.typed.items())


def hand_marks_csv(results: ClassResults) -> str:
    rows: list[tuple[object, ...]] = [_HEADER]
    left = dict(results.by_hand)
    for student, each in results.to_mark_by_hand():
        given = results.by_hand.get(each.reference, HandMark())
        rows.append((student.id, each.number, answer_text(each), each.points, *given, each.reference))
        left.pop(each.reference, None)
    # Kept, since the answer may only be missing from this batch.
    rows += [("", "", "(No submission that counts has this answer.)", "", *left[name], name) for name in left]
    return csv_text(rows)


def read_hand_marks(content: bytes) -> dict[str, HandMark]:
    sheet = read_sheet(
        content,
        lambda row: set(_NEEDED) <= set(map(folded, row)),
        "The file of marks by hand",
        "the columns 'mark', 'comment' and 'reference'",
    )
    places = [list(map(folded, sheet.header)).index(name) for name in _NEEDED]
    marks = {}
    for line, row in zip(sheet.lines, sheet.rows, strict=True):
        mark, comment, reference = (row[place].strip() for place in places)
        if not (mark or comment):
            continue
        try:
            if not reference:
                raise InputError("its reference is missing. Keep that column as it was.")
            value = float(parse_number(mark, decimal_comma=True)) if mark else None
        except InputError as error:
            raise InputError(f"Row {line} of the marks by hand: {error}") from None
        marks[reference.lower()] = HandMark(value, original_cell(comment))
    return marks
