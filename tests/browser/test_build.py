import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mcpe_engine.problems.loading import parse_spec
from tests.browser.serving import settle

CORRIDOR = "name: Hall\ngrid: [S..G, ....]\ncells: {G: {terminal: true}}\nstep_reward: -1\npolicy: optimal"

# Holds back what the page sends to the server until the test lets it go.
LAG = """
const send = WebSocket.prototype.send;
window.held = null;
WebSocket.prototype.send = function (data) {
  if (window.held) window.held.push(() => send.call(this, data));
  else send.call(this, data);
};
window.release = () => { const held = window.held; window.held = null; held.forEach((go) => go()); };
"""


@pytest.fixture
def build(page, server):
    page.add_init_script(LAG)
    page.goto(f"{server}/build")
    expect(page.locator(".wd-cell")).to_have_count(16)
    settle(page)
    return page


def click(page, name):
    page.get_by_role("button", name=re.compile(rf"^(\w+ )?{name}$")).first.click()


def upload(page, text):
    click(page, "Open")
    file = {"name": "world.yaml", "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def open_corridor(page):
    upload(page, CORRIDOR)
    expect(page.locator(".wd-cell")).to_have_count(8)
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def centres(page):
    boxes = [tile.bounding_box() for tile in page.locator(".wd-tile").all()]
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def saved(page):
    expect(page.locator(".canvas")).to_have_attribute("aria-busy", "false")
    settle(page)
    with page.expect_download() as download:
        click(page, "Save")
    return parse_spec(Path(download.value.path()).read_text(encoding="utf-8"))


def figures(page):
    return page.get_by_test_id("stMetricValue")


def test_values_follow_the_brush_and_undo_and_survive_a_refresh(build):
    open_corridor(build)
    expect(figures(build)).to_have_text(["−3", "3 steps"])
    cells = centres(build)
    drag(build, cells[1], cells[2])
    expect(figures(build)).to_have_text(["−5", "5 steps"])
    expect(build.locator('[data-state="0"] .wd-number')).to_have_text("−5.00")
    build.keyboard.press("Control+z")
    expect(figures(build)).to_have_text(["−3", "3 steps"])
    click(build, "Redo")
    assert saved(build).rows == ["S##G", "...."]
    build.reload()
    expect(figures(build)).to_have_text(["−5", "5 steps"])


def test_no_stroke_of_any_tool_is_lost_under_lag(build):
    cells = centres(build)
    build.evaluate("window.held = []")
    strokes = [("Wall", 1, 3), ("Erase", 2, 2), ("Start", 12, 12), ("Terminal", 4, 4), ("Reward", 5, 6)]
    for tool, start, end in [*strokes, ("Wind", 7, 11), ("Teleport", 8, 14), ("Arrow", 12, 14)]:
        click(build, tool)
        drag(build, cells[start], cells[end])
    expect(build.locator(".canvas")).to_have_attribute("aria-busy", "true")
    build.evaluate("window.release()")
    spec = saved(build)
    assert spec.rows == ["G#.#", "ARRW", "T..W", "S..G"]
    assert (spec.cells["A"].reward, spec.cells["R"].reward, spec.cells["T"].teleport) == (1, -5, "r3c2")
    assert spec.policy.split()[3] == ">>>."


def test_painting_by_keyboard(build):
    build.get_by_role("application").focus()
    for key in ["ArrowDown", "Shift+ArrowRight", "ArrowDown", "2", "Space"]:
        build.keyboard.press(key)
    assert saved(build).rows == ["G...", "##..", ".S..", "...G"]


def test_a_broken_file_or_setting_keeps_the_world(build):
    open_corridor(build)
    click(build, "Reward")
    build.locator(".settings:visible input").fill("lots")
    build.mouse.click(*centres(build)[1])
    expect(build.locator(".refusal")).to_contain_text("'lots' is not a number")
    upload(build, "grid: [.., .]")
    expect(build.get_by_role("dialog")).to_contain_text("row 2 has 1 cells")
    build.keyboard.press("Escape")
    assert saved(build) == parse_spec(CORRIDOR)


def type_in_table(page, row, across, text):
    table = page.get_by_test_id("stDataFrame").last
    box = table.bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] * across, box["y"] + 35 * (row + 1.5), delay=60)
    editor = page.locator(".gdg-input")
    editor.fill(text)
    editor.press("Enter")
    expect(editor).to_have_count(0)


def test_a_table_waits_until_its_probabilities_add_up(build):
    click(build, "New")
    click(build, "A new table of transitions")
    expect(figures(build).first).to_have_text("1.5")
    expect(build.get_by_role("dialog")).to_have_count(0)
    settle(build)
    type_in_table(build, 0, 0.68, "1/4")
    expect(build.get_by_text("add up to 0.75")).to_be_visible()
    expect(figures(build).first).to_have_text("1.5")
    type_in_table(build, 1, 0.68, "3/4")
    expect(figures(build).first).to_have_text("0.75")
    click(build, "Undo")
    expect(figures(build).first).to_have_text("1.5")


def test_probabilities_by_state(build):
    open_corridor(build)
    build.get_by_role("button", name="Edit", exact=True).last.click()
    expect(build.get_by_role("dialog").get_by_test_id("stDataFrame")).to_be_visible()
    settle(build)
    type_in_table(build, 0, 0.92, "1/2")
    type_in_table(build, 0, 0.5, "0.5")
    # Streamlit's table hands over an edit a moment after it is made, with no sign of having done so.
    build.get_by_role("button", name="Apply").click(delay=1000)
    expect(build.get_by_role("dialog")).to_have_count(0)
    assert saved(build).behaviour["r0c0"] == {"down": 0.5, "right": 0.5}


def test_painting_by_touch_on_a_phone(new_page, server):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    page.goto(f"{server}/build")
    settle(page)
    page.locator('[data-state="5"]').tap()
    expect(page.locator(".wd-cell")).to_have_count(15)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
