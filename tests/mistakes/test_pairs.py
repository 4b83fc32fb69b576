"""Two mistakes at once, against a plain implementation in which each mistake is a switch."""

from collections import defaultdict
from itertools import combinations

import pytest

from mcpe_engine.episodes.model import from_pairs
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.mistakes.outcomes import MAX_STEPS_FOR_PAIRS, mistaken_pairs

EPISODES = [
    [("A", 1), ("B", 2), ("A", 4), ("C", -3), ("A", 5)],
    [("B", 7), ("C", 1), ("B", -2)],
    [("C", 3), ("C", 6)],
]
GAMMA, ALPHA, START = 0.8, 0.25, 2


def first_visit(made):
    gamma, returns = 1 if "discount-ignored" in made else GAMMA, defaultdict(list)
    for episode in EPISODES:
        states, rewards = map(list, zip(*episode, strict=True))
        if "reward-on-entering" in made:
            rewards = [*rewards[1:], 0]
        for t, state in enumerate(states):
            if "every-for-first" in made or state not in (
                states[t + 1 :] if "last-visit" in made else states[:t]
            ):
                power = ("discount-early" in made) + t * ("discount-from-start" in made)
                returns[state].append(sum(gamma**k * r for k, r in enumerate(rewards[t:], power)))
    return {
        state: sum(each) / (1 if "sum-not-averaged" in made else len(each) + ("count-off-by-one" in made))
        for state, each in returns.items()
    }


def td0(made):
    gamma = 1 if "discount-ignored" in made else GAMMA
    alpha = (1 - ALPHA if "alpha-swapped" in made else ALPHA) * (-1 if "error-reversed" in made else 1)
    V = dict.fromkeys("ABC", START) | {None: START * ("terminal-not-zero" in made)}
    for episode in EPISODES:
        read = dict(V) if "stale-value" in made else V
        steps = list(zip(episode, [*(state for state, _ in episode[1:]), None], strict=True))
        for (state, reward), after in steps[:: -1 if "backwards" in made else 1]:
            target = reward * (gamma if "discount-early" in made else 1) + gamma * read[after]
            V[state] += alpha * (target - V[state])
    return {state: V[state] for state in "ABC"}


RIVALS = [
    ("every-for-first", "last-visit"),
    ("discount-early", "discount-from-start"),
    ("sum-not-averaged", "count-off-by-one"),
]
IN_MC = ["every-for-first", "last-visit", "discount-ignored", "discount-early", "discount-from-start"]
IN_MC += ["reward-on-entering", "sum-not-averaged", "count-off-by-one"]
IN_TD = ["discount-ignored", "discount-early", "stale-value", "backwards", "terminal-not-zero"]
IN_TD += ["alpha-swapped", "error-reversed"]


@pytest.mark.parametrize(
    ("method", "plain", "keys"),
    [("first-visit", first_visit, IN_MC), (f"td0:alpha={ALPHA},initial={START}", td0, IN_TD)],
)
def test_each_pair_gives_what_the_plain_implementation_does(method, plain, keys):
    found = mistaken_pairs(from_pairs(EPISODES), method, GAMMA)
    for pair in combinations(keys, 2):
        if pair in RIVALS:
            assert pair not in found
        else:
            assert {s: found[pair].values[s] for s in "ABC"} == pytest.approx(plain(pair)), pair


@pytest.mark.parametrize("name", sorted(set(CATALOGUE) - {"dp"}))
@pytest.mark.parametrize("ending", ["", ",A,cut off"])
def test_every_method_has_pairs(name, ending):
    text = f"A,l,π=1,b=1/2,1,B,l,π=1/4,b=1/2,2,A,r,π=0,b=1/2,5\nB,l,π=1/4,b=1/2,3{ending}"
    assert mistaken_pairs(parse_episodes(text), name, 0.5)


def test_long_input_is_not_searched():
    assert mistaken_pairs(from_pairs([[("A", 1)] * (MAX_STEPS_FOR_PAIRS + 1)]), "td0", 1) == {}
