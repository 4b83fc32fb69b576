"""Series, histograms, sweeps and maps: the numbers that Compare draws."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import estimate
from mcpe_engine.experiments.comparison import compare
from mcpe_engine.experiments.curves import curve_series, round_at, statistics_table
from mcpe_engine.experiments.maps import maps_of
from mcpe_engine.experiments.request import Experiment
from mcpe_engine.experiments.series import bin_edges, histogram, with_interval
from mcpe_engine.experiments.sweeps import plan_sweep, shared_alpha, with_alpha
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.scenes.scene import Scene


def test_intervals_are_students():
    # From a table of t: 12.706 with one degree of freedom, and 2.262 with nine.
    series = with_interval("", [0, 1, 2], [5, 5, 5], [1, 1, 1], [1, 2, 10])
    assert series.high == pytest.approx([np.nan, 17.706, 7.262], abs=1e-3, nan_ok=True)


@given(st.lists(st.floats(-1e9, 1e9) | st.sampled_from([np.nan, np.inf]), min_size=1, max_size=60))
@example([5e-324])
def test_every_run_with_an_estimate_is_in_a_bin_or_said_to_be_outside(values):
    sample = np.array(values)
    edges = bin_edges(sample, including=0.0)
    counted = histogram("", sample, edges)
    assert len(edges) < 200 and (np.diff(edges) > 0).all()
    assert counted.shares.sum() + counted.outside == pytest.approx(float(not np.isnan(sample).all()))
    assert counted.outside == pytest.approx(np.isinf(sample).sum() / max((~np.isnan(sample)).sum(), 1))


def test_estimates_on_a_lattice_make_no_comb():
    sample = np.repeat(np.arange(71) / 70, 10)
    assert len(set(histogram("", sample, bin_edges(sample)).shares[1:-1])) == 1


def test_a_run_on_a_chart_is_the_run_that_the_stepper_samples():
    problem = build_problem("random-walk")
    comparison = compare(problem, "td0", runs=12, episodes=30, seed=4, snapshots=31, keep=["D"])
    line = next(each for each in curve_series(comparison, "estimate", "D", True, True) if each.run == 7)
    assert round_at(comparison.methods["td0"], line.x[20], by_steps=True) == 20
    assert line.y[20] == pytest.approx(
        estimate(sample_episodes(problem, 20, seed=4, run=7), "td0").values["D"]
    )


def test_the_table_has_every_state_and_checkpoint_with_the_variance_of_the_return():
    header, *rows = statistics_table(
        compare("changing", ["td0", "dp"], runs=9, episodes=101, snapshots=[100])
    )
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(row["After"], row["State"]) for row in rows] == [
        (n, state) for n in (100, 101) for state in "ABCDE"
    ]
    for row in rows:
        right = ("ABCDE".index(row["State"]) + 1) / 6
        assert row["Exact value"] == pytest.approx(right if row["After"] == 100 else -right)
        assert row["Variance of the return"] == pytest.approx(right * (1 - right))
        assert row["Bias"] ** 2 + row["Variance"] == pytest.approx(row["MSE"])


def test_a_sweep_has_a_line_for_each_lambda_and_zero_is_td0():
    sweep = plan_sweep("td-lambda:initial=0.5", "0.9; 0 0", "1/2, 0.1")
    lines = sweep.series(compare("random-walk", sweep.methods, runs=20, episodes=10), "final")
    assert [(line.label, line.x) for line in lines] == [("λ = 0", (0.1, 0.5)), ("λ = 0.9", (0.1, 0.5))]
    alone = compare("random-walk", "td0:alpha=0.5,initial=0.5", runs=20, episodes=10)
    [result] = alone.methods.values()
    assert (lines[0].y[1], lines[0].se[1]) == pytest.approx((result.rms[-1], result.rms_se[-1]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("first-visit",), "no step size"),
        (("n-step", "1.5"), "whole number"),
        (("td0", "", "0.1, fast"), "not a number"),
        (("td0", "", "2"), "between 0 and 1"),
        (("td0", "", "0.1 " * 26), "at most 25"),
    ],
)
def test_a_bad_sweep_says_why(arguments, message):
    with pytest.raises(InputError, match=message):
        plan_sweep(*arguments)


def test_one_slider_sets_every_constant_step_size():
    methods = ("first-visit", "td0", "n-step:n=2,alpha=1/10", "td0:alpha=1/n", "batch-td")
    assert shared_alpha(methods) == 0.1
    assert with_alpha(methods, 0.3) == ("first-visit", "td0:alpha=0.3", "n-step:n=2,alpha=0.3", *methods[3:])
    assert shared_alpha([*methods, "td0:alpha=0.5"]) is None


def test_maps_share_a_scale_and_tell_no_data_from_untouched():
    comparison = compare("gridworld-4x4", ["first-visit", "td0", "dp"], runs=1, episodes=5, snapshots=6)
    exact, mc, td, _ = start = maps_of(comparison, "value", 0, False)
    assert len({each.limits for each in [*start, *maps_of(comparison, "value", None, False)]}) == 1
    assert np.isnan(mc.values[1:15]).all() and td.untouched[1:15].all()
    errors = maps_of(comparison, "error", 0, False)[2]
    assert errors.values == pytest.approx(-exact.values)
    assert errors.limits == pytest.approx((-22, 22))
    _, _, visits = maps_of(comparison, "visits", None, False)
    assert visits.values.sum() == comparison.steps


@pytest.mark.parametrize("view", ["maps", "curves", "bias"])
def test_the_largest_settings_keep_a_result_small(view):
    methods = tuple(f"td0:alpha=0.{k}1" for k in range(10))
    settings = {"view": view, "methods": methods, "runs": 100_000, "measure": "mse", "averaged": True}
    experiment = experiment_for(Scene().changed(world="blackjack", compare=settings))
    assert experiment.snapshots * len(methods) * experiment.runs * 8 < 50e6


def test_the_guess_at_dps_work_is_near_the_sweeps_that_it_takes():
    # Not the 19-state walk: its rewards are antisymmetric, so its slowest error starts at zero.
    for world in "gridworld-4x4", "gridworld-5x5", "random-walk":
        guessed = Experiment(world, ("dp",))
        sweeps = guessed.run().methods["dp"].checkpoints[-1]
        assert 1 / 3 < guessed.work() / Experiment(world, (f"dp:sweeps={sweeps}",)).work() < 3


def test_the_default_runs_give_way_in_a_large_world_and_chosen_ones_do_not():
    rows = ["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"]
    world = {"grid": "\n".join(rows), "cells": {"G": {"terminal": True}}, "step_reward": -1}
    scene = Scene().changed(world=world, compare={"view": "sweep"})
    assert 1 < experiment_for(scene).runs < 200 and experiment_for(scene).work() <= 1e9
    assert experiment_for(scene.changed(compare={"runs": 199})).runs == 199
    assert experiment_for(scene.changed(world="random-walk")).runs == 200


def test_dp_s_rounding_is_not_mapped_as_an_error():
    comparison = experiment_for(Scene().changed(compare={"methods": ["dp"]})).run()
    _, converged = maps_of(comparison, "error", None, False)
    assert converged.rms == 0 and not converged.values.any()
