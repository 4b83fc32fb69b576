import runpy
from collections import defaultdict
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from mcpe_engine import InputError, check_estimator
from mcpe_engine.estimators.catalogue import CATALOGUE

STARTER = Path(__file__).parents[1] / "examples" / "coding" / "first_visit.py"


def return_from(episode, t, gamma):
    return sum(gamma**k * reward for k, (_, reward) in enumerate(episode[t:]))


def average(episodes, gamma, counts=lambda states, t: states[t] not in states[:t]):
    seen = defaultdict(list)
    for episode in episodes:
        states = [state for state, _ in episode]
        for t, state in enumerate(states):
            if counts(states, t):
                seen[state].append(return_from(episode, t, gamma))
    return {state: np.mean(returns) for state, returns in seen.items()}


every_visit = partial(average, counts=lambda states, t: True)


def n_step(episodes, gamma, n=1, alpha=0.1, initial=0.0, terminal=0.0):
    values = defaultdict(lambda: initial)
    for episode in episodes:
        for t, (state, _) in enumerate(episode):
            rest = values[episode[t + n][0]] if t + n < len(episode) else terminal
            target = return_from(episode[: t + n], t, gamma) + gamma ** min(n, len(episode) - t) * rest
            values[state] += alpha * (target - values[state])
    return values


def td_lambda(episodes, gamma, lam=0.8, alpha=0.1):
    values = defaultdict(float)
    for episode in episodes:
        traces = {}
        for (state, reward), (after, _) in zip(episode, [*episode[1:], (None, 0)], strict=True):
            error = reward + gamma * values[after] - values[state]
            traces = {s: gamma * lam * z for s, z in traces.items()}
            traces[state] = traces.get(state, 0) + 1
            for s, z in traces.items():
                values[s] += alpha * error * z
    return values


def batch_td(episodes, gamma):
    values = defaultdict(float)
    while True:
        change = defaultdict(float)
        for episode in episodes:
            for (state, reward), (after, _) in zip(episode, [*episode[1:], ("end", 0)], strict=True):
                change[state] += 0.05 * (reward + gamma * values[after] - values[state])
        for state, amount in change.items():
            values[state] += amount
        if max(map(abs, change.values())) < 1e-6:
            return values


RIGHT = {
    "first-visit": average,
    "every-visit": every_visit,
    "incremental": every_visit,
    "incremental:visit=first": average,
    "constant-alpha:alpha=0.25": partial(n_step, n=1000, alpha=0.25),
    "td0": n_step,
    "td0:alpha=1/2,initial=3": partial(n_step, alpha=0.5, initial=3),
    "n-step:n=3": partial(n_step, n=3),
    "td-lambda": td_lambda,
    "batch-mc": every_visit,
    "batch-td": batch_td,
    "certainty-equivalence": batch_td,
}
REFUSED = [
    "dp",
    "ordinary-is",
    "weighted-is",
    "per-decision-is",
    "off-policy-td0",
    "batch-td:replay=resampled",
]


def test_every_method_is_either_checked_or_refused():
    assert {method.partition(":")[0] for method in [*RIGHT, *REFUSED]} == set(CATALOGUE)


@pytest.mark.parametrize("method", RIGHT)
def test_a_right_function_passes_and_one_that_ignores_gamma_does_not(method):
    result = check_estimator(RIGHT[method], method)
    assert result.passed, result
    assert str(result).startswith("Passed")
    for fixed in (1, 0.9):
        result = check_estimator(lambda episodes, gamma, fixed=fixed: RIGHT[method](episodes, fixed), method)
        assert not result
        assert result.mistakes[0].key == "discount-ignored"
        assert sum(map(len, result.episodes)) <= 3


@pytest.mark.parametrize("method", REFUSED)
def test_a_method_that_does_not_fit_the_signature_says_why(method):
    with pytest.raises(InputError, match="cannot be checked as function"):
        check_estimator(average, method)


@pytest.mark.parametrize(
    ("function", "method", "mistake", "steps"),
    [
        (every_visit, "first-visit", "every-for-first", 2),
        (average, "every-visit", "first-for-every", 2),
        (partial(average, counts=lambda s, t: s[t] not in s[t + 1 :]), "first-visit", "last-visit", 2),
        (partial(average, counts=lambda s, t: t == 0), "first-visit", "start-only", 2),
        (lambda episodes, gamma: average(episodes[-1:], gamma), "first-visit", "last-episode-only", 2),
        (partial(n_step, n=1000), "td0", "mc-for-td", 2),
        (partial(n_step, alpha=0.9), "td0", "alpha-swapped", 1),
        (partial(n_step, initial=5, terminal=5), "td0:initial=5", "terminal-not-zero", 1),
        (partial(n_step, n=2), "n-step:n=3", "one-step-short", 3),
        (every_visit, "batch-td", "batch-mc-for-td", 2),
    ],
)
def test_the_mistake_is_named_with_the_smallest_episodes(function, method, mistake, steps):
    result = check_estimator(function, method)
    assert not result.passed
    assert [each.key for each in result.mistakes] == [mistake]
    assert sum(map(len, result.episodes)) == steps
    assert str(result.episodes) in repr(result) == str(result)


def test_a_fault_that_needs_a_long_episode_is_shrunk_to_just_that_length():
    result = check_estimator(
        lambda episodes, gamma: average([e[:20] for e in episodes], gamma), "first-visit"
    )
    assert list(map(len, result.episodes)) == [21]
    assert result.mistakes == ()


def test_another_step_size_is_recognised():
    assert "'td0:alpha=0.5'" in check_estimator(partial(n_step, alpha=0.5), "td0").advice


def test_rounding_is_recognised():
    def rounded(episodes, gamma):
        return {state: round(value, 2) for state, value in average(episodes, gamma).items()}

    assert "Round nothing" in check_estimator(rounded, "first-visit").advice


@pytest.mark.parametrize("filler", [0, None, float("nan")])
def test_states_with_no_data_may_be_filled_in(filler):
    def padded(episodes, gamma):
        return dict.fromkeys(["A", "B", "Z", "terminal"], filler) | average(episodes, gamma)

    assert check_estimator(padded, "first-visit").passed


def test_a_value_for_the_terminal_state_fails():
    result = check_estimator(lambda episodes, gamma: average(episodes, gamma) | {"end": 1}, "first-visit")
    assert "No episode leaves 'end'" in result.advice


def test_an_exception_is_reported_with_its_line():
    def fragile(episodes, gamma):
        assert all(len(episode) < 3 for episode in episodes), "too long"
        return average(episodes, gamma)

    result = check_estimator(fragile, "first-visit")
    assert "AssertionError" in result.advice
    assert "in fragile: assert all(" in result.advice
    assert list(map(len, result.episodes)) == [3]


@pytest.mark.parametrize(
    ("result", "message"),
    [(None, "return missing"), (({}, {}), "a tuple"), ({"A": [1.0]}, "one number"), ({}, "gave nothing")],
)
def test_a_result_of_the_wrong_shape(result, message):
    assert message in check_estimator(lambda episodes, gamma: result, "td0").advice


def test_changing_the_input_is_pointed_out_and_spoils_no_other_check(capsys):
    def greedy(episodes, gamma):
        values = average(episodes, gamma)
        print(episodes.pop().clear())
        return values

    for _ in range(2):
        result = check_estimator(greedy, "first-visit")
        assert result.passed
        assert "changes the episodes" in result.advice
    assert capsys.readouterr().out == ""


def test_state_kept_between_calls_is_named():
    history, values = [], {}

    def hoarder(episodes, gamma):
        history.extend(episodes)
        values.update(average(history, gamma))
        return values

    for _ in range(2):
        result = check_estimator(hoarder, "first-visit")
        assert not result.passed
        assert "remembers" in result.advice


@pytest.mark.parametrize(
    ("function", "message"), [({}, "without calling"), (lambda episodes: {}, "must take")]
)
def test_something_that_is_not_such_a_function(function, message):
    with pytest.raises(InputError, match=message):
        check_estimator(function, "first-visit")


def test_two_mistakes_at_once_are_both_named():
    def mine(episodes, gamma):
        return {state: gamma * value for state, value in every_visit(episodes, gamma).items()}

    result = check_estimator(mine, "first-visit")
    assert [mistake.key for mistake in result.mistakes] == ["every-for-first", "discount-early"]


def skips_the_last_step(episodes, gamma):
    values = defaultdict(float)
    for episode in episodes:
        for (state, reward), (after, _) in pairwise(episode):
            values[state] += 0.1 * (reward + gamma * values[after] - values[state])
    return values


def misplaces_a_bracket(episodes, gamma):
    values = defaultdict(float)
    for episode in episodes:
        for (state, reward), (after, _) in pairwise([*episode, (None, 0)]):
            values[state] += 0.1 * (reward + gamma * (values[after] - values[state]))
    return values


@pytest.mark.parametrize("function", [skips_the_last_step, misplaces_a_bracket])
def test_a_cause_that_fits_only_the_smallest_input_is_not_offered(function):
    result = check_estimator(function, "td0:alpha=0.1")
    assert (result.passed, result.mistakes) == (False, ())
    assert "No known mistake" in result.advice


def test_the_starter_code_leads_step_by_step_to_a_pass(tmp_path, capsys):
    code = STARTER.read_text()
    edits = [
        ("", "", "Skip its later visits.\nOnly the next reward was counted"),
        (
            "[reward for _, reward in episode]",
            "[sum(gamma**k * r for k, (_, r) in enumerate(episode[t:])) for t in range(len(episode))]",
            "Every-visit in place of first-visit",
        ),
        ("# Step 2", "if state in dict(episode[:t]): continue  #", "Passed"),
    ]
    for old, new, advice in edits:
        code = code.replace(old, new)
        (tmp_path / "mine.py").write_text(code)
        names = runpy.run_path(str(tmp_path / "mine.py"), run_name="__main__")
        assert advice in capsys.readouterr().out
    names["test_first_visit"]()
