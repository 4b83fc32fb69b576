"""The renderer on a bare page, as an offline copy uses it."""

import pytest
from playwright.sync_api import expect

from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.problems.drawing import drawing, drawing_of_episodes
from mcpe_engine.problems.spec import GridSpec, TableSpec
from pages.ui.components import bundle
from pages.ui.world.files import WORLD_FILES
from tests.browser.stepping import SPILLING

TOUCHED_CELLS = """changes => {
  const watcher = new MutationObserver(() => {});
  watcher.observe(world.picture, {subtree: true, attributes: true, childList: true});
  world.update(changes);
  return [...new Set(watcher.takeRecords().map(r => r.target.closest("[data-state]")?.dataset.state))];
}"""


COLLISIONS = """() => {
  const boxes = (selector) => [...document.querySelectorAll(selector)].map((part) => {
    const {left, right, top, bottom, height} = part.getBoundingClientRect();
    const leading = part.tagName === "text" ? height / 5 : 0;
    return {part, left, right, top: top + leading, bottom: bottom - leading};
  });
  const touch = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const all = boxes(".wd-label, .wd-tile, .wd-axis");
  return boxes(".wd-label")
    .filter((label) => all.some((other) => other.part !== label.part && touch(label, other)))
    .map((label) => label.part.textContent);
}"""
CROWDED = [
    "A,1,B,2,A,4\nB,0,A,2\nB,3",
    "S1,-1,S2,-1,S1,5\nS2,-2,S3,10",
    "S,0,A,0\nS,0,A,4\nS,1,B,2\nS,1,B,6\nS,2,C,0\nS,2,C,8\nS,3,D,5\nS,3,D,7",
]


def draw(page, world, size=(1200, 700), **shown):
    js, css = bundle(*WORLD_FILES)
    page.set_content(f'<div id="holder" style="width: {size[0]}px; height: {size[1]}px"></div>')
    page.add_style_tag(content=css)
    page.add_script_tag(content=js + "\nwindow.createWorld = createWorld;", type="module")
    page.wait_for_function("() => Boolean(window.createWorld)")
    script = "([d, shown]) => { window.world = createWorld(holder, d, {table: true}); world.update(shown); }"
    page.evaluate(script, [world if isinstance(world, dict) else drawing(world), shown])


def test_an_update_touches_only_the_cell_that_changed(page):
    values = [0.5] * 900
    draw(page, GridSpec(grid=["." * 30] * 30), values=values, scale={"low": 0, "high": 1})
    values[77] = 0.25
    assert page.evaluate(TOUCHED_CELLS, {"values": values, "lit": 77, "agent": 3, "path": [2, 3]}) == ["77"]
    expect(page.locator('[data-state="77"] .wd-number')).to_have_text("0.25")


def test_halves_round_up_and_the_path_covers_no_number(page):
    draw(page, GridSpec(grid=[".", "."]), size=(200, 160), values=[-0.925, -0.125], path=[0, 1])
    expect(page.locator(".wd-number")).to_have_text(["−0.93", "−0.13"])
    path, number = (page.locator(part).first.bounding_box() for part in (".wd-path", ".wd-number"))
    assert path["x"] + path["width"] / 2 + 1 < number["x"]


def test_a_number_outside_the_scale_keeps_its_decimals_and_stays_in_its_cell(page):
    draw(page, GridSpec(grid=".."), size=(200, 160), values=[-0.02, -12.25], scale={"low": 0, "high": 1})
    expect(page.locator(".wd-number")).to_have_text(["−0.02", "−12.25"])
    assert page.evaluate(SPILLING) == []


@pytest.mark.parametrize(("height", "seen"), [(103, ["+10", "3.00"]), (87, ["r+10"])])
def test_in_a_small_cell_a_reward_cannot_be_taken_for_the_value(page, height, seen):
    draw(page, GridSpec(grid=["SR", ".."], cells={"R": {"reward": 10}}), (200, height), values=[3] * 4)
    expect(page.locator('[data-state="1"] text:visible')).to_have_text(seen)


def test_no_data_is_empty_and_zero_is_not(page):
    draw(page, GridSpec(grid="..."), values=[None, 0, -1])
    expect(page.locator(".wd-number")).to_have_text(["", "0.00", "−1.00"])
    page.get_by_role("button", name="Table").click()
    expect(page.locator("td")).to_have_text(["no data", "0", "−1"])


def test_markup_in_a_name_stays_text(page):
    name = "<b>A</b>"
    rows = [{"from": name, "action": action, "to": "End"} for action in (name, "other")]
    draw(page, TableSpec(transitions=rows, terminal="End"), values=[1, 0])
    page.locator('[data-state="0"]').hover()
    expect(page.locator(".wd-readout")).to_have_text(f"{name}: 1, start")
    page.get_by_role("button", name="Table").click()
    expect(page.locator("tbody th").first).to_have_text(name)
    expect(page.locator("b")).to_have_count(0)


@pytest.mark.parametrize("text", CROWDED)
def test_edge_labels_cover_nothing_and_states_keep_their_names(page, text):
    picture = drawing_of_episodes(parse_episodes(text))
    for size in [(366, 170), (366, 260), (480, 300), (900, 480)]:
        draw(page, picture, size)
        assert page.evaluate(COLLISIONS) == []
        expect(page.locator(".wd-name")).to_have_count(len(picture["names"]))
    assert page.locator(".wd-label").count() >= sum(bool(edge["reward"]) for edge in picture["edges"])
