import pytest

from mcpe_engine.problems.presets import PRESETS


def world(app):
    return app.session_state.workspace.scene.world


@pytest.mark.parametrize("name", PRESETS)
def test_looking_at_a_preset_leaves_it_alone(open_page, name):
    app = open_page("build", world=name).run()
    assert not app.error
    assert not app.warning
    assert world(app) == name


def test_settings_change_the_world_and_its_figures(open_page):
    app = open_page("build", world="cliff")
    app.selectbox("build.policy").select("optimal").run()
    assert [metric.value for metric in app.metric] == ["−13", "13 steps"]
    app.number_input("build.step_reward").set_value(-2).run()
    assert app.metric[0].value == "−26"
    app.selectbox("build.behaviour").select("epsilon").run()
    app.number_input("build.behaviour.epsilon").set_value(0.3).run()
    assert (world(app).name, world(app).behaviour) == ("Cliff walk, edited", "epsilon-greedy:0.3")


def test_an_invalid_edit_keeps_the_world(open_page):
    app = open_page("build", world="cliff")
    app.number_input("build.Rows").set_value(1).run()
    assert app.number_input("build.Rows").value == 1
    assert app.metric[1].value == "endless"

    app = open_page("build", world={"grid": "G.", "cells": {"G": {"terminal": True}}})
    app.number_input("build.Columns").set_value(1).run()
    assert world(app).rows == ["G."]
    assert app.number_input("build.Columns").value == 2
    assert "no cell to stand on" in app.session_state["build.history"].refusal
