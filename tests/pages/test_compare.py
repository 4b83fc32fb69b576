import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcpe_engine.errors import InputError
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.experiments.figures import FIGURES, figure_shown
from mcpe_engine.experiments.series import Series
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.problems.loading import spec_from_data
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.spreadsheets import csv_text
from pages.ui.charts.figures import curves_chart
from pages.ui.compare.charts import scene_charts, states_chart
from pages.ui.compare.maps import scene_maps
from pages.ui.compare.widgets import step_scene

VIEWS = ("maps", "curves", "bias", "sweep")
SMALL = {"runs": 5, "episodes": 6}


def scene(app):
    return app.session_state.workspace.scene


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def names(figure):
    return [trace["name"] for trace in figure["data"] if trace.get("showlegend", True)]


def words(elements):
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


def test_it_opens_on_maps_of_mc_td_and_dp_and_draws_nothing_else(open_page):
    app = open_page("compare")
    for title in "Exact values", "First-visit MC", "TD(0), α = 0.1", "Dynamic programming":
        assert f"**{title}**" in words(app.markdown)
    assert not figures(app)
    app.select_slider(key="compare.at").set_value(7).run()
    assert scene(app).compare.at == 7
    assert "7 episodes" in words(app.markdown) and "7 sweeps" in words(app.markdown)


def test_episodes_passes_and_sweeps_have_their_own_axes_on_one_vertical_scale(open_page):
    methods = ("td0", "dp", "batch-td:replay=summed,alpha=0.01,passes=5")
    app = open_page("compare", compare={"view": "curves", "methods": methods, "axis": "steps", **SMALL})
    layouts = [figure["layout"] for figure in figures(app)]
    assert [each["xaxis"]["title"]["text"] for each in layouts] == ["Steps, on average", "Passes", "Sweeps"]
    assert len({tuple(each["yaxis"]["range"]) for each in layouts}) == 1


def test_on_the_5x5_dp_and_td_run_and_mc_says_why_not(open_page):
    app = open_page("compare", world="gridworld-5x5", compare={"view": "curves", **SMALL})
    assert [names(figure) for figure in figures(app)] == [["TD(0), α = 0.1"], ["Dynamic programming"]]
    assert "First-visit MC" in words(app.info) and "complete return" in words(app.info)


@pytest.mark.parametrize("view", VIEWS)
def test_a_world_with_no_way_out_gets_a_message_and_is_kept(open_page, view):
    world = spec_from_data({"grid": "S.#G", "cells": {"G": {"terminal": True}}, "step_reward": -1})
    app = open_page("compare", world=world, compare={"view": view})
    assert "no way to a terminal state" in words(app.error)
    assert scene(app).world == world


def test_too_much_work_is_refused_and_the_controls_stay(open_page):
    app = open_page("compare", compare={"view": "curves", "runs": 100_000, "episodes": 10**6})
    assert "times the limit on work" in words(app.error)
    app.number_input(key="scene.compare.runs").set_value(3)
    app.number_input(key="scene.compare.episodes").set_value(4).run()
    assert not app.error and figures(app)


@pytest.mark.parametrize("name", FIGURES)
def test_each_textbook_figure_is_one_click(open_page, name):
    app = open_page("compare", world="cliff", horizon=9, compare=SMALL)
    app.button(key=f"compare.{name}").click().run()
    assert not app.exception and not app.error
    assert figure_shown(scene(app)) is FIGURES[name]


def test_a_figure_has_a_link(open_page):
    assert figure_shown(scene(open_page("compare", query={"figure": "figure-4.1"}))) is FIGURES["figure-4.1"]
    assert "no figure called" in words(open_page("compare", query={"figure": "9"}).error)


def test_the_picker_checks_parameters_and_keeps_alpha_across_methods(open_page):
    app = open_page("compare", compare=SMALL)
    app.text_input(key="compare.method1.alpha").set_value("7").run()
    assert "between 0 and 1" in words(app.error) and scene(app).compare.methods[1] == "td0:alpha=0.1"
    app.text_input(key="compare.method1.alpha").set_value("0,25").run()
    app.selectbox(key="compare.method1.name").set_value("td-lambda").run()
    app.button(key="compare.method0.remove").click().run()
    assert scene(app).compare.methods == ("td-lambda:alpha=0.25", "dp")


@pytest.mark.parametrize("view", VIEWS[:3])
@pytest.mark.parametrize("methods", [(), ("nonsense",)])
def test_a_link_with_no_usable_method_gets_a_message(open_page, view, methods):
    assert "method" in words(open_page("compare", compare={"view": view, "methods": methods}).error)


def test_the_bias_view_lays_theory_over_the_users_own_world(open_page):
    rows = [{"from": "s", "to": "End", "p": 0.5, "reward": reward} for reward in (0, 4)]
    world = spec_from_data({"start": "s", "terminal": ["End"], "transitions": rows})
    app = open_page("compare", world=world, compare={"view": "bias", "runs": 1000, "episodes": 4})
    assert "V(s) = 2, and its return has variance σ² = 4" in words(app.markdown)
    _, first_visit, td = figures(app)
    assert first_visit["data"][-1]["y"] == pytest.approx([4, 2, 4 / 3, 1])
    assert "Exact MSE" not in names(td)


def test_any_run_opens_in_step_where_the_slider_stands():
    here = Scene().changed(world="cliff", seed=3, horizon=50, compare={"episodes": 40})
    there = step_scene(here, "td0", 6, 12)
    assert (there.page, there.world, there.seed, there.horizon) == ("step", "cliff", 3, 50)
    assert (there.step.method, there.step.run, there.step.episode) == ("td0", 6, 12)
    assert step_scene(here, "batch-td:replay=summed", 0, 2).step.batch == 40


def test_a_state_name_stays_text_in_charts_and_their_tables():
    name = '=<a href="x">%{y}$x$'
    world = spec_from_data(
        {
            "start": name,
            "terminal": ["End"],
            "transitions": [{"from": name, "to": "End", "p": 1, "reward": 1}],
        }
    )
    shown = Scene().changed(world=world, compare={"view": "bias", **SMALL})
    bars = states_chart(experiment_for(shown).run(), "mse", None)
    for chart in bars, scene_charts(shown)[0]:
        assert '=&lt;a href=\\"x\\"&gt;&#37;{y}&#36;x&#36;' in json.dumps(chart.figure)
    assert list(csv.reader(io.StringIO(csv_text(bars.table()))))[1][1] == f"'{name}"


@settings(max_examples=120)
@given(
    world=st.sampled_from([name for name in PRESETS if name != "blackjack-dealt"]),
    horizon=st.sampled_from([None, None, 3]),
    view=st.fixed_dictionaries(
        {
            "view": st.sampled_from(VIEWS),
            "methods": st.lists(
                st.sampled_from(
                    [
                        *CATALOGUE,
                        "td-lambda:alpha=1,lambda=1",
                        "batch-td:replay=summed,alpha=1,passes=30",
                        "dp:sweeps=0",
                    ]
                ),
                min_size=1,
                max_size=3,
            ),
            "runs": st.sampled_from([1, 2, 11]),
            "episodes": st.sampled_from([1, 2, 110]),
            "at": st.sampled_from([None, 0, 1, 500]),
            "state": st.sampled_from([None, "A", "End", "r0c0"]),
            "layer": st.sampled_from(["value", "error", "visits"]),
            "averaged": st.booleans(),
            "measure": st.sampled_from(["rms", "estimate", "bias", "variance", "mse"]),
            "axis": st.sampled_from(["episodes", "steps"]),
            "scale": st.sampled_from(["linear", "log-x", "log-y", "log-log"]),
            "single_runs": st.booleans(),
            "sweep_method": st.sampled_from(["td0", "constant-alpha", "td-lambda"]),
            "sweep_values": st.just("1"),
            "sweep_alphas": st.sampled_from(["1", "0, 0.5, 1"]),
        }
    ),
)
def test_any_scene_gives_valid_charts_or_a_message(world, horizon, view):
    shown = Scene().changed(world=world, horizon=horizon, compare=view)
    try:
        comparison = experiment_for(shown).run()
    except InputError:
        return
    charts, maps = scene_charts(shown, comparison), scene_maps(shown, comparison)
    assert charts or maps
    for chart in charts:
        go.Figure(json.loads(json.dumps(chart.figure, allow_nan=False)))
        header, *rows = chart.table()
        assert all(len(row) == len(header) for row in rows)


def test_a_diverging_setting_neither_flattens_a_sweep_nor_covers_it_with_its_band():
    view = {"view": "sweep", "sweep_method": "td-lambda", "episodes": 10, "runs": 20}
    [chart] = scene_charts(Scene().changed(world="random-walk-19", compare=view))
    assert max(row[2] for row in chart.table()[1:]) > 1e6
    assert chart.figure["layout"]["yaxis"]["range"][1] == pytest.approx(0.5477, abs=0.02)
    assert max(y for trace in chart.figure["data"] if "fill" in trace for y in trace["y"]) < 2


def test_the_chart_builders_need_no_streamlit():
    code = "import sys, pages.ui.compare.charts; sys.exit('streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)


def test_the_table_on_screen_is_safe_to_export_too(open_page):
    rows = [{"from": "=1+1", "to": "End", "p": 1, "reward": 3}]
    app = open_page(
        "compare", world=spec_from_data({"start": "=1+1", "terminal": ["End"], "transitions": rows})
    )
    app.session_state["compare.maps.table"] = True
    assert app.run().dataframe[0].value.iloc[0].tolist()[:2] == ["'=1+1", 3]


@pytest.mark.parametrize(("lowest", "step"), [(0.5, None), (0.05, "D2"), (1e-4, 1), (1e-11, 2)])
def test_a_log_axis_has_few_enough_labels_for_a_short_chart(lowest, step):
    chart = curves_chart("Error", [Series("TD(0)", [0, 1, 2], [1, lowest, 0])], "x", "y", log_y=True)
    assert chart.figure["layout"]["yaxis"].get("dtick") == step


def test_dp_alone_offers_no_runs_or_episodes(open_page):
    def offered(figure):
        return {each.label for each in open_page("compare", query={"figure": figure}).number_input}

    assert "Runs" in offered("example-6.2") and "Runs" not in offered("figure-4.1")
