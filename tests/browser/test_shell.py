"""The whole app as a new user meets it: Home, Share, and a painted world through a restart."""

import re

from playwright.sync_api import expect

from tests.browser.serving import Server, settle


def player(page):
    return page.locator('.pl-stepped[aria-busy="false"]')


def share(page):
    page.get_by_role("button", name="Share", exact=True).click()
    return page.get_by_role("textbox", name="Link").input_value()


def test_one_click_from_home_sets_something_moving(page, server):
    page.goto(server)
    page.get_by_role("button", name="Watch Monte Carlo and TD learn").click()
    expect(page).to_have_url(f"{server}/step")
    expect(page.locator(".pl-stepped")).to_have_attribute("data-frame", re.compile("^[2-9]"))


def test_a_link_and_a_refresh_show_the_very_step_on_screen(new_page, server):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{server}/step")
    player(page).wait_for()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(player(page)).not_to_have_attribute("data-frame", "0")
    link = share(page)
    on_screen = player(page).inner_text()
    page.get_by_role("button", name="Copy link").click()
    assert page.evaluate("navigator.clipboard.readText()") == link
    assert len(link) < 500

    student = new_page()
    student.goto(link)
    page.reload()
    for tab in (student, page):
        expect(player(tab)).to_have_text(on_screen, use_inner_text=True)


def test_work_outlives_a_restart_and_its_link_opens_on_the_cold_server(new_page, tmp_path):
    page = new_page()
    with Server(tmp_path / "log.txt") as server:
        page.goto(f"{server.url}/build")
        page.get_by_role("button", name="Wall", exact=True).click()
        page.locator('[data-state="5"] .wd-tile').click(force=True)
        expect(page.locator(".wd-cell[data-state]")).to_have_count(15)
        page.wait_for_function("localStorage.getItem('mcpe:scene.world')?.includes('#')")
        link = share(page)
        page.keyboard.press("Escape")
        session = page.evaluate("window.mcpeStorage.id")
        typist = new_page()
        typist.goto(f"{server.url}/solve")
        episodes = typist.get_by_role("textbox", name="Episodes, one a line")
        episodes.fill("half,1,typed,2")
        settle(typist)
        server.stop()
        expect(episodes).to_be_disabled()
        server.start()

        student = new_page()
        student.goto(link)
        expect(student.locator(".wd-cell[data-state]")).to_have_count(15)
        page.wait_for_function("old => window.mcpeStorage.id !== old", arg=session)
        settle(page)
        assert share(page) == link
        expect(episodes).to_be_focused()
        episodes.blur()
        typist.wait_for_function("localStorage.getItem('mcpe:scene.solve')?.includes('half,1,typed,2')")


def test_the_toolbar_leaves_a_phone_its_menu(new_page, server):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    page.goto(server)
    settle(page)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebar").get_by_role("link", name="Solve").tap()
    expect(page).to_have_url(f"{server}/solve")


def test_scripts_are_sent_compressed_and_unchanged(page, server):
    script = re.search(r"static/js/index[^\"]+", page.request.get(server).text())[0]
    packed = page.request.get(f"{server}/{script}")
    plain = page.request.get(f"{server}/{script}", headers={"Accept-Encoding": "identity"})
    assert (packed.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert packed.body() == plain.body()
