"""The textbook's figures, against levels worked out by an independent simulation and by derivation.

Each simulated level comes with the standard deviation of one run. Its own error is allowed for as that of
1,000 runs. Levels read by eye from Shangtong Zhang's replication of the book, which has 100 runs, are
checked as well.
"""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from mcpe_engine.cli import cli
from mcpe_engine.errors import InputError
from mcpe_engine.experiments.comparison import compare
from mcpe_engine.experiments.figures import FIGURES, figure_named, figure_shown
from mcpe_engine.experiments.views import experiment_for, series_in_view

RUNS = 2000
AFTER = [10, 25, 50, 100]

# By line: (simulated level, standard deviation of a run, level read from the replication)
EXAMPLE_6_2 = [
    ([0.17451, 0.10992, 0.05301, 0.03472], [0.00217, 0.00669, 0.01339, 0.01549], [0.175, 0.11, 0.055, 0.037]),
    (
        [0.12817, 0.05727, 0.04917, 0.05513],
        [0.00769, 0.02140, 0.02325, 0.02163],
        [0.129, 0.058, 0.051, 0.049],
    ),
    (
        [0.09458, 0.05865, 0.06730, 0.07021],
        [0.01618, 0.02872, 0.02830, 0.02639],
        [0.092, 0.056, 0.069, 0.068],
    ),
    ([0.21220, 0.18283, 0.14323, 0.09745], [0.00943, 0.01419, 0.01865, 0.02342], [0.214, 0.182, 0.148, 0.1]),
    ([0.19630, 0.15431, 0.10904, 0.08286], [0.01941, 0.02903, 0.03497, 0.04001], [0.195, 0.151, 0.11, 0.085]),
    (
        [0.18561, 0.14015, 0.10323, 0.09489],
        [0.02977, 0.04241, 0.04658, 0.04826],
        [0.184, 0.136, 0.115, 0.095],
    ),
    (
        [0.17863, 0.13518, 0.10953, 0.10837],
        [0.03970, 0.05329, 0.05461, 0.05434],
        [0.185, 0.135, 0.111, 0.109],
    ),
]
FIGURE_6_2 = [
    ([0.17352, 0.11276, 0.07721, 0.05588], [0.07958, 0.05578, 0.03867, 0.02774], [0.17, 0.119, 0.083, 0.056]),
    (
        [0.11977, 0.07586, 0.05101, 0.03609],
        [0.06998, 0.04621, 0.03059, 0.02127],
        [0.118, 0.078, 0.058, 0.039],
    ),
]
FIGURE_7_2 = {
    (1, 0.4): (0.41215, 0.00583, 0.411),
    (1, 0.8): (0.34447, 0.01984, 0.347),
    (2, 0.6): (0.27490, 0.04192, 0.285),
    (4, 0.4): (0.26095, 0.04957, 0.273),
    (8, 0.2): (0.27685, 0.04347, 0.283),
    (16, 0.1): (0.32013, 0.03760, 0.313),
    (32, 0.1): (0.36267, 0.05311, 0.364),
    (64, 0.1): (0.44592, 0.06427, 0.439),
}
BLACKJACK_VALUE, BLACKJACK_VARIANCE = -0.2772041918, 10.1562126206


def drawn(name, **changes):
    scene = FIGURES[name].scene.changed(compare=changes)
    return series_in_view(experiment_for(scene).run(), scene.compare).series


def assert_level(level, se, simulated, deviation, read, reading_error, runs=RUNS):
    allowed = 4 * np.array(deviation) * np.sqrt(1 / runs + 1 / 1000)
    assert (np.abs(level - simulated) < allowed).all()
    assert level == pytest.approx(read, abs=reading_error)
    assert se * np.sqrt(runs) == pytest.approx(deviation, rel=0.15)


@pytest.mark.parametrize(("name", "expected"), [("example-6.2", EXAMPLE_6_2), ("figure-6.2", FIGURE_6_2)])
def test_random_walk_curves(name, expected):
    for line, levels in zip(drawn(name, runs=RUNS), expected, strict=True):
        assert line.y[0] == pytest.approx(0.2357022604)
        assert_level(line.y[AFTER], line.se[AFTER], *levels, reading_error=0.02)


def test_figure_7_2():
    lines = {line.label: line for line in drawn("figure-7.2", runs=400)}
    assert list(lines) == [f"n = {2**k}" for k in range(10)]
    for (n, alpha), levels in FIGURE_7_2.items():
        line = lines[f"n = {n}"]
        at = line.x.index(alpha)
        assert line.y[0] == pytest.approx(0.5477225575)
        assert_level(line.y[at], line.se[at], *levels, reading_error=0.025, runs=400)
    assert min(lines, key=lambda label: lines[label].y.min()) == "n = 4"


def test_figure_4_1_as_printed():
    exact, *sweeps = (line.y for line in drawn("figure-4.1"))
    top_halves = [  # the bottom half is the top half turned round
        [0] * 8,
        [0, -1, -1, -1, -1, -1, -1, -1],
        [0, -1.7, -2, -2, -1.7, -2, -2, -2],
        [0, -2.4, -2.9, -3, -2.4, -2.9, -3, -2.9],
        [0, -6.1, -8.4, -9, -6.1, -7.7, -8.4, -8.4],
        [0, -14, -20, -22, -14, -18, -20, -20],
    ]
    for values, half in zip([*sweeps, exact], top_halves, strict=True):
        assert values == pytest.approx(half + half[::-1], abs=0.0501)


def test_figure_5_3():
    ordinary, weighted, theory = drawn("figure-5.3", runs=400)
    assert theory.y[1:] * theory.x[1:] == pytest.approx(BLACKJACK_VARIANCE)
    for episodes in 100, 1000, 10_000:
        at = np.searchsorted(ordinary.x, episodes)
        assert abs(ordinary.y[at] - BLACKJACK_VARIANCE / ordinary.x[at]) < 4 * ordinary.se[at]
    assert (weighted.y[1:10] < ordinary.y[1:10]).all()
    estimate, _, exact = drawn("figure-5.3", measure="estimate")
    assert exact.y[-1] == pytest.approx(BLACKJACK_VALUE)
    assert abs(estimate.y[-1] - BLACKJACK_VALUE) < 4 * np.sqrt(BLACKJACK_VARIANCE / 1e6)


def test_figure_5_4_runs_keep_jumping_and_get_no_band():
    mean, *runs, exact = drawn("figure-5.4")
    assert len(runs) == 10
    assert exact.y == pytest.approx(1)
    assert mean.low is None
    # Were the variance 10, an estimate from 10,000 episodes would have a standard deviation of 0.03.
    late = np.array([run.y[run.x >= 10_000] for run in runs])
    assert np.diff(late).max() > 0.2
    assert np.median(late) < 0.95


def test_weighted_sampling_on_figure_5_4_is_right_from_its_first_positive_weight():
    scene = FIGURES["figure-5.4"].scene.changed(
        compare={"methods": ("weighted-is",), "runs": 5000, "episodes": 100}
    )
    result = experiment_for(scene).run().methods["weighted-is"]
    assert set(np.round(result.samples["s"][:, 1:], 9).ravel()) == {0, 1}
    for episodes, share in (1, 0.0909090909), (10, 0.6144567106), (100, 0.9999274343):
        assert abs(result.mean[episodes, 0] - share) < 4 * np.sqrt(share * (1 - share) / 5000)


def test_the_second_panel_of_example_6_2_is_the_first_run_of_the_curves():
    figure = FIGURES["example-6.2"]
    [method] = figure.profile.methods
    whole = replace(experiment_for(figure.scene), snapshots=101).run().methods[method]
    assert figure.profile.run().methods[method].first_run == pytest.approx(whole.first_run[[0, 1, 10, 100]])


@pytest.mark.parametrize("name", FIGURES)
def test_a_scene_is_its_figure_until_what_it_shows_is_changed(name):
    figure = FIGURES[name]
    assert figure_named(figure.title) is figure
    assert figure_shown(figure.scene.changed(seed=5, compare={"runs": 7})) is figure
    assert figure_shown(figure.scene.changed(world="cliff")) is None
    assert figure_shown(figure.scene.changed(compare={"methods": ("td0",)})) is None


def test_the_command_prints_a_table_json_and_csv():
    def run(*arguments):
        return CliRunner().invoke(cli, ["figure", *arguments], catch_exceptions=False).stdout

    assert all(name in run() for name in FIGURES)
    assert "−1.75" in run("4.1")
    series = json.loads(run("figure-6.2", "--runs", "3", "--json"))["series"]
    assert series["Batch MC, V₀ = 0.5"]["y"][0] == pytest.approx(0.2357022604)
    assert run("figure-6.2", "--csv").count("\n") == 1 + 2 * 101
    with pytest.raises(InputError, match="no figure called"):
        run("figure-9.9")


def test_first_visit_batch_mc_lies_between_the_curves_of_figure_6_2():
    method = "batch-mc:visit=first,initial=0.5"
    result = compare("random-walk", method, runs=RUNS, episodes=100).methods[method]
    allowed = 4 * result.rms_se[AFTER] * np.sqrt(1 + RUNS / 1000)
    assert (abs(result.rms[AFTER] - [0.14795, 0.09371, 0.06357, 0.04524]) < allowed).all()
