import json
import subprocess
import sys

from mcpe_engine.lectures.model import Lecture, Slide, ready_lecture
from mcpe_engine.scenes.scene import Scene
from pages.ui.lecture.adding import title_of
from pages.ui.step.offline import offline_copy


def player_data(app):
    return next(
        json.loads(each.proto.json) for each in app.get("bidi_component") if "contents" in each.proto.json
    )


def button(app, label):
    return next(each for each in app.button if each.label == label)


def test_step_opens_with_its_first_frames_already_there(open_page):
    data = player_data(open_page("step"))
    assert not data["autoplay"]
    assert json.loads(data["opening"])["chunks"][0]["frames"][0]["status"] == "start"


def test_the_first_scene_does_not_load_the_compiler():
    code = (
        "import sys; from mcpe_engine.scenes.scene import Scene;"
        "from mcpe_engine.stepping import serving as s;"
        "scene = Scene().changed(step={'beside': 'td0'}); s.opening(scene);"
        "s.answer(scene, s.Request(kind='window', round=5)); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_scene_that_cannot_be_stepped_says_why_and_keeps_its_controls(open_page):
    app = open_page("step", step={"episode": 10**7})
    assert "too much work" in app.error[0].value
    assert not button(app, "Back to the first episode").click().run().error


def test_another_method_restarts_the_episode_but_not_the_run(open_page):
    app = open_page("step", step={"episode": 4, "frame": 3})
    app.selectbox(key="step.beside.name").select("td0").run()
    step = app.session_state.workspace.scene.step
    assert (step.beside, step.episode, step.frame) == ("td0", 4, 0)


def test_a_lecture_is_copied_reordered_cut_and_restored(open_page):
    app = open_page("lecture")
    assert len(player_data(app)["contents"]["slides"]) == len(ready_lecture().slides)
    app.toggle(key="lecture.editing").set_value(True).run()
    button(app, "Copy these scenes to my lecture, to change them").click().run()
    first, second, third = (slide.title for slide in ready_lecture().slides[:3])

    def titles():
        return [slide["title"] for slide in app.session_state.workspace.recall("lecture.own")["slides"][:2]]

    app.button(key="lecture.Down.0").click().run()
    assert titles() == [second, first]
    app.button(key="lecture.remove.0").click().run()
    assert titles() == [first, third]
    button(app, "Undo").click().run()
    assert titles() == [second, first]


def test_an_offline_copy_carries_plotly_only_with_a_chart():
    def copy_of(**scene):
        return offline_copy(Lecture(slides=[Slide(title="One", scene=Scene().changed(**scene))])).html

    assert "plotly.js v" not in copy_of()
    assert "plotly.js v" in copy_of(page="compare", compare={"view": "curves", "runs": 2, "episodes": 5})


def test_runs_are_numbered_from_1_as_on_compare(open_page):
    app = open_page("step")
    assert app.number_input("step.run").value == 1
    app.number_input("step.run").set_value(3).run()
    assert app.session_state.workspace.scene.step.run == 2


def test_each_view_of_a_comparison_has_a_title_of_its_own():
    titles = [
        title_of(Scene().changed(page="compare", compare={"view": view, "methods": ["first-visit", "td0"]}))
        for view in ("sweep", "maps", "bias")
    ]
    both = "First-visit MC beside TD(0)"
    assert titles == ["n-step TD", f"Maps: {both}", f"Bias and variance: {both}"]
