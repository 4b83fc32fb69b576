from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.errors import InputError
from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import Handout, assignment_from_data, dump_assignment, parse_assignment
from mcpe_engine.teaching.examples import EXAMPLES, example_text
from mcpe_engine.teaching.handing_out import checked_handout, handout_link, read_handout
from mcpe_engine.teaching.variants import Variants
from tests.teaching.classes import ASSIGNMENT, edited, handed_in

ADDRESS = "https://rl.example.edu/practice"


def with_questions(*questions):
    return parse_assignment("title: T\nquestions:\n" + "".join(f"  - {each}\n" for each in questions))


@pytest.mark.parametrize("name", ["monte-carlo", "bootstrapping", "off-policy"])
def test_a_ready_assignment_saves_reads_back_and_fits_in_a_link(name):
    assignment = parse_assignment(example_text(name))
    assert assignment.points == 20
    assert assignment.seed != parse_assignment(EXAMPLES[name].read_text(encoding="utf-8")).seed
    assert parse_assignment(dump_assignment(assignment)) == assignment
    link = handout_link(checked_handout(assignment), ADDRESS)
    opened = links.decode(Handout, link.partition("=")[2])
    assert Variants(opened).ids == Variants(assignment).ids
    assert Variants(opened).questions("s001") == Variants(assignment).questions("s001")


def test_the_example_in_the_manual_can_be_handed_out():
    manual = (Path(__file__).parents[2] / "docs/assignments.md").read_text(encoding="utf-8")
    assert checked_handout(parse_assignment(manual.split("```yaml")[1].split("```")[0])).points == 8


def test_a_handout_is_the_same_whatever_the_answers_and_solutions():
    other = edited("answer: B, solution: ZEBRA", "answer: Neither, solution: Something else")
    assert links.encode(other.handout()) == links.encode(ASSIGNMENT.handout())
    text = links.to_file(ASSIGNMENT.handout())
    assert not any(word in text for word in ("ZEBRA", "OKAPI", '"answer"', "solution"))
    assert read_handout(text.encode()) == ASSIGNMENT.handout()


def test_files_given_in_the_wrong_place_are_named():
    with pytest.raises(InputError, match="This is a handout"):
        parse_assignment(links.to_file(ASSIGNMENT.handout()))
    with pytest.raises(InputError, match="not a handout"):
        read_handout(handed_in("s001"))


def test_a_choice_is_named_by_its_text_before_its_letter():
    questions = ("{ask: Q, choices: [B, A], answer: A}", "{ask: Q, choices: [No, 007, 1.50], answer: c}")
    assert [each.right for each in with_questions(*questions).questions] == ["A", "1.50"]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("{kind: td}", "'td' is not a kind of question"),
        ("{points: 2}", "needs 'kind' or 'ask'"),
        ("{kind: td0, gamma: 0.5}", "'gamma' does not apply"),
        ("{kind: first-visit, world: ab, alpha: 0.1}", "'alpha' does not apply"),
        ("{kind: td0, world: /etc/hostname}", "is not a preset"),
        ("{kind: td0, world: 'gym:Taxi-v3'}", "is not a preset"),
        ("{kind: td0, world: ab, episodes: 'A,1'}", "not both"),
        ("{kind: td0, tolerance: 0.5}", "tolerance"),
        ("{kind: td0, points: -1}", "points"),
        ("{kind: td0, pionts: 1}", "not a known key"),
        ("{ask: Q, choices: [x, y], answer: 2}", "or its letter, A to B"),
        ("{ask: Q, choices: [x, x], answer: A}", "the same"),
        ("{ask: Q, choices: [x, y]}", "answer' is missing"),
        ("{kind: dp, episodes: 'A,1'}", "Question 1: A dp question needs a world"),
        ("{kind: first-visit, world: gridworld-5x5}", "Question 1: Episodes in this world do not end"),
    ],
)
def test_a_faulty_question_is_refused_before_it_is_handed_out(question, message):
    with pytest.raises(InputError, match=message):
        checked_handout(with_questions(question))


def test_a_large_assignment_is_a_file_only():
    words = [" ".join(str(n * at**3 % 9973) for n in range(300)) for at in range(2, 9)]
    handout = checked_handout(with_questions(*(f"{{ask: {each}}}" for each in words)))
    assert handout_link(handout, ADDRESS) is None


KEYS = st.sampled_from(
    ["kind", "ask", "choices", "answer", "world", "episodes", "initial", "alpha", "points"]
)
WORDS = st.sampled_from(["td0", "dp", "ab", "A", "A,1,B,2", "1/2", "grid", "transitions"]) | st.text(
    max_size=6
)
VALUES = st.recursive(
    WORDS | st.none(), lambda each: st.lists(each, max_size=3) | st.dictionaries(WORDS, each)
)


@given(st.dictionaries(KEYS, VALUES, max_size=4) | VALUES)
def test_any_question_gives_an_assignment_or_a_message(question):
    with suppress(InputError):
        assignment = assignment_from_data({"title": "T", "questions": [question]})
        assert len(Variants(assignment.handout()).questions("s001")) == 1


def test_keys_may_be_in_any_case():
    clean = "title: T\nfollow_through: 0.5\nquestions: [{kind: td0}, {ask: Why, choices: [a, b], answer: a}]"
    typed = "Title: T\nFollow-through: 0.5\nQUESTIONS: [{Kind: td0}, {Ask: Why, Choices: [a, b], Answer: a}]"
    assert parse_assignment(typed) == parse_assignment(clean)
