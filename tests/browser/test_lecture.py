from playwright.sync_api import expect

from mcpe_engine.lectures.model import Lecture, Slide
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from pages.ui.step.offline import offline_copy
from tests.browser.serving import settle
from tests.browser.stepping import SPILLING, expect_at, open_step, press

MARKUP = "</script><img src=picture.png>"
CHART = Scene().changed(
    page="compare", world="random-walk", compare={"view": "curves", "methods": ["td0"], "runs": 3}
)
LECTURE = Lecture(
    title=MARKUP,
    slides=[
        Slide(title="Words", caption=MARKUP),
        Slide(title="Stepped", scene=Scene().changed(step={"episodes": f'"{MARKUP}",1\n"{MARKUP}",3'})),
        Slide(title="Chart", scene=CHART),
    ],
)


def click_through(page, where):
    expect(where.locator(".pl-caption")).to_have_text(MARKUP)
    press(page, "PageDown", 4)
    expect(where.locator(".pl-equations")).to_contain_text(f"V({MARKUP}) ← 1 / 1 = 1")
    assert where.locator(".pl img").count() == 0
    press(page, "PageDown")
    expect(where.locator(".pl-figure .scatterlayer .trace").first).to_be_attached()
    press(page, "PageUp")
    expect_at(where, 0, 3)


def test_a_saved_lecture_opens_is_presented_by_clicker_and_is_exported(page, server, tmp_path):
    (tmp_path / "saved.json").write_text(links.to_file(LECTURE), encoding="utf-8")
    page.goto(f"{server}/lecture")
    expect(page.locator(".pl h2")).to_have_text("How good is this policy?")
    page.get_by_role("button", name="Open").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "saved.json")
    expect(page.locator(".pl h2")).to_have_text("Words")
    settle(page)
    page.get_by_role("button", name="Present").click()
    click_through(page, page)
    press(page, "f")
    page.get_by_role("button", name="Offline copy").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text(encoding="utf-8") == offline_copy(LECTURE).html
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("button", name="Download")).to_have_count(0)


def test_an_offline_lecture_works_from_disk_and_in_a_frame_with_no_request(new_page, tmp_path):
    (tmp_path / "lecture.html").write_text(offline_copy(LECTURE).html, encoding="utf-8")
    frame = '<iframe src="lecture.html" sandbox="allow-scripts" width="1200" height="680"></iframe>'
    (tmp_path / "course.html").write_text(frame)
    page, requests = new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    page.goto((tmp_path / "lecture.html").as_uri())
    assert page.title() == MARKUP
    click_through(page, page)
    page.goto((tmp_path / "course.html").as_uri())
    page.frame_locator("iframe").locator(".pl-caption").click()
    click_through(page, page.frame_locator("iframe"))
    assert requests == ["lecture.html", "course.html", "lecture.html"]


def test_an_offline_copy_keeps_numbers_in_their_cells_whatever_the_font(page, tmp_path):
    scene = Scene().changed(world="gridworld-4x4", step={"beside": "td0", "layer": "exact"})
    copy = offline_copy(Lecture(slides=[Slide(title="Exact", scene=scene)]))
    (tmp_path / "lecture.html").write_text(copy.html, encoding="utf-8")
    page.goto((tmp_path / "lecture.html").as_uri())
    page.add_style_tag(content="body { font-family: Verdana, 'DejaVu Sans', monospace; }")
    expect(page.locator(".wd-number").first).to_have_text("−14.0")
    assert page.evaluate(SPILLING) == []


def test_errors_on_one_scale_are_drawn_equally_tall_whatever_their_legends(page, tmp_path):
    compare = {"view": "bias", "methods": ["first-visit", "td0"], "runs": 3, "episodes": 5}
    scene = Scene().changed(page="compare", world="random-walk", compare=compare)
    copy = offline_copy(Lecture(slides=[Slide(title="Bias", scene=scene)]))
    (tmp_path / "lecture.html").write_text(copy.html, encoding="utf-8")
    page.goto((tmp_path / "lecture.html").as_uri())
    plots = page.locator(".nsewdrag")
    expect(plots).to_have_count(3)
    expect(page.locator(".legend")).to_have_count(3)
    expect(plots.nth(2)).to_have_attribute("height", plots.nth(1).get_attribute("height"))


def test_what_is_on_step_goes_into_a_lecture_and_an_offline_copy(page, server, tmp_path):
    open_step(page, server, world="random-walk", episode=2)
    press(page, "ArrowRight", 2)
    page.get_by_role("button", name="Add to lecture").click()
    page.get_by_role("textbox", name="Caption").fill("Two steps in")
    page.get_by_role("button", name="Add", exact=True).click()
    page.wait_for_function("() => localStorage.getItem('mcpe:lecture.own')")
    settle(page)
    page.get_by_role("button", name="Offline copy").click()
    with page.expect_download() as download:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    download.value.save_as(tmp_path / "scene.html")

    page.goto(f"{server}/lecture")
    expect(page.locator(".pl-caption")).to_have_text("Two steps in")
    expect_at(page, 2, 2)
    press(page, "PageDown")
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    shared = links.from_file(Scene, download.value.path().read_bytes())
    assert (shared.page, shared.step.episode, shared.step.frame) == ("step", 2, 3)

    page.goto((tmp_path / "scene.html").as_uri())
    expect_at(page, 2, 2)
    press(page, "Shift+ArrowRight", 11)
    expect_at(page, 12, 0)
    expect(page.locator(".pl-warning")).to_contain_text("goes no further")
    page.locator('.pl-map [data-state="2"]').click()
    expect(page.locator(".pl-past tbody tr")).to_have_count(12)


def test_the_scenes_on_either_side_are_ready_without_the_server(page, server):
    page.goto(f"{server}/lecture")
    page.get_by_label("Scene", exact=True).select_option(label="6. No model? Average the returns")
    page.locator('.pl[data-prepared="6"]').wait_for()
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    press(page, "n")
    expect_at(page, 0, 6)
    press(page, "PageUp")  # one click back undoes one too many, though this scene opens on a number to guess
    expect(page.locator(".pl h2")).to_have_text("No model? Average the returns")
    expect_at(page, 0, 0)
