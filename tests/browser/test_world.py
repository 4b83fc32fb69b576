"""The renderer on a bare page, as an offline copy uses it."""

from playwright.sync_api import expect

from mcpe_engine.problems.drawing import drawing
from mcpe_engine.problems.spec import GridSpec, TableSpec
from pages.ui.components import bundle
from pages.ui.world.files import WORLD_FILES

TOUCHED_CELLS = """changes => {
  const watcher = new MutationObserver(() => {});
  watcher.observe(world.picture, {subtree: true, attributes: true, childList: true});
  world.update(changes);
  return [...new Set(watcher.takeRecords().map(r => r.target.closest("[data-state]")?.dataset.state))];
}"""


def draw(page, world, **shown):
    js, css = bundle(*WORLD_FILES)
    page.set_content('<div id="holder" style="width: 1200px; height: 700px"></div>')
    page.add_style_tag(content=css)
    page.add_script_tag(content=js + "\nwindow.createWorld = createWorld;", type="module")
    page.wait_for_function("() => Boolean(window.createWorld)")
    script = "([d, shown]) => { window.world = createWorld(holder, d, {table: true}); world.update(shown); }"
    page.evaluate(script, [drawing(world), shown])


def test_an_update_touches_only_the_cell_that_changed(page):
    values = [0.5] * 900
    draw(page, GridSpec(grid=["." * 30] * 30), values=values, scale={"low": 0, "high": 1})
    values[77] = 0.25
    assert page.evaluate(TOUCHED_CELLS, {"values": values, "lit": 77, "agent": 3, "path": [2, 3]}) == ["77"]
    expect(page.locator('[data-state="77"] .wd-number')).to_have_text("0.25")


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
