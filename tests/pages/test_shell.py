import json
import random
from urllib.parse import parse_qs, urlsplit

import pytest

from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.problems.spec import GridSpec
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from pages.ui import theme

MAZE = GridSpec(name="Maze", grid="S.#\n..G", cells={"G": {"terminal": True}})


def scene_of(app):
    return app.session_state.workspace.scene


def shared_links(app):
    boxes = [element.proto for element in app.get("bidi_component")]
    return [json.loads(box.json)["address"] for box in boxes if box.component_name == "mcpe_link"]


def test_home_leads_to_two_methods_side_by_side_and_keeps_the_users_world(open_page):
    app = open_page("home", world=MAZE, notation="sutton-barto")
    next(button for button in app.button if button.label.startswith("Watch")).click().run()
    scene = scene_of(app)
    assert (scene.page, scene.step.method, scene.notation) == ("step", "first-visit", "sutton-barto")
    assert scene.step.beside.startswith("td0")
    assert app.session_state.workspace.earlier_worlds() == [MAZE]


def test_the_notation_switch_sets_the_scene(open_page):
    app = open_page("home")
    app.button_group(key="scene.notation").set_value("sutton-barto").run()
    assert scene_of(app).notation == "sutton-barto"


def test_share_gives_a_link_to_this_scene(open_page):
    app = open_page("home", world=MAZE, seed=8)
    app.button(key="mcpe-share").click().run()
    app.run()  # as when an experiment finishes behind the dialog
    text = parse_qs(urlsplit(shared_links(app)[0]).query)["scene"][0]
    assert links.decode(Scene, text) == scene_of(app)


def test_a_scene_too_large_for_a_link_is_offered_as_a_file(open_page):
    draw = random.Random(0)
    grid = "\n".join("".join(draw.choices(".#", k=120)) for _ in range(120))
    app = open_page("home", world=GridSpec(grid=grid))
    app.button(key="mcpe-share").click().run()
    assert not shared_links(app)
    assert "too large for a link" in app.info[0].value
    assert app.get("download_button")


def test_a_link_goes_to_its_own_page(open_page):
    app = open_page("home", query={"scene": links.encode(Scene(page="solve", seed=5))})
    assert (scene_of(app).page, scene_of(app).seed) == ("solve", 5)


@pytest.mark.parametrize("kept", [0, 30, -1])
def test_a_cut_link_shows_a_message_and_no_scene(open_page, kept):
    app = open_page("home", world=MAZE, query={"scene": links.encode(Scene(page="home"))[:kept]})
    assert "cut off or altered" in app.error[0].value
    assert not app.title
    app.button[0].click().run()
    assert app.title
    assert scene_of(app).world == MAZE


def test_each_method_has_its_own_colour():
    assert len({theme.method_colour(name) for name in CATALOGUE}) == len(CATALOGUE)
    assert theme.method_colour("td0:alpha=0.5") == theme.method_colour("td0")
