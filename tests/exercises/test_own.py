import hashlib
from fractions import Fraction

import pytest

from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.exercises.marking import mark
from mcpe_engine.exercises.own import on_episodes, on_world
from mcpe_engine.problems.variations import varied
from tests.exercises import by_hand

SAMPLED = ["returns", "first-visit", "every-visit", "incremental", "constant-alpha", "td0", "batch"]
SAMPLED += ["importance", "bias-variance"]
WALK = varied(
    "random-walk", gamma=0.5, policy={s: {"right": 0.75, "left": 0.25} for s in "ABCDE"}, behaviour="uniform"
)


def test_the_a_b_example():
    """Sutton & Barto, example 6.4."""
    key = on_episodes("batch", parse_episodes("A,0,B,0\nB,1 ×6\nB,0")).key
    assert key.right == {"MC(A)": 0, "MC(B)": 0.75, "TD(A)": 0.75, "TD(B)": 0.75}


def test_a_cut_off_episode_bootstraps():
    episodes = parse_episodes("A,1,B,cut off")
    assert on_episodes("td0", episodes, gamma=0.9, alpha=1, initial={"B": 10}).key.right == {"V1(A)": 10}


def test_two_sweeps_of_the_four_by_four_grid():
    """Sutton & Barto, figure 4.1."""
    right = on_world("dp", "gridworld-4x4", 0, sweeps=2).key.right
    assert (right["V1(r0c1)"], right["V2(r0c1)"], right["V2(r1c1)"]) == (-1, Fraction(-7, 4), -2)
    assert len(right) == 28


@pytest.mark.parametrize("kind", SAMPLED)
def test_questions_on_a_world_agree_with_a_plain_implementation(kind):
    prompts = set()
    for seed in range(30):
        question, key = on_world(kind, WALK, seed, alpha="1/4", initial=0.5)
        assert key.right == pytest.approx(by_hand.SOLVERS[kind](question), abs=1e-12)
        assert key.solver.about or kind == "batch"
        for mistake in key.solver.about:
            assert not mark(question, key, by_hand.typed(key.solver.under(mistake))).right
        prompts.add(repr(question))
    assert len(prompts) > 5
    assert len(key.hints()) == 3
    assert key.solution().blocks


def test_variants_on_a_world_are_the_same_in_every_release():
    keys = [sorted(on_world(kind, WALK, seed).key.right.items()) for kind in SAMPLED for seed in range(5)]
    text = " ".join(f"{cell}={float(value):.6f}" for key in keys for cell, value in key)
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "5ca2152896ee"


@pytest.mark.parametrize("kind", ["returns", "first-visit", "constant-alpha", "batch"])
def test_zeros_earn_at_most_half_where_rewards_are_rare(kind):
    for seed in range(30):
        question, key = on_world(kind, "random-walk", seed, episodes=3)
        assert mark(question, key, dict.fromkeys(question.labels, "0")).score <= 0.5


def test_a_task_that_never_ends_gives_td_a_few_steps():
    question, key = on_world("td0", "gridworld-5x5", 1)
    assert all(last for _, last in by_hand.episodes(question))
    assert key.right == by_hand.stepped(question)


@pytest.mark.parametrize(
    ("kind", "text", "settings", "message"),
    [
        ("dp", "A,1", {}, "needs a world"),
        ("which-method", "A,1", {}, "its own cases"),
        ("returns", "A,1\nB,1", {}, "one episode"),
        ("first-visit", "A,1,B,cut off", {}, "episodes that end"),
        ("first-visit", "A,1 ×13", {}, "at most 12 episodes"),
        ("td0", "A,1 ×5", {}, "up to 4 episodes"),
        ("td0", "A,1", {"alpha": 2}, "between 0 and 1"),
        ("td0", "A,1", {"alpha": "1/sqrt(n)"}, "constant alpha"),
        ("td0", "A,1", {"gamma": 2}, "between 0 and 1"),
        ("td0", "A,1", {"initial": {"Z": 1}}, "no such state"),
        ("importance", "A,1", {}, "each action's chances"),
    ],
)
def test_episodes_that_do_not_fit_are_refused(kind, text, settings, message):
    with pytest.raises(InputError, match=message):
        on_episodes(kind, parse_episodes(text), **settings)


@pytest.mark.parametrize(
    ("kind", "world", "settings", "message"),
    [
        ("dp", "blackjack", {}, "too large"),
        ("dp", "ab", {"sweeps": 0}, "from 1 to 4"),
        ("td0", "ab", {"episodes": 0}, "from 1 to"),
        ("first-visit", "gridworld-5x5", {}, "do not end"),
        ("importance", "ab", {}, "behaviour policy"),
    ],
)
def test_worlds_that_do_not_fit_are_refused(kind, world, settings, message):
    with pytest.raises(InputError, match=message):
        on_world(kind, world, 0, **settings)
