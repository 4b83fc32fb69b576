"""What each mistake gives. The expected values are worked out by hand beside each case."""

from dataclasses import replace
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.episodes.model import from_pairs
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.estimation import estimate
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.mistakes import slips
from mcpe_engine.mistakes.catalogue import MISTAKES, TOPICS, mistakes_for
from mcpe_engine.mistakes.outcomes import _task, mistaken_outcomes, mistaken_sweeps, right_outcome
from mcpe_engine.mistakes.sequences import (
    mistaken_returns,
    mistaken_statistics,
    mistaken_weights,
    right_statistics,
)
from mcpe_engine.problems.loading import load_problem

REPEAT = "A,1,B,2,A,4"  # returns 7, 6, 4
TWO = "A,1,B,2,A,4\nB,3"
AB = "A,0,B,0\nB,1 ×6\nB,0"
# Ratios 2, 1/2 and then 0, so the weights of A are 1 and 0 and those of B are 1/2.
OFF = "A,l,π=1,b=1/2,1,B,l,π=1/4,b=1/2,2\nA,r,π=0,b=1/2,5"
OFF_TWICE = "A,l,π=1,b=1/2,1,B,l,π=1,b=1/4,2"  # ratios 2 and 4
TD = "td0:alpha=1/2"

CASES = [
    # key, episodes, method, γ, the wrong values
    ("every-for-first", REPEAT, "first-visit", 1, {"A": 5.5}),
    ("first-for-every", REPEAT, "every-visit", 1, {"A": 7}),
    ("last-visit", REPEAT, "first-visit", 1, {"A": 4, "B": 6}),
    ("start-only", "A,0,B,3", "first-visit", 1, {"A": 3, "B": None}),
    ("return-over-past", "A,1,B,0,C,4", "first-visit", 0.5, {"A": 1, "B": 0.5, "C": 4.25}),
    ("discount-late", "A,1,B,0,C,4", "first-visit", 0.5, {"A": 3}),
    ("discount-early", "A,1,B,0,C,4", "first-visit", 0.5, {"A": 1, "B": 1, "C": 2}),
    ("discount-early", "A,4", "batch-td", 0.5, {"A": 2}),
    ("discount-ignored", "A,1,B,0,C,4", "first-visit", 0.5, {"A": 5, "B": 4}),
    ("discount-from-start", "A,1,B,0,C,4", "first-visit", 0.5, {"A": 2, "B": 1, "C": 1}),
    ("discount-once", "A,1,B,2,C,4", "first-visit", 0.5, {"A": 4}),
    ("reward-on-entering", "A,1,B,2", "first-visit", 1, {"A": 2, "B": 0}),
    ("reward-on-entering", "A,1,B,2", TD, 1, {"A": 1, "B": 0}),
    ("previous-reward", "A,1,B,2", "first-visit", 1, {"A": 3, "B": 3}),
    ("whole-episode-return", REPEAT, "every-visit", 1, {"A": 7, "B": 7}),
    ("reward-only", REPEAT, "every-visit", 1, {"A": 2.5, "B": 2}),
    ("sum-not-averaged", TWO, "incremental", 1, {"A": 11, "B": 9}),
    ("divided-by-episodes", TWO, "first-visit", 1, {"A": 3.5, "B": 4.5}),
    ("count-mismatch", REPEAT, "every-visit", 1, {"A": 11}),
    ("count-mismatch", REPEAT, "first-visit", 1, {"A": 3.5}),
    ("mean-of-means", REPEAT + "\nA,0", "every-visit", 1, {"A": 2.75}),
    ("count-off-by-one", REPEAT, "incremental", 1, {"A": F(11, 3)}),
    ("count-off-by-one", REPEAT, "first-visit", 1, {"A": 3.5}),
    # TD on REPEAT: A = 1/2, B = (2 + 1/2)/2 = 5/4, A = 1/2 + (4 − 1/2)/2 = 9/4.
    ("stale-value", REPEAT, TD, 1, {"A": 2.25, "B": 1}),
    ("updates-at-end", REPEAT, TD, 1, {"A": 2.5, "B": 1}),
    ("updates-at-end", REPEAT, "constant-alpha:alpha=1/2", 1, {"A": 5.5}),
    ("initial-targets", "B,2\nA,1,B,2", TD, 1, {"A": 0.5}),
    ("backwards", REPEAT, TD, 1, {"A": 2.5, "B": 2}),
    ("backwards", REPEAT, "constant-alpha:alpha=1/2", 1, {"A": 4.5}),
    ("terminal-not-zero", "A,1", "td0:alpha=1,initial=5", 1, {"A": 6}),
    ("ending-as-loop", "A,1\nA,1", "td0:alpha=1", 1, {"A": 2}),
    ("cut-off-as-ending", "A,1,B,cut off", "td0:alpha=1,initial=10", 0.9, {"A": 1}),
    ("cut-off-as-ending", "A,1,B,cut off\nA,3", "first-visit", 1, {"A": 2}),
    ("cut-off-dropped", "A,1,B,cut off\nA,3", "first-visit", 1, {"A": 3}),
    ("alpha-swapped", "A,8", "td0:alpha=1/4", 1, {"A": 6}),
    ("alpha-ignored", "A,8", TD, 1, {"A": 8}),
    ("average-for-alpha", "A,8\nA,2", "constant-alpha", 1, {"A": 5}),
    ("old-value-kept", "A,8\nA,2", TD, 1, {"A": 5}),
    ("error-reversed", "A,8", TD, 1, {"A": -4}),
    ("initial-ignored", "A,8", "td0:alpha=1/2,initial=2", 1, {"A": 4}),
    ("last-episode-only", TWO, "first-visit", 1, {"A": None, "B": 3}),
    ("episodes-joined", "A,1\nB,2", "first-visit", 1, {"A": 3}),
    ("mc-for-td", "A,1,B,2", TD, 1, {"A": 1.5}),
    ("td-for-mc", "A,1,B,2", "constant-alpha:alpha=1/2", 1, {"A": 0.5}),
    ("batch-mc-for-td", AB, "batch-td", 1, {"A": 0, "B": 0.75}),
    ("batch-td-for-mc", AB, "batch-mc", 1, {"A": 0.75, "B": 0.75}),
    ("one-pass", "A,0,B,1", "batch-td:alpha=1", 1, {"A": 0, "B": 1}),
    ("one-step-short", "A,1,B,2,C,4", "n-step:n=2,alpha=1", 1, {"A": 1}),
    ("one-step-long", "A,1,B,2,C,4", "n-step:n=2,alpha=1", 1, {"A": 7}),
    ("other-trace", "A,0,A,1", "td-lambda:lambda=1,alpha=1/2", 1, {"A": 0.5}),
    ("trace-without-gamma", "A,0,B,1", "td-lambda:lambda=1/2,alpha=1", 0.5, {"A": 0.5}),
    ("weighted-for-ordinary", OFF, "ordinary-is", 1, {"A": 3, "B": 2}),
    ("ordinary-for-weighted", OFF, "weighted-is", 1, {"A": 1.5, "B": 1}),
    ("zero-weight-dropped", OFF, "ordinary-is", 1, {"A": 3, "B": 1}),
    ("ordinary-for-per-decision", OFF_TWICE, "per-decision-is", 1, {"A": 24}),
    ("ratio-upside-down", OFF_TWICE, "ordinary-is", 1, {"A": F(3, 8), "B": 0.5}),
    ("ratio-misses-first", OFF_TWICE, "ordinary-is", 1, {"A": 12, "B": 2}),
    ("ratio-whole-episode", OFF_TWICE, "ordinary-is", 1, {"A": 24, "B": 16}),
    ("ratio-one-step", OFF_TWICE, "ordinary-is", 1, {"A": 6, "B": 8}),
    ("ratios-added", OFF_TWICE, "ordinary-is", 1, {"A": 18}),
    ("ratio-ignored", OFF_TWICE, "off-policy-td0:alpha=1/2", 1, {"A": 0.5, "B": 1}),
    ("ratio-on-target", OFF_TWICE, "off-policy-td0:alpha=1/2,initial=1", 1, {"B": 4.5}),
]

CHAIN = {
    "gamma": 0.5,
    "start": "B",
    "terminal": ["End"],
    "transitions": [
        {"from": "A", "to": "End", "p": 1, "reward": 2},
        {"from": "B", "to": "A", "p": 0.75, "reward": 4},
        {"from": "B", "to": "End", "p": 0.25, "reward": 0},
    ],
}
# From 4 everywhere, one right sweep gives V(A) = 2 and V(B) = 3/4 × (4 + 4/2) = 9/2.
SWEEPS = {
    "in-place-for-two-array": (2, 3.75),
    "discount-ignored": (2, 6),
    "discount-early": (1, 3),
    "reward-only": (2, 3),
    "terminal-not-zero": (4, 5),
    "initial-ignored": (2, 3),
    "chances-ignored": (2, 3),
    "outcomes-added": (2, 6),
    "one-sweep-short": (4, 4),
    "one-sweep-long": (2, 3.75),
}


@pytest.mark.parametrize(("key", "text", "method", "gamma", "expected"), CASES)
def test_a_mistake_gives_its_wrong_values(key, text, method, gamma, expected):
    episodes = parse_episodes(text)
    values = mistaken_outcomes(episodes, method, gamma)[key].values
    assert {state: values[state] for state in expected} == pytest.approx(expected)
    assert values != right_outcome(episodes, method, gamma).values


def test_a_mistake_gives_its_counts_and_sums_too():
    wrong = mistaken_outcomes(parse_episodes(REPEAT), "first-visit", 1)["every-for-first"]
    assert (wrong.counts, wrong.totals) == ({"A": 2, "B": 1}, {"A": 11, "B": 6})


def test_mistakes_in_a_sweep():
    problem = load_problem(CHAIN)
    found = mistaken_sweeps(problem, "dp:sweeps=1,initial=4")
    assert {key: (each.values["A"], each.values["B"]) for key, each in found.items()} == SWEEPS
    in_place = mistaken_sweeps(problem, "dp:sweeps=1,initial=4,sweep=in-place")
    assert in_place["two-array-for-in-place"].values["B"] == 4.5


def test_mistakes_in_statistics():
    assert right_statistics([1, 5], 1) == {"bias": 2, "variance": 4, "mse": 8}
    assert {key: tuple(each.values()) for key, each in mistaken_statistics([1, 5], 1).items()} == {
        "bias-not-squared": (2, 4, 6),
        "variance-squared": (2, 4, 20),
        "bias-reversed": (-2, 4, 8),
        "sample-variance": (2, 8, 12),
        "deviation-for-variance": (2, 2, 6),
        "variance-about-truth": (2, 8, 12),
    }


def test_every_mistake_is_worked_out_wherever_the_catalogue_says_it_applies():
    by_topic = [
        mistaken_returns([1], 1),
        mistaken_weights([1], [1]),
        mistaken_statistics([1], 1),
    ]
    for topic, found in zip(TOPICS, by_topic, strict=True):
        assert set(found) == {mistake.key for mistake in mistakes_for(topic)}
    tested = {case[0] for case in CASES} | {*SWEEPS, "two-array-for-in-place", *by_topic[2]}
    assert tested == set(MISTAKES)
    conditional = {"every-for-first", "first-for-every", "last-visit", "mean-of-means"}
    conditional |= {"cut-off-as-ending", "cut-off-dropped"}
    for name in set(CATALOGUE) - {"dp"}:
        missing = {m.key for m in mistakes_for(name)} - set(mistaken_outcomes(parse_episodes(OFF), name, 0.5))
        assert missing <= conditional, name


@pytest.mark.parametrize("method", ["batch-td:replay=summed,passes=2", "batch-mc:replay=resampled,passes=2"])
def test_replay_has_the_mistakes_that_need_no_slip(method):
    assert "discount-ignored" in mistaken_outcomes(parse_episodes(TWO), method, 0.5)


STEPS = st.tuples(st.sampled_from("ABC"), st.integers(-3, 3))


@given(
    st.lists(st.lists(STEPS, min_size=1, max_size=5), min_size=1, max_size=3), st.sampled_from([0, 0.5, 1])
)
def test_a_slip_with_nothing_wrong_in_it_gives_the_right_answer(pairs, gamma):
    episodes = from_pairs(pairs)
    right_target = slips.one_step(lambda r, s, s_next, gamma, V, old: r + gamma * V[s_next])
    for method in ("first-visit", "every-visit", "incremental", "constant-alpha:visit=first", TD):
        slip = right_target if method == TD else slips.MonteCarlo()
        outcome = replace(_task(episodes, method, gamma, None), slip=slip).outcome()
        assert outcome.values == estimate(episodes, method, gamma, fractions=True).values
