"""What must hold on all pages alike: anybody can use them, and users' text stays text."""

import itertools
import os
import re

import pytest
from playwright.sync_api import expect

from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from tests.browser.serving import ROOT, settle

AXE = ROOT / "node_modules/axe-core/axe.min.js"
# Each page in use, and something of ours that shows once it is drawn.
SCENES = {
    "home": ({"page": "home"}, ".wd-cell"),
    "build": ({"page": "build", "world": "windy"}, ".wd-cell"),
    "step": ({"step": {"beside": "td-lambda", "episode": 3, "frame": 4, "selected": "r1c1"}}, ".pl-stepped"),
    "maps": ({"page": "compare"}, ".wd-cell"),
    "curves": ({"page": "compare", "compare": {"view": "curves"}}, ".js-plotly-plot"),
    "bias": ({"page": "compare", "world": "loop", "compare": {"view": "bias"}}, ".js-plotly-plot"),
    "lecture": ({"page": "lecture"}, "text=How good is this policy? >> visible=true"),
    "solve": ({"page": "solve"}, "text=How it was read"),
    "lessons": ({"page": "learn"}, "text=Off-policy evaluation"),
    "lesson": ({"page": "learn", "learn": {"lesson": "bias-variance", "revealed": True}}, ".js-plotly-plot"),
    "practice": ({"page": "practice"}, "input[type=text]"),
    "teach": ({"page": "teach"}, "text=Question 1"),
}


def show(page, server, fields, ready):
    scene = Scene().changed(**fields)
    path = "" if scene.page == "home" else scene.page
    page.goto(f"{server}/{path}?scene={links.encode(scene, scene.out_of_sight())}")
    page.locator(ready).first.wait_for()
    settle(page)


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways(new_page, server, name, scheme, width):
    if not AXE.exists():
        give_up = pytest.fail if os.environ.get("MCPE_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("No axe-core: run `npm install`.")
    size = {"width": width, "height": 720}
    page = new_page(color_scheme=scheme, viewport=size, reduced_motion="reduce")
    show(page, server, *SCENES[name])
    page.add_script_tag(path=AXE)
    page.wait_for_function("document.getAnimations().every((each) => each.playState !== 'running')")
    found = page.evaluate("axe.run('[data-testid=stMain]')")["violations"]
    serious = [
        (fault["id"], node["html"][:200], node["failureSummary"][:300])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]
    assert not serious
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth")


# Relative addresses: if one were ever fetched, it would be from the test's own server.
MARKUP = ["<img src=/lure>", "![x](/lure)", "<a href=/lure>y</a>", "$z$ **b** :red[c]"]
WORLD = {
    "name": MARKUP[1],
    "start": MARKUP[0],
    "terminal": [MARKUP[3]],
    "transitions": [
        {"from": state, "action": action, "to": following, "p": 1, "reward": reward}
        for state, following in itertools.pairwise(MARKUP)
        for reward, action in enumerate(MARKUP[:2])
    ],
}


@pytest.mark.parametrize(
    ("fields", "ready"),
    [
        ({"page": "build"}, ".wd-cell"),
        ({"step": {"beside": "dp", "episode": 2, "frame": 7, "selected": MARKUP[0]}}, ".pl-stepped"),
        ({"page": "compare"}, ".wd-cell"),
        ({"page": "compare", "compare": {"view": "curves", "state": MARKUP[0]}}, ".js-plotly-plot"),
        ({"page": "compare", "compare": {"view": "bias", "state": MARKUP[2]}}, ".js-plotly-plot"),
    ],
    ids=["build", "step", "maps", "curves", "bias"],
)
def test_markup_in_a_world_stays_text(page, server, fields, ready):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show(page, server, {"world": WORLD, **fields}, ready)
    expect(page.get_by_text(re.compile("<img src|<a href")).first).to_be_attached()
    expect(page.locator('[src*="lure"], [*|href*="lure"]')).to_have_count(0)
    assert not [url for url in requests if "/lure" in url]


def test_markup_in_a_file_name_stays_text(page, server):
    show(page, server, {"page": "build"}, ".wd-cell")
    page.get_by_role("button", name=re.compile("Open$")).first.click()
    name = "![x](lure) <img src=lure>.yaml"
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": b"["})
    expect(page.get_by_test_id("stAlertContainer")).to_be_visible()
    expect(page.locator('[src*="lure"]')).to_have_count(0)


def test_a_painted_world_is_stepped_and_compared(page, server):
    show(page, server, {"page": "build"}, ".wd-cell")
    tile = page.locator('[data-state="5"] .wd-tile').bounding_box()
    page.mouse.click(tile["x"] + tile["width"] / 2, tile["y"] + tile["height"] / 2)
    expect(page.locator(".wd-number")).to_have_count(13)
    expect(page.locator(".canvas")).to_have_attribute("aria-busy", "false")
    settle(page)
    exact = page.locator(".wd-number").all_text_contents()

    page.get_by_role("button", name="Step through it").click()
    player = page.locator(".pl-stepped")
    expect(player.locator(".wd-number")).to_have_count(13)
    for key, frame in ("ArrowRight", "1"), ("PageDown", "2"), ("ArrowLeft", "1"), ("PageUp", "0"):
        page.keyboard.press(key)
        expect(player).to_have_attribute("data-frame", frame)

    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".wd-number")).to_have_count(4 * 13)
    assert page.locator(".wd-number").all_text_contents()[:13] == exact
