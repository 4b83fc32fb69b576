import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.errors import InputError
from mcpe_engine.scenes import links
from mcpe_engine.teaching import reports
from mcpe_engine.teaching.assignment import parse_assignment
from mcpe_engine.teaching.hand_marks import hand_marks_csv, read_hand_marks
from mcpe_engine.teaching.inbox import read_uploads
from mcpe_engine.teaching.reports import feedback, question_table, summary
from mcpe_engine.teaching.results import HandMark
from mcpe_engine.teaching.scoring import score
from mcpe_engine.teaching.submission import loose_ends, recovered, submit
from mcpe_engine.teaching.variants import Variants
from mcpe_engine.teaching.workers import Workers
from tests.exercises.by_hand import SOLVERS, typed
from tests.teaching.classes import (
    ASSIGNMENT,
    CANVAS,
    EVERY_VISIT,
    MOODLE,
    RIGHT,
    TEXT,
    edited,
    handed_in,
    marked,
    problems,
    totals,
)


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_cells_earn_part_marks_and_follow_through():
    files = {"a": handed_in("s001"), "b": handed_in("s002", EVERY_VISIT, "MC")}
    results = marked(files)
    # s002 has B's three cells, and V(A) = 11/2 follows from their own N and G.
    assert [student.marks for student in results.students] == [(6, 1, 0), (4, 0, 0)]
    assert [(mistake.key, count) for mistake, count in results.common_mistakes()] == [("every-for-first", 1)]
    assert totals(marked(files, assignment=edited("seed: 7", "seed: 7\nfollow_through: 0")))["s002"] == 3
    assert results.problems == []


def test_each_student_is_marked_on_their_own_variant():
    kinds = ["returns", "first-visit", "td0", "dp", "batch"]
    assignment = parse_assignment(json.dumps({"title": "T", "questions": [{"kind": each} for each in kinds]}))
    variants = Variants(assignment.handout())
    answers = [
        typed(SOLVERS[kind](each)) for kind, each in zip(kinds, variants.questions("s001"), strict=True)
    ]
    work = dict(zip(variants.ids, answers, strict=True))
    files = {student: submit(variants, student, work).text().encode() for student in ("s001", "s002")}
    got = totals(marked(files, assignment=assignment))
    assert got["s001"] == 5
    assert got["s002"] < 2.5


def test_a_written_answer_holds_back_the_total_until_it_is_marked():
    files = {"a": handed_in("s001", written="=It bootstraps.")}
    results = marked(files, CANVAS)
    assert totals(results) == {"s001": None}
    assert results.filled_gradebook().count == 0
    header, row = csv.reader(io.StringIO(hand_marks_csv(results)))
    assert row[2] == "'=It bootstraps."

    row[4:6] = "2,5", "Good"
    by_hand = read_hand_marks("\r\n".join(map(";".join, (header, row))).encode("utf-8-sig"))
    assert totals(marked(files, by_hand=by_hand)) == {"s001": 9.5}
    # A new answer needs a new mark, and the old one is not thrown away.
    again = marked({"a": handed_in("s001", written="Other words.")}, by_hand=by_hand)
    assert totals(again) == {"s001": None}
    assert read_hand_marks(hand_marks_csv(again).encode()) == by_hand

    too_much = marked(files, by_hand={row[6]: HandMark(30)})
    assert (totals(too_much), problems(too_much)) == ({"s001": None}, [("Mark out of range", "s001")])
    with pytest.raises(InputError, match="Row 2 of the marks by hand: 'good' is not a number"):
        read_hand_marks(b"mark,comment,reference\ngood,,r1\n")


def test_an_altered_file_is_held_and_its_own_marks_are_never_believed():
    data = json.loads(handed_in("s001", EVERY_VISIT, "MC"))
    data["total"] = data["answers"][0]["mark"] = 10
    files = {"a": json.dumps(data).encode()}
    assert (totals(marked(files)), problems(marked(files))) == ({}, [("Altered", "s001")])
    assert totals(marked(files, decisions={"a": "S001"})) == {"s001": 4}


def test_saving_a_file_again_does_not_alter_it():
    text = json.dumps(json.loads(handed_in("s001")), indent=4, sort_keys=True).replace("\n", "\r\n")
    assert totals(marked({"a.json.txt": text.encode("utf-8-sig")})) == {"s001": 7}


def test_broken_files_are_listed_and_stop_nothing():
    good = handed_in("s001")
    files = {
        "good": good,
        "cut": good[:100],
        "empty": b"",
        "binary": b"\xff\xfe\x00",
        "deep": b"[" * 100_000,
        "half a character": good.replace(b'"s001"', rb'"\ud800"'),
        "later": good.replace(b'"format": 1', b'"format": 2'),
        "handout": links.to_file(ASSIGNMENT.handout()).encode(),
        "working.pdf": b"%PDF",
        "broken.zip": b"PK",
        "other": handed_in("s002", assignment=edited("seed: 7", "seed: 8")),
    }
    results = marked(files)
    assert totals(results) == {"s001": 7}
    assert {problem.file for problem in results.problems} == set(files) - {"good"}
    assert ["s002", "", "", "", "", "", "no mark: Another assignment", "other"] in rows_of(
        reports.result_files(results)["marks.csv"]
    )


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda each: st.lists(each, max_size=3) | st.dictionaries(st.sampled_from(["answer", "V(A)", ""]), each),
    max_leaves=5,
)


@given(
    st.sampled_from(["student", "answers", "seed", "question", "wording", "typed", "choice"]),
    JSON,
    st.integers(0, 2),
)
def test_any_file_is_marked_or_listed(field, value, question):
    data = json.loads(handed_in("s002"))
    (data if field in data else data["answers"][question])[field] = value
    results = marked({"good": handed_in("s001"), "odd": json.dumps(data).encode()})
    assert totals(results)["s001"] == 7
    assert len(results.students) + len({problem.file for problem in results.problems}) == 2
    assert reports.result_files(results)["problems.csv"].count(b"\r\n") >= 1 + len(results.problems)


def test_the_latest_of_several_counts_unless_the_instructor_says_otherwise():
    files = {"a": handed_in("s001", EVERY_VISIT, hour=11), "b": handed_in(" S001", hour=10)}
    assert (totals(marked(files)), problems(marked(files))) == ({"s001": 5}, [("Duplicate", "s001")])
    assert totals(marked(files, decisions={"b": "s001"})) == {"s001": 7}
    with pytest.raises(InputError, match="No readable submission is called 'c'"):
        marked(files, decisions={"c": "s001"})


def test_a_student_number_and_a_login_are_one_student():
    files = {"a": handed_in("s001", hour=9), "b": handed_in("U1", EVERY_VISIT, hour=10)}
    assert totals(marked(files, CANVAS)) == {"s001": 5}


def test_a_classmates_id_costs_the_classmate_nothing():
    files = {
        "one_501_1_w.json": handed_in("s001"),
        "two_502_2_w.json": handed_in("s001", EVERY_VISIT, hour=12),
    }
    results = marked(files, CANVAS)
    assert totals(results) == {"s001": 7}
    assert problems(results) == [("Another's ID", "s002"), ("Missing", "s002"), ("Missing", "s003")]
    assert totals(marked(files, CANVAS, decisions={"two_502_2_w.json": "s002"})) == {"s001": 7, "s002": 5}
    # With no gradebook to say which is which, neither counts.
    assert (totals(marked(files)), problems(marked(files))) == ({}, [("Another's ID", "s001")] * 2)


@pytest.mark.parametrize(
    ("name", "gradebook", "owner"),
    [
        ("studenttwo_LATE_502_9_w.json", CANVAS, "s002"),
        ("Student Two_8812_assignsubmission_file_/w.json", MOODLE, "002"),
        ("Student Two_8812_assignsubmission_file_w.json", MOODLE, "002"),
    ],
)
def test_a_mistyped_id_goes_to_whoever_uploaded_the_file(name, gradebook, owner):
    results = marked({"class.zip": reports.zipped([(name, handed_in("s0o2"))])}, gradebook)
    assert totals(results) == {owner: 7}
    assert ("Mistyped ID", owner) in problems(results)


def test_a_stranger_is_marked_and_the_nearest_missing_student_is_offered():
    results = marked({"a": handed_in("s001"), "b": handed_in("s0022")}, CANVAS)
    (stranger,) = [problem for problem in results.problems if problem.kind == "Not in the gradebook"]
    assert (stranger.student, stranger.offer) == ("s0022", "s002")
    assert results.filled_gradebook().count == 1


def test_a_zero_that_may_be_an_accident_is_listed():
    files = {"a": handed_in("s001", {}, ""), "b": handed_in("s002", RIGHT | {"V(B)": "six"})}
    assert totals(marked(files)) == {"s001": 0, "s002": 6}
    assert problems(marked(files)) == [("No answers", "s001"), ("Not a number", "s002")]


@pytest.mark.parametrize(
    ("old", "new", "total"),
    [
        ("Week 3", "Week three", 6),
        ("seed: 7", "seed: 7\ntolerance: 0.05", 7),
        ("points: 6", "points: 12", 11),
        ("points: 6", "points: 6, intro: Take care.", 6),
        ("Which bootstraps?, choices: [MC, TD,", "Which one bootstraps?, choices: [MC, TD(0),", 6),
        ("[MC, TD, Neither], answer: B", "[TD, MC, Neither], answer: A", 6),
        ("answer: B", "answer: A", 5),
        ("Why?", "Why is that?", 6),
        ("  - {kind: first-visit", "  # {kind: first-visit", 1),
    ],
)
def test_an_assignment_can_be_mended_after_handing_out(old, new, total):
    files = {"a": handed_in("s001", RIGHT | {"V(B)": "6.03"})}
    assert totals(marked(files, assignment=edited(old, new))) == {"s001": total}


def test_reordered_questions_keep_their_answers():
    lines = TEXT.splitlines()
    reordered = parse_assignment("\n".join([*lines[:3], *reversed(lines[3:])]))
    assert marked({"a": handed_in("s001")}, assignment=reordered).students[0].marks == (0, 1, 6)


def test_a_question_that_the_student_never_saw_is_not_scored_zero():
    results = marked({"a": handed_in("s001")}, assignment=edited("A,1,B", "A,3,B"))
    assert results.students[0].marks == (None, 1, 0)
    assert "Question 1 is missing from 1 submission" in results.notes[0]


def test_results_keep_what_students_typed_as_text():
    attack = "<img src=x>"
    files = {"=cmd()": handed_in("=1+1", written=attack), "b": handed_in("../../s002", EVERY_VISIT)}
    made = reports.result_files(marked(files), solutions=True)
    assert rows_of(made["marks.csv"])[2] == ["'=1+1", "", "6.0", "1.0", "", "", "to mark by hand", "'=cmd()"]
    feedback = zipfile.ZipFile(io.BytesIO(made["feedback.zip"]))
    assert feedback.namelist() == ["s002-feedback.html", "1-1-feedback.html"]
    assert attack not in feedback.read("1-1-feedback.html").decode()
    page = feedback.read("s002-feedback.html").decode()
    assert all(words in page for words in ("Total: 5 of 10", "Every-visit in place", "ZEBRA", "follows from"))
    assert "Every-visit in place of first-visit" in made["class.html"].decode()


def test_a_student_can_carry_on_from_their_file_and_hears_of_loose_ends():
    variants = Variants(ASSIGNMENT.handout())
    student, answers = recovered(variants, handed_in("S001", RIGHT | {"N(A)": "", "V(B)": "six"}))
    assert student == "s001"
    found = loose_ends(variants.questions(student), [answers.get(name, {}) for name in variants.ids])
    assert [each[:42] for each in found] == [
        "Question 1 has 1 of its 6 answers empty.",
        "Question 1, V(B): 'six' is not a number. W",
        "Question 3 is not answered.",
    ]


def test_there_is_no_mean_while_only_those_with_empty_written_answers_have_a_total():
    files = {"a.json": handed_in("s001"), "b.json": handed_in("s002", written="Because.")}
    results = marked(files)
    assert summary(results) == "2 submissions counted, 0 problems, 1 answer to mark by hand."
    assert question_table(results).rows[2] == ("3. Written answer", "3", "1 to mark", "")
    ((_, written),) = results.to_mark_by_hand()
    results = marked(files, by_hand={written.reference: HandMark(3)})
    assert summary(results).endswith("mean 8.50 of 10.")  # 7 and 10
    assert question_table(results).rows[2] == ("3. Written answer", "3", "1.50", "1 of 2")


def test_several_processes_mark_as_one_does():
    files = {f"{n}.json": handed_in(f"s{n:03}", EVERY_VISIT if n % 3 else RIGHT) for n in range(200)}
    files = read_uploads((files | {"cut.json": b"{"}).items())
    mended = edited("Why?", "How?")
    shared = score(mended, files, Workers(2))
    assert shared == score(mended, files)
    assert (len(shared.papers), len(shared.unusable), len(shared.notes)) == (200, 1, 1)


def test_a_worked_solution_is_of_the_variant_that_was_answered():
    assignment = parse_assignment("title: T\nquestions: [{kind: first-visit}]")
    results = marked(
        {"a.json": handed_in("typo", assignment=assignment)}, None, assignment, decisions={"a.json": "s001"}
    )
    solution = list(Variants(assignment).one(0, "typo")[1].solution().blocks)
    assert list(feedback(results, results.students[0], solutions=True).blocks)[-len(solution) :] == solution


def test_a_gradebook_that_states_no_maximum_says_what_the_marks_are_out_of():
    results = marked({"a.json": handed_in("001")}, MOODLE)
    assert "The marks are out of 10." in results.filled_gradebook().notes[0]
    assert results.filled_gradebook(out_of=100).notes == ["Marks out of 10 are scaled to 100."]
    assert not marked({"a.json": handed_in("s001")}, CANVAS).filled_gradebook().notes


def test_ids_that_lost_their_zeros_in_a_spreadsheet_are_pointed_out():
    for gradebook, warned in ((MOODLE, False), (MOODLE.replace(",00", ","), True)):
        filled = marked({"a.json": handed_in("001")}, gradebook).filled_gradebook(out_of=10)
        assert filled.count == 1
        assert any("has 1 for 001" in note for note in filled.notes) == warned
