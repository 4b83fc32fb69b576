import csv
import io

import pytest

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.gradebook import Gradebook
from tests.teaching.classes import CANVAS, MOODLE


def fill(text, marks, points=10, title="Week 3", **options):
    book = Gradebook(text.encode())
    return book.filled(
        {book.find(student): mark for student, mark in marks.items()}, points, title, **options
    )


def rows_of(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=delimiter))


def written(rows, delimiter):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def test_a_canvas_export_changes_in_one_column_only():
    filled = fill(CANVAS, {"s001": 7.5, "U2": 0})
    assert filled.content.decode() == CANVAS.replace("4.00,,", "4.00,7.50,").replace("1.00,,", "1.00,0.00,")
    assert (filled.column, filled.count, filled.notes) == ("Week 3 (77)", 2, [])
    book = Gradebook(CANVAS.encode())
    assert list(map(book.id_of, book.students)) == ["s001", "s002", "s003"]
    assert book.grade_columns() == ["Week 2 (76)", "Week 3 (77)"]


@pytest.mark.parametrize("student", ["001", "1", "U1@example.edu", "u1"])
def test_a_moodle_export_keeps_its_dashes(student):
    expected = rows_of(MOODLE)
    expected[1][6] = "7.50"
    assert rows_of(fill(MOODLE, {student: 7.5}).content.decode()) == expected


@pytest.mark.parametrize(
    ("saved", "delimiter", "mark"),
    [
        ("\ufeff" + CANVAS, ",", "7.50"),
        ("Grades,,\r\n\r\n" + CANVAS + ",,,,,,,\r\n", ",", "7.50"),
        (CANVAS.replace("\r\n", ",,\r"), ",", "7.50"),
        ("sep=;\r\n" + written(rows_of(CANVAS), ";").replace("10.00", "10,00"), ";", "7,50"),
        (written(rows_of(CANVAS), "\t"), ",", "7.50"),
    ],
)
def test_a_gradebook_saved_by_a_spreadsheet(saved, delimiter, mark):
    rows = rows_of(fill(saved, {"s002": 7.5}).content.decode(), delimiter)
    assert rows[0] == rows_of(CANVAS)[0]
    assert [row[6] for row in rows[3:]] == ["", mark, "", ""]


def test_a_totals_row_is_no_student_and_headings_may_change_case():
    text = MOODLE.replace("Assignment: Week 3 (Real)", "ASSIGNMENT: WEEK 3 (REAL)") + "Mean,,,,,,7,,\n"
    assert Gradebook(text.encode()).students == [0, 1]
    assert fill(text, {"001": 1}).column == "ASSIGNMENT: WEEK 3 (REAL)"


def test_a_number_that_lost_its_zeros_is_found_but_a_shared_one_is_not():
    book = Gradebook(b"Name,Student ID\nx,17\ny,42\nz,42\n")
    assert (book.find("0017"), book.find("42")) == (0, None)


def test_a_university_number_is_not_taken_for_another_students_canvas_id():
    book = Gradebook(CANVAS.replace("s002", "501").encode())
    assert book.name_of(book.find("501")) == "Student, Twö"


def test_scaling_replacing_and_excusing_are_all_said():
    filled = fill(CANVAS, {"s001": 6, "s003": 10}, column="week 2")
    assert [row[5] for row in rows_of(filled.content.decode())[3:6]] == ["3.00", "-1.00", "EX"]
    assert [note[:28] for note in filled.notes] == [
        "Marks out of 10 are scaled t",
        "s003 is excused (EX), and st",
        "Grades that the column alrea",
    ]
    assert "above 100" in fill(MOODLE, {"001": 120}, points=150).notes[0]
    assert b"80.00" in fill(MOODLE, {"001": 120}, points=150, out_of=100).content


def test_a_missing_column_is_added_with_its_points():
    rows = rows_of(fill(CANVAS, {"s001": 6}, title="Week 4").content.decode())
    assert [row[-1] for row in rows[:5]] == ["Week 4", "", "10.00", "6.00", ""]


def test_names_stay_text():
    assert b"'=HYPERLINK(1)" in fill(MOODLE.replace("Student,Two", "=HYPERLINK(1),Two"), {"001": 1}).content


def test_another_language_needs_its_id_column_named():
    content = b"Vorname,Matrikelnummer,Aufgabe\nx,17,-\n"
    with pytest.raises(InputError, match="Name the column"):
        Gradebook(content)
    assert Gradebook(content, "matrikelnummer").find("17") == 0


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("PK\x03\x04", {}, "is a workbook"),
        (CANVAS.splitlines()[0], {}, "lists no students"),
        (CANVAS + '"Student, Fo', {}, "not valid CSV"),
        (CANVAS.replace("4.00", "4,00"), {}, "more cells in row 4"),
        (CANVAS, {"column": "Current Score"}, "Choose from: Week 2"),
        (CANVAS.replace("Week 2", "Week 3"), {}, "No single grade column"),
    ],
)
def test_what_cannot_be_filled_in_is_explained(text, options, message):
    with pytest.raises(InputError, match=message):
        fill(text, {"s001": 1}, **options)


@pytest.mark.parametrize(
    ("stated", "grade", "note"),
    [
        ("2E+01", "10.00", "scaled to 20"),
        ("n/a", "5.00", "out of 10. If the column's maximum differs"),
        ("", "5.00", "out of 10. If the column's maximum differs"),
        ("0.00", "5.00", "out of 10. If the column's maximum differs"),
    ],
)
def test_marks_are_never_left_unscaled_in_silence(stated, grade, note):
    book = Gradebook(CANVAS.replace("10.00", stated).encode())
    filled = book.filled({book.find("s001"): 5}, 10, "Week 3")
    assert f"4.00,{grade}," in filled.content.decode()
    assert note in filled.notes[0]
