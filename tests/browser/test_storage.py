"""Work outlives a refresh and a restart, two tabs do not undo each other, and links open anywhere."""

import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.serving import Server, settle

COMMAND = (sys.executable, "-m", "streamlit", "run", "tests/browser/storage_app.py", "--server.headless=true")


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("lab") / "log.txt", "--server.baseUrlPath=rl/step", command=COMMAND
    ) as lab:
        lab.step = f"{lab.url}/rl/step/step"
        yield lab


def shows(page, text):
    expect(page.get_by_text(text, exact=True)).to_be_visible()


def press(page, button, then):
    page.get_by_role("button", name=button).click()
    shows(page, then)


def saved(page, key, text):
    page.wait_for_function(
        "([key, text]) => localStorage.getItem(key)?.includes(text)", arg=[f"mcpe:{key}", text]
    )


def shared_link(page):
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("img", name="QR code of the link")).to_be_visible()
    return page.get_by_role("textbox", name="Link").input_value()


def test_every_kind_of_change_is_saved_and_outlives_a_refresh(lab, page):
    page.goto(lab.step)
    buttons = [
        "Page callback",
        "Page body",
        "Fragment callback",
        "Fragment body",
        "Fragment body",
        "Then stop",
    ]
    for count, button in enumerate(buttons, 1):
        press(page, button, f"count {count}")
        saved(page, "count", str(count))
    page.reload()
    shows(page, "count 6")


def test_a_restart_loses_nothing_and_a_link_opens_on_the_cold_server(lab, new_page):
    page = new_page()
    page.goto(lab.step)
    press(page, "Paint Maze", "world Maze, seed 0")
    press(page, "Next seed", "world Maze, seed 1")
    press(page, "Page body", "count 1")
    link = shared_link(page)
    assert link.startswith(f"{lab.step}?scene=1.")
    page.keyboard.press("Escape")
    session = page.evaluate("window.mcpeStorage.id")
    lab.stop()
    lab.start()

    stranger = new_page()
    stranger.goto(link)
    shows(stranger, "world Maze, seed 1")
    shows(stranger, "count 0")

    page.wait_for_function("old => window.mcpeStorage.id !== old", arg=session)
    settle(page)
    press(page, "Next seed", "world Maze, seed 2")
    shows(page, "count 1")


def test_a_link_keeps_the_users_world_and_is_not_opened_again_by_a_refresh(lab, new_page):
    lecturer, student = new_page(), new_page()
    lecturer.goto(lab.step)
    press(lecturer, "Paint Garden", "world Garden, seed 0")
    student.goto(lab.step)
    press(student, "Paint Maze", "world Maze, seed 0")
    saved(student, "scene.world", "Maze")

    student.goto(shared_link(lecturer))
    press(student, "Next seed", "world Garden, seed 1")
    saved(student, "scene.seed", "1")
    student.reload()
    shows(student, "world Garden, seed 1")
    student.locator(".st-key-mcpe-world button").click()
    student.get_by_role("dialog").get_by_role("button", name="Maze").click()
    shows(student, "world Maze, seed 1")


def test_two_tabs_keep_their_own_scenes_and_share_what_is_remembered(lab, page):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(lab.step)
        shows(tab, "count 0")
    press(page, "Paint Maze", "world Maze, seed 0")
    press(page, "Page body", "count 1")
    other.wait_for_function("window.mcpeStorage.stale")
    saved(other, "count", "1")
    other.mouse.move(600, 600)
    shows(other, "count 1")
    press(other, "Next seed", "world gridworld-4x4, seed 1")
    saved(other, "scene.seed", "1")

    for tab, scene in ((page, "world Maze, seed 0"), (other, "world gridworld-4x4, seed 1")):
        tab.reload()
        shows(tab, scene)
    third = page.context.new_page()
    third.goto(lab.step)
    shows(third, "world Maze, seed 1")


def test_a_fault_is_a_calm_message(lab, page):
    page.goto(lab.step)
    page.get_by_role("button", name="Fail").click()
    expect(page.get_by_role("alert")).to_contain_text("Your work is kept")
    assert "internal detail" not in page.content()


def test_a_browser_that_refuses_storage_still_works_and_says_so(lab, page):
    page.add_init_script(
        """const setItem = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, text) {
          if (key.startsWith("mcpe")) throw new DOMException("full", "QuotaExceededError");
          setItem.call(this, key, text);
        };"""
    )
    page.goto(lab.step)
    press(page, "Page body", "count 1")
    expect(page.get_by_text("storage is full or switched off")).to_be_visible()


def test_plain_text_stays_text(lab, page):
    texts = [
        f"![x]({lab.url}/x.png) <img src={lab.url}/y.png> [a](b) <b>c</b>",
        f"{lab.url}/z www.lab.invalid s001@lab.invalid",
        "# *a* _b_ `c` $d$ ~~e~~ |f| &amp; \\",
        ":red[a] :smile: :material/home: :streamlit: :+1:",
        "a -> b <- c <-> d -- e >= f <= g ~= h",
        "1. one",
    ]
    page.goto(f"{lab.step}?{urlencode({'say': texts}, doseq=True)}")
    said = page.locator(".st-key-said")
    expect(said.locator("p")).to_have_count(len(texts))
    assert [text.replace("\u2060", "") for text in said.locator("p").all_inner_texts()] == texts
    assert said.locator("p *").count() == 0
