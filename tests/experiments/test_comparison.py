import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from mcpe_engine import InputError, compare, estimate, load_problem, sample_episodes
from mcpe_engine.cli import cli
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.exact import reachable, value_array
from mcpe_engine.experiments.moments import Moments

GRID = load_problem(
    {
        "gamma": 0.9,
        "grid": "S.....\n.#..#.\n......\n..#.##\n...G#.",
        "cells": {"G": {"reward": 1, "terminal": True}},
        "step_reward": -0.1,
        "slip": 0.2,
        "policy": "epsilon-greedy:0.3",
        "behaviour": "epsilon-greedy:0.6",
    }
)
SAMPLING = [name for name in CATALOGUE if name != "dp"]


def within(measured, expected, standard_error):
    return np.all(np.abs(measured - expected) <= 4 * standard_error + 1e-12)


@pytest.mark.parametrize("method", [*SAMPLING, "batch-td:replay=resampled,passes=2"])
@pytest.mark.parametrize("problem", [GRID, load_problem("aima-4x3")], ids=["large", "small"])
def test_statistics_are_those_of_the_runs_taken_one_by_one(problem, method):
    method = parse_method(method).with_values(initial=0.5)
    result = compare(problem, [method], runs=7, episodes=4, seed=3)
    runs = [sample_episodes(problem, 4, seed=3, run=k, behaviour=method.rule.off_policy) for k in range(7)]
    values = np.array([list(estimate(run, method).values.values()) for run in runs], dtype=float)
    errors = np.ma.masked_invalid(values - value_array(problem))
    scored = (np.nan_to_num(values, nan=0.5) - value_array(problem))[
        :, reachable(problem) & ~problem.terminal
    ]
    rms = np.sqrt((scored**2).mean(axis=1))
    each = result.methods[method.text]
    assert result.steps == sum(run.steps for run in runs)
    np.testing.assert_allclose(each.final_rms, rms)
    np.testing.assert_allclose([each.rms[-1], each.rms_se[-1]], [rms.mean(), rms.std(ddof=1) / np.sqrt(7)])
    for measured, expected in (
        (each.bias, errors.mean(0)),
        (each.variance, errors.var(0)),
        (each.mse, (errors**2).mean(0)),
    ):
        np.testing.assert_allclose(measured[-1], expected.filled(np.nan), atol=1e-12)
    np.testing.assert_allclose(each.share[-1], errors.count(0) / 7)


@pytest.mark.parametrize("method", ["td0", "certainty-equivalence"])
def test_a_checkpoint_is_the_end_of_a_shorter_experiment(method):
    long = compare(GRID, [method], runs=300, episodes=150, snapshots=[0, 77]).methods[method]
    short = compare(GRID, [method], runs=300, episodes=77).methods[method]
    np.testing.assert_allclose(long.rms[:78], short.rms)
    np.testing.assert_allclose(long.mse[1], short.mse[-1])
    np.testing.assert_allclose(long.steps[:78], short.steps)


def test_the_thread_count_changes_nothing():
    methods = ["td0", "first-visit", "weighted-is", "batch-td"]
    results = [compare(GRID, methods, runs=333, episodes=20, threads=n).as_dict() for n in (1, 2, 5)]
    assert results[0] == results[1] == results[2]


def test_rms_leaves_terminals_out():
    each = compare("random-walk", ["first-visit:initial=0.5"], runs=1, episodes=1).methods
    assert each["first-visit:initial=0.5"].rms[0] == pytest.approx(0.2357022604)


@pytest.mark.parametrize(
    ("n", "first_variance", "every_bias", "every_mse"),
    [
        (1, 90, -4.5, 42.75),
        (2, 45, -3, 31.7860894712),
        (5, 18, -1.5, 19.6502520834),
        (20, 4.5, -3 / 7, 7.1757000769),
    ],
)
def test_the_loop_of_singh_and_sutton(n, first_variance, every_bias, every_mse):
    first, every = compare("loop", ["first-visit", "every-visit"], runs=100_000, episodes=n).methods.values()
    assert within(first.bias[-1, 0], 0, first.bias_se[-1, 0])
    assert within(first.variance[-1, 0], first_variance, first.variance_se[-1, 0])
    assert within(every.bias[-1, 0], every_bias, every.bias_se[-1, 0])
    assert within(every.mse[-1, 0], every_mse, every.mse_se[-1, 0])
    assert first.bias_se[-1, 0] == pytest.approx(np.sqrt(first_variance / 100_000), rel=0.03)


def test_constant_alpha_has_its_exact_bias_and_variance():
    [each] = compare(
        "loop", "constant-alpha:alpha=0.2,visit=first", runs=50_000, episodes=40, snapshots=41
    ).methods.values()
    n = each.snapshots
    assert within(each.bias[:, 0], 0.8**n * -10, each.bias_se[:, 0])
    assert within(each.variance[:, 0], 0.2 * 90 / 1.8 * (1 - 0.8 ** (2 * n)), each.variance_se[:, 0])


def test_dropping_cut_off_episodes_is_biased_and_mc_refuses_them_unasked():
    result = compare("loop", ["first-visit", "first-visit:cutoff=drop"], runs=20_000, episodes=5, horizon=10)
    assert list(result.refused) == ["first-visit"]
    kept = result.methods["first-visit:cutoff=drop"]
    lengths = np.arange(1, 11)
    assert within(kept.mean[-1, 0], np.average(lengths, weights=0.9**lengths), kept.bias_se[-1, 0])


@pytest.mark.parametrize("method", ["ordinary-is", "per-decision-is"])
def test_importance_sampling_is_unbiased_on_blackjack(method):
    problem = load_problem("blackjack")
    each, start = compare(problem, [method], runs=2000, episodes=200).methods[method], problem.start.argmax()
    assert within(each.mean[-1, start], -0.2772041918, each.bias_se[-1, start])


def test_example_5_5_weighted_is_keeps_its_initial_value_without_weight():
    [each] = compare(
        "infinite-variance", "weighted-is", runs=20_000, episodes=10, snapshots=[1]
    ).methods.values()
    assert within(each.mean[:, 0], [0.0909090909, 0.6144567106], each.bias_se[:, 0])
    assert each.share[:, 0].tolist() == [1, 1]


def test_on_a_continuing_task_dp_and_td_run_and_mc_says_why_not():
    result = compare(
        "gridworld-5x5", ["td0:alpha=0.02", "dp", "every-visit"], runs=5, episodes=500, horizon=50
    )
    assert result.steps == 5 * 500 * 50
    assert result.methods["td0:alpha=0.02"].rms[-1] < result.methods["td0:alpha=0.02"].rms[0] / 5
    assert result.methods["dp"].rms[-1] < 1e-9
    assert "complete returns" in result.as_dict()["methods"]["every-visit"]["refused"]
    with pytest.raises(InputError, match="complete returns"):
        compare("gridworld-5x5", ["first-visit"])


def test_errors_follow_the_exact_value_when_rewards_change():
    result = compare("changing", ["incremental"], runs=2000, episodes=200, snapshots=[100, 101])
    each, c = result.methods["incremental"], result.problem.states.index("C")
    assert each.exact[:, c] == pytest.approx([0.5, -0.5, -0.5])
    assert within(each.mean[-1, c], 0, each.bias_se[-1, c])


def test_aliased_states_share_one_estimate():
    result = compare("aliased", ["first-visit", "batch-td"], runs=2000, episodes=200).as_dict()["methods"]
    assert result["first-visit"]["bias"]["A"] == 0
    assert result["batch-td"]["bias"]["X"] == result["batch-td"]["bias"]["Y"]
    assert within(result["batch-td"]["bias"]["A"], -0.5, result["batch-td"]["bias_se"]["A"])


def test_divergence_is_reported_and_stays_valid_json():
    result = compare("random-walk-19", ["td-lambda:lambda=1,alpha=1"], runs=4, episodes=300)
    assert "Diverged" in result.notes[-1]
    assert (
        json.loads(json.dumps(result.as_dict(), allow_nan=False))["methods"]["td-lambda:lambda=1,alpha=1"][
            "rms"
        ][-1]
        is None
    )


@pytest.mark.parametrize("method", ["first-visit", "certainty-equivalence"])
def test_memory_does_not_grow_with_the_steps(method):
    def peak(episodes):
        tracemalloc.start()
        compare("random-walk-19", [method], runs=1, episodes=episodes, threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(20_000)
    assert peak(200_000) < 1.5 * peak(20_000)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"runs": 10**6, "episodes": 10**6}, "limit on work"),
        ({"runs": 0}, "number of runs"),
        ({"episodes": 0}, "number of episodes"),
        ({"seed": -1}, "seed"),
        ({"horizon": 0}, "horizon"),
        ({"keep": ["Z"]}, "no state called 'Z'"),
    ],
)
def test_refusals_name_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        compare("random-walk", ["td0"], **options)


def test_raising_from_progress_stops_the_work():
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        compare("random-walk", ["td0"], runs=1, episodes=10**9, progress=progress)
    assert 0 < shares[-1] < 0.5


@given(st.lists(st.floats(-5, 5), min_size=4, max_size=30), st.integers(1, 3), st.sampled_from([0, 1e6]))
def test_moments_merge_to_those_of_the_whole(numbers, cut, offset):
    samples = np.array(numbers)[:, None] + offset
    merged = Moments.of(samples[:cut], 4) + Moments.of(samples[cut:], 4)
    variance, error = merged.mean_square(merged.mean)
    squares = (samples - samples.mean()) ** 2
    assert variance[0] == pytest.approx(squares.mean(), abs=1e-7)
    assert error[0] == pytest.approx(squares.std(ddof=1) / np.sqrt(len(samples)), abs=1e-5)


def test_the_command_line():
    arguments = ["compare", "random-walk", "--method", "td0:alpha=1/n", "--runs", "3", "--episodes"]
    printed = json.loads(CliRunner().invoke(cli, [*arguments, "5000", "--gamma", "0.5", "--json"]).stdout)
    expected = compare(load_problem("random-walk", gamma=0.5), ["td0:alpha=1/n"], runs=3, episodes=5000)
    assert printed == expected.as_dict()
    assert len(printed["methods"]["td0:alpha=1/n"]["rms"]) <= 1001
    assert list(printed["methods"]["td0:alpha=1/n"]["mse"]) == list("ABCDE")
    assert "bias(C)" in CliRunner().invoke(cli, [*arguments, "5"]).stdout
    assert "td-lambda" in CliRunner().invoke(cli, ["methods"]).stdout
