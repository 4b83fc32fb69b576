import io

import openpyxl
from playwright.sync_api import expect

from mcpe_engine.episodes.reading import read_episodes
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from tests.browser.serving import settle

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def answers(page, method):
    return page.locator(".st-key-solve-answers tr", has_text=method).locator("td")


def solve(page, text):
    page.get_by_role("textbox", name="Episodes").fill(text)
    page.get_by_role("button", name="Solve", exact=True).click()


def test_a_student_on_a_phone_finds_their_mistake(server, new_page):
    page = new_page(**PHONE)
    page.goto(f"{server}/solve")
    solve(page, "Episode 1: A → +1 → B → 2 → A → 4 → terminal")
    expect(answers(page, "First-visit MC")).to_have_text(["7", "6"])
    settle(page)
    page.get_by_text("Why is my answer different?").tap()
    page.get_by_role("textbox", name="V(A)").fill("4")
    page.get_by_role("button", name="Explain").tap()
    expect(page.get_by_text("The last visit in place of the first")).to_be_visible()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("element => element.scrollWidth <= element.clientWidth")
    page.reload()
    expect(answers(page, "First-visit MC")).to_have_text(["7", "6"])


def test_a_refresh_keeps_what_is_still_being_typed(server, new_page):
    page = new_page(**PHONE)
    page.goto(f"{server}/solve")
    box = page.get_by_role("textbox", name="Episodes")
    for field, text, value in ((box, "X,3,Y,4", "7"), (page.get_by_role("textbox", name="γ"), "1/2", "5")):
        settle(page)
        field.fill("")
        page.keyboard.type(text)
        page.reload()
        expect(field).to_have_value(text)
        expect(answers(page, "First-visit MC")).to_have_text([value, "4"])


def test_typing_is_solved_at_a_pause_and_never_lands_on_a_shared_link(server, page):
    page.goto(f"{server}/solve")
    settle(page)
    box = page.get_by_role("textbox", name="Episodes")
    box.fill("X,3")
    expect(answers(page, "First-visit MC")).to_have_text(["3"])
    page.keyboard.type(",Y,4")
    expect(answers(page, "First-visit MC")).to_have_text(["7", "4"])
    shared = Scene().changed(page="solve", solve={"text": "Z,9"})
    page.goto(f"{server}/solve?scene={links.encode(shared)}")
    page.wait_for_function("() => window.mcpeTyping && !sessionStorage.getItem('mcpe-draft')")
    settle(page)
    expect(box).to_have_value("Z,9")


def test_a_phone_shows_every_step_and_keeps_the_methods_beside_the_last_state(server, new_page):
    page = new_page(**PHONE)
    page.goto(f"{server}/solve")
    solve(page, ",".join(f"Room{number},1" for number in range(9)))
    expect(answers(page, "First-visit MC")).to_have_count(9)
    assert page.locator(".st-key-solve-steps .table").evaluate("it => it.scrollHeight <= it.clientHeight")
    answers(page, "First-visit MC").last.scroll_into_view_if_needed()
    expect(page.get_by_role("rowheader", name="First-visit MC")).to_be_in_viewport()


def test_a_workbook_goes_in_and_the_downloads_come_out(server, page):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in (["Episode", "State", "Reward"], [1, "NA", 0.5], [1, "007", 2]):
        book.active.append(row)
    book.save(buffer)
    page.goto(f"{server}/solve")
    page.get_by_role("button", name="Upload").click()
    file = {"name": "log.xlsx", "mimeType": "application/octet-stream", "buffer": buffer.getvalue()}
    page.locator("input[type=file]").set_input_files(file)
    expect(answers(page, "First-visit MC")).to_have_text(["2", "5/2"])
    settle(page)
    page.get_by_role("button", name="Download").click()

    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        return started.value.path()

    assert read_episodes(download("The episodes, as CSV")).pairs() == [[("NA", 0.5), ("007", 2)]]
    assert r"\frac{5}{2}" in download("Every method, as LaTeX").read_text()
    assert "V(007) ← 2 / 1 = 2" in download("This solution, to print").read_text(encoding="utf-8")


def test_markup_in_a_state_name_stays_text(server, page):
    names = ["<img src=/picture.png>", "![x](/picture.png)"]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{server}/solve")
    solve(page, '"{}",1,"{}",2'.format(*names))
    expect(answers(page, "First-visit MC")).to_have_count(2)
    page.get_by_text("Why is my answer different?").click()
    for name in names:
        expect(page.get_by_role("columnheader", name=f"V({name})")).to_be_visible()
    expect(page.get_by_test_id("stExpander").get_by_text("picture.png")).to_have_count(2)
    assert not [url for url in requests if "picture.png" in url]
