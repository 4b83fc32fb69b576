import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.exercises.kinds import DIFFICULTIES, KINDS, generate
from mcpe_engine.exercises.marking import mark
from mcpe_engine.exercises.model import Choice, Key, Question, Written
from mcpe_engine.exercises.own import on_episodes
from mcpe_engine.exercises.progress import MOST_ATTEMPTS_KEPT, Attempt, Progress
from tests.exercises import by_hand

TABLE = on_episodes("first-visit", parse_episodes("A,1,B,2,A,4\nB,0,A,2"))
RIGHT = {"N(A)": "2", "G(A)": "9", "V(A)": "9/2", "N(B)": "2", "G(B)": "8", "V(B)": "4"}


def marked(kind, text, answers, **settings):
    return mark(*on_episodes(kind, parse_episodes(text), **settings), answers)


@pytest.mark.parametrize("text", ["3/4", "0.75", "0,75", " .75 ", "+0.750", "6 / 8", "0.76", "0.74"])
def test_ways_to_write_three_quarters(text):
    assert marked("returns", "A,3/4", {"G0": text}).right


@pytest.mark.parametrize(("text", "verdict"), [("0.761", "wrong"), ("3/0", "unreadable"), (" ", "blank")])
def test_what_is_not_three_quarters(text, verdict):
    marks = marked("returns", "A,3/4", {"G0": text})
    assert (marks.verdicts, marks.score) == ({"G0": verdict}, 0)


def test_rounding_too_far_is_said():
    assert "more decimal places" in marked("returns", "A,2/3", {"G0": "0.7"}).message


def test_an_average_of_the_students_own_sum_is_credited():
    answers = RIGHT | {"G(A)": "11", "V(A)": "5.5"}
    marks = mark(*TABLE, answers)
    assert (marks.verdicts["G(A)"], marks.verdicts["V(A)"]) == ("wrong", "followed")
    assert marks.score == 5 / 6
    assert not marks.right
    assert mark(*TABLE, answers, follow_through=0.5).score == 4.5 / 6
    assert mark(*TABLE, answers | {"V(A)": "6"}).score == 4 / 6


@pytest.mark.parametrize(
    ("kind", "text", "answers", "wrong"),
    [
        ("returns", "gamma = 0.5\nA,1,B,0,C,4", {"G2": "4", "G1": "6", "G0": "4"}, "G1"),
        ("td0", "A,4\nB,2,A,0", {"V1(A)": "6", "V2(B)": "4", "V2(A)": "3"}, "V1(A)"),
        ("constant-alpha", "A,4\nA,8", {"V1(A)": "6", "V2(A)": "7"}, "V1(A)"),
        ("incremental", "A,4\nA,8\nA,1", {"V1(A)": "4", "V2(A)": "7", "V3(A)": "5"}, "V2(A)"),
        ("importance", "A,l,π=1,b=1/2,0,B,l,π=1,b=1/4,1", {"rho1": "3", "rho0": "6"}, "rho1"),
        (
            "importance",
            "A,l,π=1,b=1/2,3\nA,r,π=1/2,b=1/2,6",
            {"rho1": "5", "G1": "3", "rho2": "1", "G2": "6", "ordinary": "10.5", "weighted": "3.5"},
            "rho1",
        ),
    ],
)
def test_one_slip_costs_one_cell(kind, text, answers, wrong):
    marks = marked(kind, text, answers)
    assert [cell for cell, verdict in marks.verdicts.items() if verdict == "wrong"] == [wrong]
    assert "followed" in marks.verdicts.values()
    assert marks.score == (len(answers) - 1) / len(answers)


@pytest.mark.parametrize("filler", ["0", "1"])
def test_one_number_in_every_cell_earns_no_follow_through(filler):
    for question, key in (TABLE, on_episodes("td0", parse_episodes("A,6\nA,0"))):
        assert mark(question, key, dict.fromkeys(question.labels, filler)).score == 0


def test_a_second_sweep_follows_the_students_first():
    question, key = generate("dp", "medium", 0)
    own = {"A": 8, "B": 16, "C": 24, "End": 0}
    answers = {f"V1({s})": own[s] for s in "ABC"} | dict.fromkeys(["V2(A)", "V2(B)", "V2(C)"], 0)
    for s, to, chance, reward in by_hand.blocks(question, "Table")[0].rows:
        answers[f"V2({s})"] += by_hand.number(chance) * (by_hand.number(reward) + own[to] // 2)
    verdicts = mark(question, key, by_hand.typed(answers)).verdicts
    assert {verdicts[f"V2({s})"] for s in "ABC"} == {"followed"}


def test_the_mse_follows_the_students_bias_and_variance():
    marks = mark(*generate("bias-variance", "easy", 0), {"bias": "10", "variance": "50", "mse": "150"})
    assert marks.verdicts == {"bias": "wrong", "variance": "wrong", "mse": "followed"}


def test_rounding_that_is_carried_forward_is_not_an_error():
    assert marked("importance", "A,l,π=1,b=1/10,0,B,l,π=1/4,b=3/4,1", {"rho1": "0.33", "rho0": "3.3"}).right


@pytest.mark.parametrize(
    ("kind", "text", "settings", "answers", "mistake"),
    [
        (
            "first-visit",
            "A,1,B,2,A,4",
            {},
            {"N(A)": "1", "G(A)": "4", "V(A)": "4", "V(B)": "6"},
            "last-visit",
        ),
        ("first-visit", "A,1,B,2,A,4", {}, {"N(A)": "2", "G(A)": "11", "V(A)": "5,5"}, "every-for-first"),
        ("td0", "A,1", {"alpha": 1, "initial": 5}, {"V1(A)": "6"}, "terminal-not-zero"),
        (
            "batch",
            "A,0,B,0\nB,1 ×6\nB,0",
            {},
            {"MC(A)": "0", "TD(A)": "0", "TD(B)": "3/4"},
            "batch-mc-for-td",
        ),
    ],
)
def test_the_likely_mistake_is_named(kind, text, settings, answers, mistake):
    assert mistake in [each.key for each in marked(kind, text, answers, **settings).mistakes]


def test_an_unexplained_answer_is_given_no_mistake_and_no_answer():
    marks = mark(*TABLE, RIGHT | {"V(A)": "77"})
    assert marks.mistakes == ()
    assert not any(character.isdigit() for character in marks.message)


def test_an_unsuitable_method_is_told_why():
    question, key = generate("which-method", "easy", 0)
    marks = mark(question, key, {**key.right, "method": "Dynamic programming"})
    assert marks.score == 0.5
    assert "needs the chances" in marks.message


def test_an_instructors_choice_is_marked_and_a_written_answer_is_not():
    question = Question(
        "", [], choices=[Choice("c", "Pick", ["1", "1.0"])], written=[Written("w", "Explain")]
    )
    assert mark(question, Key({"c": "1"}), {"c": "1", "w": "Because."}).verdicts == {"c": "right"}
    assert mark(question, Key({"c": "1"}), {"c": "1.0"}).score == 0


_TEXT = st.sampled_from(["0", "1", "-2", "1/3", "1e300", "-1e14", "1e-999", "no data", ""]) | st.text(
    max_size=6
)


@given(st.sampled_from(list(KINDS)), st.sampled_from(DIFFICULTIES), st.integers(0, 2**64 - 1), st.data())
def test_any_answers_get_a_mark_and_the_right_ones_full_marks(kind, difficulty, seed, data):
    question, key = generate(kind, difficulty, seed)
    assert mark(question, key, by_hand.typed(by_hand.SOLVERS[kind](question))).score == 1
    marks = mark(question, key, data.draw(st.fixed_dictionaries(dict.fromkeys(question.labels, _TEXT))))
    assert 0 <= marks.score <= 1
    assert marks.message


def test_a_count_too_small_to_divide_by_is_just_wrong():
    marks = mark(*TABLE, RIGHT | {"N(A)": "1e-999", "V(A)": "99"})
    assert (marks.verdicts["N(A)"], marks.verdicts["V(A)"]) == ("wrong", "wrong")


def test_a_question_counts_once_and_a_typing_slip_not_at_all():
    progress, attempt = Progress(), Attempt()
    progress.count("td0", attempt, mark(*TABLE, RIGHT | {"V(A)": "4..5"}))
    assert not progress.topics
    progress.count("td0", attempt, mark(*TABLE, RIGHT | {"V(A)": "9", "V(B)": "8"}))
    progress.count("td0", attempt, mark(*TABLE, RIGHT))
    tally = progress.topics["td0"]
    assert (tally.tried, tally.right, tally.usual_mistake().key) == (1, 0, "sum-not-averaged")


def test_only_the_latest_attempts_are_kept():
    progress = Progress()
    for number in [*range(100), 60]:
        progress.keep(str(number), Attempt())
    assert len(progress.attempts) == MOST_ATTEMPTS_KEPT
    assert list(progress.attempts)[-2:] == ["99", "60"]
