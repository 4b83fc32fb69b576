"""What lessons 1 to 5 assert, at every position where they say so."""

import math

import numpy as np
import pytest
from pytest import approx

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.estimation import estimate
from mcpe_engine.lessons.demos import DEMONSTRATIONS, kit
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.variations import varied
from tests.lessons.claims import Z, everywhere, facts, result, right_choice, series


def test_the_marked_choices():
    """Each is borne out by that demonstration's test below."""
    assert {name: right_choice(name) for name in DEMONSTRATIONS} == {
        "discounting": "2",
        "value": "None",
        "endless": "It has no finite value",
        "sweeps": "−1.75",
        "backups": "DP's and TD's",
        "visits": "0.855",
        "interval": "400",
        "rare-reward": "Fewer than half",
        "incremental": "It will be exactly the same",
        "weights": "The latest",
        "never-settles": "It falls, and then stops falling",
        "tracking": "Near 0",
        "histogram": "First-visit MC's",
        "stack": "Every-visit MC, in spite of its bias",
        "overtaking": "First-visit MC overtakes it",
        "staying-ahead": "Every-visit MC",
        "during": "Only TD(0)",
        "td-bias": "Less spread out, but off centre",
        "reach": "Only that of s1",
        "between": "$n$ = 4",
        "ratios": "For more than usual",
        "ordinary-weighted": "0.5, the behaviour's value",
        "infinite-variance": "Still scattered, and making sudden jumps",
        "ab": "0.75",
        "replay": "It swings ever more widely",
        "efficiency": "Certainty equivalence",
        "no-model": "DP",
        "continuing": "Nothing: it has no complete return",
        "aliased": "Near 0.5",
        "converges": "No, its error levels off",
        "unbiased": "At 0.833",
        "before-the-end": "None",
        "divergence": "It grows without bound",
    }


class TestReturns:
    @everywhere("discounting")
    def test_a_return_discounts_only_what_follows(self, at):
        f = facts("discounting", at)
        assert (f["G0"], f["G1"], f["G2"]) == approx((1 + 4 * at**2, 4 * at, 4))
        assert sum(series("discounting", at, "Counted", 1).y) == approx(f["G0"])

    @everywhere("value")
    def test_returns_average_to_a_value_that_none_of_them_equals(self, at):
        f = facts("value", at)
        # Half of the generating function of the time to leave from the middle.
        assert f["value"] == approx(at**2 / (8 - 6 * at**2))
        assert abs(f["mean"] - f["value"]) < Z * f["error"]
        assert abs(f["nothing"] - 0.5) < Z * 0.5 / math.sqrt(f["episodes"])
        assert f["equal"] == 0
        assert (np.count_nonzero(result("value", at).figures[0].histograms[0].shares) > 2) == (at < 1)

    @everywhere("endless")
    def test_an_endless_sum_is_finite_only_with_a_discount(self, at):
        f = facts("endless", at)
        assert f["sum"] == approx(-sum(at**k for k in range(f["steps"])))
        assert f["value"] == ("not finite" if at == 1 else approx(-1 / (1 - at)))


class TestDynamicProgramming:
    def test_the_sweeps_are_those_of_sutton_and_bartos_figure_4_1(self):
        corner_and_edge = [facts("sweeps", k)[cell] for k in (1, 2, 3, 10) for cell in ("near", "far")]
        assert corner_and_edge == approx([-1, -1, -1.75, -2, -2.4375, -3, -6.13797, -8.96732], abs=1e-5)
        assert facts("sweeps")["near_exact"] == approx(-14)

    def test_both_kinds_of_sweep_reach_the_same_answer_by_different_numbers(self):
        every = [facts("sweeps", k) for k in DEMONSTRATIONS["sweeps"].positions]
        assert (np.diff([f["worst"] for f in every]) < 0).all()
        assert all(f["worst_in_place"] != f["worst"] for f in every[1:])
        assert max(every[-1]["worst"], every[-1]["worst_in_place"]) < 1e-3

    @everywhere("backups")
    def test_three_backups_read_three_parts_of_one_tree(self, at):
        f, (dp, mc, td) = facts("backups", at), result("backups", at).figures
        assert dp.nodes == mc.nodes == td.nodes
        assert [len(each.used) for each in (dp, mc, td)] == [7, 5, 3]
        assert [len(each.guessed) for each in (dp, mc, td)] == [4, 0, 1]
        assert td.used == dp.used & mc.used
        assert (f["dp"], f["td"], f["value"]) == approx((2.5, f["first_reward"] + 1, 5.5))
        assert (
            f["mc"] == sum(mc.nodes[i].reward or 0 for i in mc.used) == f["first_reward"] + f["second_reward"]
        )

    def test_mc_targets_average_to_the_value_and_td_targets_to_dps(self):
        runs, world = 4000, kit.lesson_world("tree")
        mc, td = kit.experiment(world, ("first-visit", "td0:alpha=1,initial=1"), runs, 1)
        assert abs(mc.mean[-1, 0] - 5.5) < Z * mc.bias_se[-1, 0]
        assert abs(td.mean[-1, 0] - 2.5) < Z * td.bias_se[-1, 0]
        assert td.variance[-1, 0] + Z * td.variance_se[-1, 0] < mc.variance[-1, 0] - Z * mc.variance_se[-1, 0]

    def test_only_bootstrapping_targets_depend_on_the_guesses(self):
        problem = build_problem(kit.lesson_world("tree"))
        episode = sample_episodes(problem, 1)
        jobs = (problem, "dp:sweeps=1"), (episode, "constant-alpha:alpha=1"), (episode, "td0:alpha=1")
        targets = [{estimate(s, f"{m},initial={guess}").values["S"] for guess in (0, 9)} for s, m in jobs]
        assert list(map(len, targets)) == [2, 1, 2]


class TestMonteCarlo:
    @everywhere("visits")
    def test_the_rover(self, at):
        f, table = facts("visits", at), result("visits", at).figures[1]
        assert (f["first"], f["last"], f["every"], f["start"]) == approx((at**2, at, (at**2 + at) / 2, at**3))
        assert [(row[1], row[4]) for row in table.rows] == [(1, None)] * 2

    def test_the_rover_as_cs234_has_it(self):
        assert [facts("visits", 0.9)[name] for name in ("first", "every", "start")] == approx(
            [0.81, 0.855, 0.729]
        )

    def test_four_times_the_episodes_halve_the_interval(self):
        widths = [facts("interval", n)["half_width"] for n in (25, 100, 400)]
        assert widths == approx([1.96 * 0.5 / math.sqrt(n) for n in (25, 100, 400)], rel=0.05)

    @pytest.mark.parametrize(("name", "p", "prize"), [("interval", 0.5, 1), ("rare-reward", 0.02, 50)])
    def test_coverage_is_what_the_binomial_gives(self, name, p, prize):
        for n in DEMONSTRATIONS[name].positions:
            chance = [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
            holds = [
                k
                for k in range(1, n)
                if abs(k / n - p) <= 1.959964 * math.sqrt(k / n * (1 - k / n) / (n - 1))
            ]
            f = facts(name, n)
            for found, exact in (
                (f["covered"], sum(chance[k] for k in holds)),
                (f["missing"], chance[0] + chance[n]),
            ):
                assert (
                    abs(found - exact) <= Z * math.sqrt(abs(exact * (1 - exact)) / f["runs"]) + 1 / f["runs"]
                )
            assert f["sigma"] == approx(prize * math.sqrt(p * (1 - p)))
        assert facts("rare-reward")["covered"] < 0.5 < facts("interval")["covered"]

    @everywhere("rare-reward")
    def test_zero_give_or_take_zero_is_never_drawn(self, at):
        line = series("rare-reward", at, "Estimate", 1)
        assert np.isnan(line.low[:20]).all()
        assert (np.isnan(line.low) == (line.y == 0)).all()
        assert not (line.high <= line.low).any()


class TestStepSizes:
    @everywhere("incremental")
    def test_the_incremental_update_is_the_average(self, at):
        f = facts("incremental", at)
        assert f["after"] == approx(f["before"] + (f["return"] - f["before"]) / at)
        assert f["after"] == approx(np.mean(series("incremental", at, "Returns").y)) == f["average"]
        assert f["gap"] == 0

    @everywhere("weights")
    def test_the_weight_of_each_return(self, at):
        even, recent, corrected = (each.y for each in result("weights", at).figures[0].series)
        assert even == approx([1 / 12] * 12)
        assert recent == approx([at * (1 - at) ** (12 - k) for k in range(1, 13)])
        assert facts("weights", at)["initial"] == approx((1 - at) ** 12, abs=1e-11)
        assert corrected == approx(series("weights", None, "Importance").y)
        assert corrected.sum() == approx(1)
        assert (np.diff(corrected) < 0).any() and (np.diff(corrected) > 0).any()

    @everywhere("never-settles")
    def test_constant_alpha_has_a_floor(self, at):
        f, measured = facts("never-settles", at), series("never-settles", at, "Constant")
        kept = (1 - at) ** measured.x
        exact = (0.5 * kept) ** 2 + 0.25 * at / (2 - at) * (1 - kept**2)
        assert series("never-settles", at, "Exact").y == approx(exact)
        assert (np.abs(measured.y - exact) < Z * measured.se).all()
        assert f["floor"] == approx(0.25 * at / (2 - at))
        assert f["mse"] - Z * measured.se[-1] > 5 * f["average_mse"]

    @everywhere("tracking")
    def test_alpha_tracks_a_change_and_the_average_lags(self, at):
        f = facts("tracking", at)
        assert (f["old"], f["new"]) == approx((0.5, -0.5))
        assert abs(f["average"]) < Z * 0.5 / math.sqrt(200 * f["runs"])
        kept = (1 - at) ** 100
        expected = -0.5 + kept * (0.5 * (1 - kept) + 0.5)
        assert abs(f["constant"] - expected) < Z * 0.5 * math.sqrt(at / (2 - at) / f["runs"])
        assert f["constant"] < -0.35

    def test_a_larger_alpha_turns_sooner_and_shakes_more(self):
        alphas = DEMONSTRATIONS["tracking"].positions
        soon = [np.interp(104, (s := series("tracking", a, "Constant")).x, s.y) for a in alphas[1:]]
        shake = [np.std(np.diff(series("tracking", a, "One").y)) for a in alphas]
        assert (np.diff(soon) < 0).all() and (np.diff(shake) > 0).all()


class TestBiasAndVariance:
    @everywhere("histogram")
    def test_first_visit_is_unbiased_and_every_visit_is_not(self, at):
        f = facts("histogram", at)
        assert f["every_exact_mean"] == approx(10 - 9 / (at + 1))
        for name in "first", "every":
            error = math.sqrt(f[f"{name}_variance"] / f["runs"])
            assert abs(f[f"{name}_mean"] - f[f"{name}_exact_mean"]) < Z * error
        assert f["every_mean"] + Z * error < 10 == approx(f["first_exact_mean"])

    @everywhere("histogram")
    def test_the_exact_distribution_fits_the_histogram(self, at):
        figure, runs = result("histogram", at).figures[0], facts("histogram", at)["runs"]
        exact = figure.theory[0].y
        assert (np.abs(figure.histograms[0].shares - exact) <= Z * np.sqrt(exact / runs) + 1 / runs).all()

    def test_the_stacks_reach_the_mse_and_it_falls(self):
        measured = kit.experiment("loop", ("first-visit", "every-visit"), 10_000, 30, 31, "s")
        for stack, method in zip(result("stack").figures, measured, strict=True):
            assert stack.bias_squared + stack.variance == approx(
                ((method.samples["s"][:, 1:] - 10) ** 2).mean(axis=0)
            )
            assert (np.abs(method.mse[1:, 0] - stack.exact_mse) < Z * method.mse_se[1:, 0]).all()
            assert (np.diff(stack.exact_mse) < 0).all()
        assert (facts("stack")["first_mse"], facts("stack")["every_mse"]) == approx((90, 42.75))

    @everywhere("overtaking")
    def test_first_visit_overtakes_for_good(self, at):
        first, every, exact_first, exact_every = result("overtaking", at).figures[0].series
        assert ((exact_first.y < exact_every.y) == (first.x >= facts("overtaking", at)["crossing"])).all()
        assert every.high[0] < first.low[0] and first.high[-1] < every.low[-1]
        for measured, exact in (first, exact_first), (every, exact_every):
            assert (np.abs(measured.y - exact.y) < Z * measured.se).all()

    def test_it_overtakes_at_the_fifth_episode(self):
        f = facts("overtaking", 0.9)
        assert (f["crossing"], f["first_mse"], f["every_mse"]) == approx((5, 18, 19.6502520834))

    @everywhere("staying-ahead")
    def test_the_leader_depends_on_the_discount(self, at):
        f, world = facts("staying-ahead", at), varied("gridworld-4x4", gamma=at, name="4×4 gridworld")
        moments = tuple(result("staying-ahead", at).figures[0].series[0].x.tolist())
        both = kit.experiment(world, ("first-visit", "every-visit"), f["runs"], f["episodes"], moments)
        gap = both[0].final_rms ** 2 - both[1].final_rms ** 2
        assert gap.mean() == approx(f["first"] - f["every"])
        assert f["leader"].startswith({0.9: "neither", 1: "first-visit"}.get(at, "every-visit"))
        assert (abs(gap.mean()) > Z * gap.std() / math.sqrt(len(gap))) == (at != 0.9)
        if at == 0.5:
            for method, published in zip(both, (7e-5, 4e-5), strict=True):
                squares = method.final_rms**2
                assert abs(squares.mean() - published) < 0.5e-5 + Z * squares.std() / math.sqrt(len(gap))
