"""Each estimator written again as directly as its definition allows, in fractions, sharing no engine code.

An episode is (steps, last): steps are (state, reward, ratio), and last is None or where it was cut off.
"""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from mcpe_engine.episodes.model import from_pairs

STATES = "ABCD"
steps = st.tuples(
    st.sampled_from(STATES),
    st.integers(-4, 4).map(Fraction),
    st.sampled_from([Fraction(0), Fraction(1, 2), Fraction(1), Fraction(3, 2), Fraction(2)]),
)
finished = st.lists(st.tuples(st.lists(steps, min_size=1, max_size=7), st.none()), min_size=1, max_size=4)
gammas = st.sampled_from([Fraction(0), Fraction(1, 2), Fraction(9, 10), Fraction(1)])


@st.composite
def perhaps_cut_off(draw):
    return [(path, draw(st.sampled_from([None, path[0][0]]))) for path, _ in draw(finished)]


def as_engine_episodes(episodes):
    made = from_pairs([[(s, r) for s, r, _ in path] for path, _ in episodes])
    next_states = made.next_states.copy()
    for end, (_, last) in zip(made.offsets[1:], episodes, strict=True):
        if last:
            next_states[end - 1] = made.names.index(last)
    return replace(
        made,
        next_states=next_states,
        cut_off=np.array([last is not None for _, last in episodes]),
        target_probs=np.array([float(ratio / 2) for path, _ in episodes for *_, ratio in path]),
        behaviour_probs=np.full(made.steps, 0.5),
    )


def product(steps):
    return np.prod([ratio for *_, ratio in steps])


def visits(episodes, first):
    """Each counted visit, as its state and the rest of its episode."""
    for path, _ in episodes:
        for t, (s, *_) in enumerate(path):
            if not first or s not in [state for state, *_ in path[:t]]:
                yield s, path[t:]


def discounted(steps, gamma):
    return sum(gamma**k * r for k, (_, r, _) in enumerate(steps))


def average(episodes, gamma, first, weighting=None, initial=0):
    totals, weights = defaultdict(Fraction), defaultdict(Fraction)
    for s, rest in visits(episodes, first):
        if weighting == "per-decision":
            totals[s] += sum(gamma**k * product(rest[: k + 1]) * r for k, (_, r, _) in enumerate(rest))
        else:
            totals[s] += discounted(rest, gamma) * (product(rest) if weighting else 1)
        weights[s] += product(rest) if weighting == "weighted" else 1
    return {s: totals[s] / weights[s] if weights[s] else initial for s in totals}


def constant_alpha(episodes, gamma, first, alpha, initial):
    """From the closed form: the k-th of n returns weighs α(1 − α)^(n − k)."""
    returns = defaultdict(list)
    for s, rest in visits(episodes, first):
        returns[s].append(discounted(rest, gamma))
    return {
        s: (1 - alpha) ** len(seen) * initial
        + sum(alpha * (1 - alpha) ** k * g for k, g in enumerate(seen[::-1]))
        for s, seen in returns.items()
    }


def n_step(episodes, gamma, n, step_size, initial, off_policy=False):
    V, N = defaultdict(lambda: initial, {None: 0}), defaultdict(int)
    for path, last in episodes:
        states = [s for s, *_ in path] + [last]
        for now in range(n, len(path) + n):
            t, end = now - n, min(now, len(path))
            target = discounted(path[t:end], gamma) + gamma ** (end - t) * V[states[end]]
            N[states[t]] += 1
            V[states[t]] += (
                step_size(N[states[t]]) * (path[t][2] if off_policy else 1) * (target - V[states[t]])
            )
    return {s: V[s] for s in N}


def td_lambda(episodes, gamma, lam, alpha, initial, replacing):
    """With each trace worked out afresh from the history of visits."""
    V = {s: initial for path, _ in episodes for s, *_ in path}
    for path, last in episodes:
        states = [s for s, *_ in path] + [last]
        for t, (s, r, _) in enumerate(path):
            delta = r + gamma * V.get(states[t + 1], 0) - V[s]
            for x in V:
                ages = [t - k for k in range(t + 1) if states[k] == x]
                V[x] += (
                    alpha * delta * sum((gamma * lam) ** age for age in (ages[-1:] if replacing else ages))
                )
    return V
