"""Files and links saved in format 1. If one of these fails, mend the code: classes hold such files."""

from fractions import Fraction
from pathlib import Path

import pytest

from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import Handout, dump_assignment, parse_assignment, read_assignment
from mcpe_engine.teaching.handing_out import read_handout
from mcpe_engine.teaching.identity import student_id
from mcpe_engine.teaching.variants import Variants
from tests.teaching.classes import marked

SAVED = Path(__file__).with_name("format-1")
ASSIGNMENT = read_assignment(SAVED / "assignment.yaml")


def test_the_saved_handout_and_link_still_open():
    assert read_handout((SAVED / "handout.json").read_bytes()) == ASSIGNMENT.handout()
    assert links.decode(Handout, (SAVED / "link.txt").read_text().strip()) == ASSIGNMENT.handout()


@pytest.mark.parametrize("assignment", [ASSIGNMENT, parse_assignment(dump_assignment(ASSIGNMENT))])
def test_the_saved_submission_still_earns_full_marks(assignment):
    """Its numbers were worked out from the printed questions by tests/exercises/by_hand.py."""
    results = marked({"a": (SAVED / "submission.json").read_bytes()}, assignment=assignment)
    assert results.students[0].marks == (1, 1, 1, 1, 1, 1, 1, None)
    assert results.problems == results.notes == []


@pytest.mark.parametrize(
    ("spellings", "returns", "last_td_value"),
    [
        (["s001", "S001", " s 001\n", "ｓ００１", "s001\u200b"], [12, 12, 9, 4], "153/512"),
        (["s002"], [9, 4, 1, 0], "359/512"),
        (["é@example.edu", "E\u0301@Example.edu"], [5, 3, 0], "23/32"),
    ],
)
def test_an_id_gives_the_same_variant_in_every_release(spellings, returns, last_td_value):
    variants = Variants(ASSIGNMENT)
    for student in spellings:
        assert student_id(student) == spellings[0]
        assert list(variants.one(0, student)[1].right.values()) == returns
        assert list(variants.one(3, student)[1].right.values())[-1] == Fraction(last_td_value)


def test_variants_differ_by_student_by_question_and_by_seed():
    variants, reseeded = Variants(ASSIGNMENT), Variants(ASSIGNMENT.model_copy(update={"seed": 1}))
    drawn = [each.one(at, f"s{n}")[0] for each in (variants, reseeded) for at in (1, 2) for n in range(10)]
    assert len(set(map(repr, drawn))) == 40
