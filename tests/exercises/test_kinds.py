import hashlib
import pickle
import re
from typing import get_args

import pytest

from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import estimate
from mcpe_engine.exercises import givens
from mcpe_engine.exercises.kinds import DIFFICULTIES, KINDS, MOST_TOLERANCE, generate
from mcpe_engine.exercises.marking import mark
from mcpe_engine.mistakes import catalogue
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.scenes.practice import KindName
from mcpe_engine.worked.document import Document, as_text
from tests.exercises import by_hand

EVERY_LEVEL = [(kind, difficulty) for kind in KINDS for difficulty in DIFFICULTIES]


@pytest.mark.parametrize("kind", KINDS)
def test_a_thousand_variants_agree_with_a_plain_implementation(kind):
    prompts = set()
    for seed in range(1000):
        question, key = generate(kind, DIFFICULTIES[seed % 3], seed)
        expected = by_hand.SOLVERS[kind](question)
        assert key.right == expected, seed
        assert question.labels.keys() == expected.keys()
        for mistake in key.solver.about:
            gaps = [abs((value or 0) - expected[cell]) for cell, value in key.solver.under(mistake).items()]
            assert max(gaps) > 2 * MOST_TOLERANCE, (seed, mistake)
        prompts.add(repr(question))
    assert len(prompts) > 900


@pytest.mark.parametrize(
    ("kind", "visits", "mistake"),
    [
        ("first-visit", "every", "every-for-first"),
        ("first-visit", "last", "last-visit"),
        ("every-visit", "first", "first-for-every"),
    ],
)
def test_counting_the_wrong_visits_never_passes_and_is_named(kind, visits, mistake):
    for seed in range(90):
        question, key = generate(kind, DIFFICULTIES[seed % 3], seed, MOST_TOLERANCE)
        marks = mark(question, key, by_hand.typed(by_hand.table(question, visits)))
        assert not marks.right
        assert mistake in [each.key for each in marks.mistakes]


@pytest.mark.parametrize(("kind", "difficulty"), EVERY_LEVEL)
def test_each_mistake_is_recognised_from_its_rounded_answers(kind, difficulty):
    question, key = generate(kind, difficulty, 5)
    wrong = key.wrong()
    assert set(key.solver.about) <= wrong.keys() <= catalogue.MISTAKES.keys()
    for mistake, cells in wrong.items():
        marks = mark(question, key, {c: "none" if x is None else f"{float(x):.4f}" for c, x in cells.items()})
        assert marks.score < 1, mistake
        assert marks.mistakes, mistake
        # It may be named as a likelier mistake that gives the same numbers.
        assert wrong[marks.mistakes[0].key] == pytest.approx(cells, abs=0.011), mistake


def fingerprint(kind):
    """The numbers in the questions and their answers, but not the wording."""
    seen = []
    for difficulty in DIFFICULTIES:
        for seed in (*range(20), 2**64 - 1):
            question, key = generate(kind, difficulty, seed)
            given = [block for block in question.prompt if type(block).__name__ in ("Listing", "Table")]
            seen += re.findall(by_hand.NUMBER, as_text(Document("", given)))
            seen += [f"{cell}={value}" for cell, value in sorted(key.right.items())]
            seen += [option for choice in question.choices for option in choice.options]
    return hashlib.sha256(" ".join(seen).encode()).hexdigest()[:12]


# Assignments that were handed out depend on these. Never change one: add a new kind instead.
PINNED = {
    "returns": "c8d1dec79d94",
    "first-visit": "0eb9e66dddd6",
    "every-visit": "1bbd0fbb028b",
    "incremental": "ebb7b2f50bc0",
    "constant-alpha": "147f83d44a64",
    "td0": "524cd14b91cb",
    "dp": "ea8ce4ca9ccb",
    "importance": "eeb3cb54a190",
    "batch": "7d7133bc7033",
    "bias-variance": "cef146670084",
    "which-method": "87bdf3405de3",
}


@pytest.mark.parametrize("kind", KINDS)
def test_variants_are_the_same_in_every_release(kind):
    assert fingerprint(kind) == PINNED[kind]


@pytest.mark.parametrize("kind", ["returns", "first-visit", "td0", "dp"])
def test_a_new_mistake_in_the_catalogue_changes_no_variant(kind, monkeypatch):
    topics = ("returns", "first-visit", "td0", "dp")
    harmless = catalogue.Mistake("harmless", "A slip that changes nothing", "", topics)
    monkeypatch.setattr(catalogue, "_ALL", (harmless, *catalogue._ALL))
    monkeypatch.setattr(givens, "mistake_keys", givens.mistake_keys.__wrapped__)
    assert "harmless" in generate(kind, "easy", 0).key.solver.possible_mistakes()
    assert fingerprint(kind) == PINNED[kind]


@pytest.mark.parametrize(("kind", "difficulty"), EVERY_LEVEL)
def test_tolerance_and_notation_do_not_change_the_variant(kind, difficulty):
    assert (
        generate(kind, difficulty, 3, 0, "sutton-barto").key.right == generate(kind, difficulty, 3).key.right
    )


@pytest.mark.parametrize(("kind", "difficulty"), EVERY_LEVEL)
def test_hints_and_solutions_follow_the_notation(kind, difficulty):
    for notation, other in (("cs234", "Rₜ₊₁"), ("sutton-barto", "rₜ")):
        question, key = generate(kind, difficulty, 1, notation=notation)
        assert len(set(key.hints())) == 3
        assert key.solution().blocks
        assert other not in repr([question, key.hints(), key.solution()])


@pytest.mark.parametrize("kind", KINDS)
def test_a_question_holds_nothing_of_its_key(kind):
    modules = set(
        re.findall(rb"mcpe_engine[\w.]*[a-z]|fractions", pickle.dumps(generate(kind, "hard", 1).question))
    )
    assert {name.split(b".")[-1][:8] for name in modules} <= {b"question", b"document"}


@pytest.mark.parametrize("kind", ["first-visit", "every-visit", "incremental", "constant-alpha", "td0", "dp"])
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_the_replay_ends_on_the_answer(kind, difficulty):
    for seed in range(3):
        question, key = generate(kind, difficulty, seed)
        scene = key.replay()
        source = parse_episodes(scene.step.episodes) if scene.step.episodes else build_problem(scene.world)
        values = estimate(source, scene.step.method, initial=scene.step.initial, fractions=True).values
        last = {cell[-2]: x for cell, x in by_hand.SOLVERS[kind](question).items() if cell[0] == "V"}
        assert {state: values[state] for state in last} == last


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_an_importance_replay_carries_the_probabilities(difficulty):
    question, key = generate("importance", difficulty, 2)
    step, expected = key.replay().step, by_hand.importance(question)
    for name, method in (("ordinary", step.method), ("weighted", step.beside)):
        assert estimate(parse_episodes(step.episodes), method, fractions=True).values["A"] == expected[name]


def test_a_scene_can_hold_every_kind():
    assert get_args(KindName) == tuple(KINDS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("td", "easy", 0), "The kinds are returns"),
        (("td0", "simple", 0), "easy, medium or hard"),
        (("td0", "easy", -1), "seed"),
        (("td0", "easy", 0, 0.5), "up to 0.05"),
        (("td0", "easy", 0, -0.1), "0 or more"),
        (("td0", "easy", 0, float("nan")), "0 or more"),
    ],
)
def test_bad_requests_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        generate(*arguments)
