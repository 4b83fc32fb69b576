"""What lessons 6 to 9 assert, at every position where they say so."""

import math

import numpy as np
import pytest
from pytest import approx

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import estimate
from mcpe_engine.experiments.comparison import compare
from mcpe_engine.lessons.demos import DEMONSTRATIONS, kit
from mcpe_engine.lessons.figures import Refusal
from mcpe_engine.problems.loading import build_problem
from tests.lessons.claims import WALK, Z, everywhere, facts, result, series


class TestTemporalDifference:
    @everywhere("during")
    def test_td_learns_at_each_step_and_mc_at_the_end(self, at):
        f, (td, mc) = facts("during", at), result("during", at).figures
        V = np.zeros(16)
        for s, s_next in zip(td.path, td.path[1:], strict=False):
            old, target = V[s], -1 + V[s_next]
            V[s] += 0.5 * (target - old)
        assert len(td.path) == at + 1
        assert td.values == approx(V)
        assert (f["V_old"], f["target"], f["delta"], f["V"]) == approx((old, target, target - old, V[s]))
        assert f["td_changed"] == f["visited"] == np.count_nonzero(V)
        assert f["mc_changed"] == np.count_nonzero(mc.values) == (f["visited"] if at == f["length"] else 0)

    def test_td_trades_variance_for_a_bias_that_fades(self):
        every = [facts("td-bias", n) for n in DEMONSTRATIONS["td-bias"].positions]
        for f in every:
            assert abs(f["mc_mean"] - 0.5) < Z * math.sqrt(f["mc_variance"] / f["runs"])
        start, last = facts("td-bias"), every[-1]
        slack = 1 + 2 * Z * math.sqrt(2 / start["runs"])
        assert start["td_mean"] + Z * math.sqrt(start["td_variance"] / start["runs"]) < 0.5
        assert slack * start["td_variance"] < start["mc_variance"]
        assert (np.diff([f["td_mean"] for f in every[:-1]]) > 0).all()
        assert abs(last["td_mean"] - 0.5) < Z * math.sqrt(last["td_variance"] / last["runs"])
        assert last["td_variance"] > slack * last["mc_variance"]
        assert start["loan_mc"] == 0 < start["loan_td"]

    @everywhere("reach")
    def test_how_far_back_a_reward_reaches(self, at):
        td, n_step, traced, mc = (row[1:] for row in result("reach", at).figures[0].rows)
        assert td == (1, 0, 0)
        assert facts("reach", at)["reached"] == {1: "s1", 2: "s1, s2", 3: "s1, s2", 4: "s1, s2, s3"}[at]
        assert traced == approx((1, 0.45 + 0.45**2, 0.45**3))
        assert (n_step == approx(mc)) == (at == 4)

    def test_a_middling_n_is_best_and_a_longer_one_wants_a_smaller_alpha(self):
        f, lines = facts("between"), result("between").figures[0].series[:3]
        # Sutton & Barto's Figure 7.2, recomputed; one run has a standard deviation of 0.02 to 0.06.
        error = Z * 0.06 / math.sqrt(f["runs"])
        assert (f["short_error"], f["middle_error"]) == approx((0.3445, 0.2610), abs=error)
        assert f["middle_error"] + 2 * error < min(f["short_error"], f["long_error"])
        assert (np.diff([line.y.argmin() for line in lines]) < 0).all()

    def test_lambda_runs_from_td0_through_something_better(self):
        one_step, *_, traced = result("between", 0).figures[0].series
        assert traced.y == approx(one_step.y)
        best = {lam: facts("between", lam)["lambda_error"] for lam in (0, 0.8, 1)}
        assert best[0.8] + 2 * Z * 0.06 / math.sqrt(200) < min(best[0], best[1])

    def test_a_lambda_of_one_is_close_to_monte_carlo(self):
        episode, alpha = kit.typed(kit.ROVER_EPISODE, 0.9), 0.01
        traced, mc = (
            estimate(episode, f"{m}alpha={alpha}").values for m in ("td-lambda:lambda=1,", "constant-alpha:")
        )
        assert traced == approx(mc, abs=alpha**2)

    def test_replacing_traces_are_stable_where_accumulating_ones_are_not(self):
        method = "td-lambda:lambda=0.9,alpha=1"
        found = compare("random-walk-19", [method, f"{method},trace=replacing"], runs=20, episodes=10)
        accumulating, replacing = (each.rms[-1] for each in found.methods.values())
        assert replacing < 1 and accumulating > 100


class TestOffPolicy:
    @everywhere("ratios")
    def test_the_ratio_is_a_product_over_the_episode(self, at):
        f = facts("ratios", at)
        assert (f["rights"], f["lefts"], f["return"]) == (4, 1, 1)
        assert f["rho"] == f["weighted"] == approx((2 * at) ** 4 * (2 - 2 * at))
        assert facts("ratios")["rho"] > 1

    @everywhere("ordinary-weighted")
    def test_ordinary_is_unbiased_and_weighted_has_less_error(self, at):
        f = facts("ordinary-weighted", at)
        assert f["value"] == approx((1 - (3 / 7) ** 3) / (1 - (3 / 7) ** 6))  # the gambler's ruin
        assert abs(f["ordinary_mean"] - f["value"]) < Z * math.sqrt(f["ordinary_variance"] / f["runs"])
        assert f["weighted_most"] <= 1 + 1e-12 < f["ordinary_most"]
        assert 2 * f["weighted_mse"] < f["ordinary_mse"]

    def test_weighted_starts_at_the_behaviours_value_and_its_bias_goes(self):
        every = [facts("ordinary-weighted", n) for n in DEMONSTRATIONS["ordinary-weighted"].positions]
        assert abs(every[0]["weighted_mean"] - 0.5) < Z * 0.5 / math.sqrt(every[0]["runs"])
        bias = [f["value"] - f["weighted_mean"] for f in every]
        assert (np.diff(bias) < 0).all() and abs(bias[-1]) < bias[0] / 100

    @everywhere("infinite-variance")
    def test_the_variance_is_finite_only_if_the_series_shrinks(self, at):
        f = facts("infinite-variance", at)
        assert f["variance"] == ("infinite" if at <= 0.9 else approx(0.1 / (at - 0.9) - 1))
        assert (f["growth"] < 1) == (at > 0.9)
        assert set(series("infinite-variance", at, "Weighted").y.round(9)) <= {0, 1}
        assert f["weighted_error"] == 0
        if at > 0.9:
            assert max(1 - f["lowest"], f["highest"] - 1) < Z * math.sqrt(f["variance"] / f["episodes"])

    def test_ordinary_runs_stay_scattered_and_jump(self):
        f, runs = facts("infinite-variance"), result("infinite-variance").figures[0].series[:10]
        assert f["lowest"] > 0 and f["highest"] - f["lowest"] > 0.2
        assert max(np.diff(run.y)[np.array(run.x[1:]) > 1000].max() for run in runs) > 0.3


class TestBatch:
    @everywhere("ab")
    def test_mc_fits_the_returns_and_td_the_model(self, at):
        f, model = facts("ab", at), result("ab", at).figures[0]
        assert (f["mc"], f["td"], f["B"]) == approx((0, at / 8, at / 8))
        assert (model.values["A"], model.values["B"]) == approx((at / 8, at / 8))
        assert f["mc_misfit"] == approx(at * (1 - at / 8))
        assert f["td_misfit"] == approx(f["mc_misfit"] + (at / 8) ** 2)
        assert [(edge["from"], edge["to"]) for edge in model.world["edges"]] == [(0, 1), (1, 2)]

    @everywhere("replay")
    def test_summed_increments_converge_only_below_a_quarter(self, at):
        f, summed, resampled = facts("replay", at), *result("replay", at).figures[0].series[:2]
        assert summed.y == approx(0.75 - 0.75 * (1 - 8 * at) ** summed.x)
        assert f["limit"] == approx(0.25)
        assert (abs(f["factor"]) < 1) == (at < 0.25)
        assert resampled.y.min() >= 0 and resampled.y.max() <= 1
        assert np.ptp(resampled.y[-10:]) > at / 2

    def test_a_larger_batch_needs_a_smaller_alpha(self):
        with pytest.raises(InputError, match=r"below 0\.125"):
            estimate(kit.typed("A,0,B,0 ×2\nB,1 ×12\nB,0 ×2", 1), "batch-td:replay=summed,alpha=0.2")

    def test_resampling_converges_if_alpha_shrinks(self):
        episodes, passes = kit.typed("A,0,B,0\nB,1 ×6\nB,0", 1), 500
        found = estimate(episodes, f"batch-td:replay=resampled,alpha=1/n,passes={passes}").values["B"]
        assert abs(found - 0.75) < Z * math.sqrt(0.75 * 0.25 / (8 * passes))

    @everywhere("efficiency")
    def test_the_fitted_model_gets_most_from_the_data_and_replay_reads_most(self, at):
        f, rows = facts("efficiency", at), result("efficiency", at).figures[2].rows
        methods = f"td0:alpha={f['alpha']}", "batch-mc", "certainty-equivalence"
        *others, model = (each.final_rms for each in kit.experiment("random-walk", methods, f["runs"], at))
        assert [f[f"{name}_error"] for name in ("td", "mc", "model")] == approx(
            np.mean([*others, model], axis=1)
        )
        for other in others:
            assert (other - model).mean() > Z * (other - model).std() / math.sqrt(f["runs"])
        assert [row[2] for row in rows] == [f["steps"]] * 3 + [f["steps"] * f["passes"]]
        assert f["passes"] > 100
        episodes, replayed = (
            sample_episodes(build_problem("random-walk"), at),
            series("efficiency", at, "Batch TD", 1),
        )
        assert estimate(episodes, replayed.method).values == approx(estimate(episodes, methods[2]).values)


class TestSideBySide:
    def test_only_dp_needs_a_model(self):
        assert isinstance(result("no-model", "DP").figures[0], Refusal)
        for family in "MC", "TD":
            values = result("no-model", family).figures[0].values
            # The end states are visited in 60% of the episodes.
            assert {s: values[s] for s in WALK} == approx(WALK, abs=Z * 0.5 / math.sqrt(0.6 * 500))

    def test_only_mc_needs_an_ending(self):
        f = facts("continuing")
        assert isinstance(result("continuing", "MC").figures[0], Refusal)
        top_row = [3.3, 8.8, 4.4, 5.3, 1.5]  # Sutton & Barto's Example 3.5
        # Targets vary by less than 3, and α has fallen to about 1/500, so TD's error is about 3 √(α/2).
        for family, error in ("DP", 0.05), ("TD", Z * 3 * math.sqrt(0.001)):
            values = result("continuing", family).figures[0].values
            assert [values[f"r0c{c}"] for c in range(5)] == approx(top_row, abs=error)
        short = np.average(np.arange(1, 11), weights=0.9 ** np.arange(10))
        assert f["dropped"] == approx(short)
        [dropping] = kit.experiment("loop", ("first-visit:cutoff=drop",), 500, 1000, horizon=f["cut"])
        assert abs(dropping.mean[-1, 0] - short) < Z * 3 / math.sqrt(0.65 * 500_000)
        assert (round(short, 2), f["loop_value"]) == approx((4.65, 10))

    def test_treating_a_stretch_as_ended_is_biased_but_less_so_if_it_is_long(self):
        problem = build_problem(kit.lesson_world("endless"))
        for horizon in 5, 100:
            found = estimate(sample_episodes(problem, 1, horizon=horizon), "first-visit:cutoff=keep")
            assert found.values["A"] + 10 == approx(10 * 0.9**horizon)

    def test_only_mc_survives_aliasing(self):
        f = facts("aliased")
        assert (f["value"], f["other"], f["blend"], f["mc"]) == approx((1, 0, 0.5, 1))
        assert abs(f["dp"] - 0.5) < Z * 0.5 / math.sqrt(f["episodes"])
        assert abs(f["td"] - 0.5) < Z * 0.5 * math.sqrt(f["episodes"] ** -0.7 / 2)
        assert (f["corridor_first"], f["corridor_every"]) == (2, 1.5)
        for family in "DP", "MC", "TD":
            assert result("aliased", family).figures[0].values[0] == f[family.lower()]

    def test_all_converge_but_td_with_a_constant_alpha(self):
        def errors(family, which=0):
            line = result("converges", family).figures[0].series[which]
            return np.interp([100, 1000, 10_000], line.x, line.y)

        dp = result("converges", "DP").figures[0].series[0].y
        assert dp[22:100] / dp[20:98] == approx(0.75, rel=1e-3)  # cos²(π/6), over two sweeps
        assert dp[-1] < 1e-11
        # A run's error varies by about 60% of its mean, and there are 100 runs.
        slack = Z * 0.06 * math.sqrt(2)
        assert errors("MC")[2] / errors("MC")[0] == approx(0.1, rel=slack)
        assert errors("TD")[2] / errors("TD")[1] < 1 - slack
        assert errors("TD", 1)[2] / errors("TD", 1)[1] == approx(1, abs=slack)

    def test_only_first_visit_mc_is_unbiased_and_only_given_a_visit(self):
        f = facts("unbiased")
        dp, mc, td = (result("unbiased", family).figures[0].series[0] for family in ("DP", "MC", "TD"))
        assert dp.low is None
        assert (np.abs(mc.y) < Z * mc.se).all() and (td.y < -Z * td.se).all()
        assert (f["visited"], f["as_zero"]) == approx((0.6, 0.5), abs=Z * 0.5 / math.sqrt(f["runs"]))

    def test_only_td_learns_before_the_end(self):
        f = facts("before-the-end")
        assert (f["dp_changed"], f["mc_changed"], f["td_changed"]) == (14, 0, f["visited"])
        assert f["step"] == f["length"] - 1
        assert [result("before-the-end", m).figures[0].values.any() for m in ("MC", "TD")] == [False, True]

    @everywhere("divergence")
    def test_w_to_2w_diverges_only_off_policy(self, at):
        f, (off, on) = facts("divergence", at), result("divergence", at).figures[0].series
        factor = 1 + 0.05 * (2 * at - 1)
        assert off.y == approx(factor**off.x)
        assert (f["off"] > 1) == (at > f["threshold"]) == (at > 0.5)
        # An episode takes w to 0.8 × factor × w + 0.1.
        assert on.y[-1] == approx(0.1 / (1 - 0.8 * factor), abs=1e-6)
        assert (f["on"], f["on_second"]) != approx(
            (f["first_value"], f["second_value"]), abs=1e-3
        ) or at == 0.5
