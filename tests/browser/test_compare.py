"""Compare in a real browser: what needs a pointer, a download or a running clock."""

import csv

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from tests.browser.serving import settle


def open_compare(page, server, world="gridworld-4x4", **view):
    scene = Scene().changed(page="compare", world=world, compare=view)
    page.goto(f"{server}/compare?scene={links.encode(scene, scene.out_of_sight())}")
    settle(page)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value


def test_the_slider_moves_the_maps_by_keyboard_and_survives_a_refresh(page, server):
    open_compare(page, server)
    expect(page.get_by_text("100 episodes · RMS error")).to_have_count(2)
    page.get_by_role("slider", name="Episodes so far").press("Home")
    # Before any episode every estimate is 0, so the error is the RMS of the exact values.
    expect(page.get_by_text("0 episodes · RMS error 18.5", exact=True)).to_have_count(2)
    settle(page)
    page.reload()
    expect(page.get_by_text("0 episodes · RMS error 18.5", exact=True)).to_have_count(2)


def test_a_method_is_edited_in_its_popover_which_stays_open(page, server):
    open_compare(page, server, view="curves", runs=5)
    page.get_by_role("button", name="TD(0), α = 0.1").click()
    alpha = page.get_by_role("textbox", name="Step size α")
    alpha.fill("1/n")
    alpha.press("Enter")
    expect(page.locator(".legendtext", has_text="TD(0), α = 1/n")).to_be_visible()
    expect(alpha).to_be_visible()


def test_a_chart_and_its_data_download(page, server, tmp_path):
    open_compare(page, server, "random-walk", view="curves", methods=("td0:initial=0.5",), runs=5, episodes=3)
    page.get_by_text("Table and downloads").click()
    header, first, *rest = csv.reader(download(page, "Data (CSV)").path().read_text("utf-8-sig").splitlines())
    assert header[:3] == ["Series", "Episodes", "RMS error"]
    assert first[2].startswith("0.2357") and len(rest) == 3
    assert download(page, "Download plot as a PNG").path().read_bytes().startswith(b"\x89PNG")
    download(page, "Chart (HTML)").save_as(tmp_path / "chart.html")
    page.goto((tmp_path / "chart.html").as_uri())
    expect(page.locator(".legendtext")).to_have_text("TD(0), α = 0.1, V₀ = 0.5")


def test_maps_download_as_a_picture_whatever_the_names(page, server):
    name = "</script><img src=x onerror=alert(1)>"
    rows = [{"from": name, "to": "End", "p": 1, "reward": 7.25}]
    open_compare(page, server, {"start": name, "terminal": ["End"], "transitions": rows})
    page.get_by_text("Table and downloads").click()
    picture = Image.open(download(page, "Picture (PNG)").path()).convert("RGB")
    # The one state has the highest value, so in the exact map it is the top colour of the scale.
    exact_map = np.asarray(picture)[:, : picture.width // 4]
    assert (exact_map == (0xFD, 0xE7, 0x25)).all(axis=2).sum() > 5000
    expect(page.locator("img")).to_have_count(0)


def test_a_click_on_a_run_opens_it_in_step(page, server):
    view = {"view": "curves", "methods": ("td0",), "runs": 3, "episodes": 10, "single_runs": True}
    open_compare(page, server, **view)
    point = page.locator(".scatterlayer .points:has(path)").nth(2).locator("path").nth(8)
    expect(point).to_be_visible()
    settle(page)
    # Plotly puts off a hover by up to 50 ms, and drops a click that it falls in. So rest, as a hand would.
    point.hover(force=True)
    expect(page.locator(".hoverlayer .hovertext").first).to_be_attached()
    page.evaluate("new Promise((rested) => setTimeout(rested, 200))")
    page.mouse.down()
    page.mouse.up()
    page.get_by_role("button", name="Open run 3, episode 8, in Step").click()
    page.wait_for_url("**/step")


def test_long_work_shows_progress_and_can_be_stopped(page, server):
    open_compare(page, server, view="curves", methods=("td0",), runs=1000, episodes=150_000)
    expect(page.get_by_text("Working…")).to_be_visible()
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    page.get_by_role("button", name="Fig. 6.2").click()
    expect(page.locator(".legendtext", has_text="Batch TD(0)")).to_be_visible()


def test_rewards_can_change_and_states_be_aliased_in_any_world(page, server):
    open_compare(page, server, "random-walk", view="curves", methods=("td0",), runs=5)
    page.get_by_role("button", name="Vary the world").click()
    page.get_by_text("Rewards change mid-run").click()
    expect(page.locator(".annotation-text")).to_have_text("rewards change")
    for name in "B", "D":
        settle(page)
        box = page.get_by_role("combobox", name="States that look alike").first
        box.fill(name)
        page.get_by_role("option", name=name, exact=True).click()
    expect(page.get_by_text("B and D look alike.")).to_be_visible()


def test_every_view_fits_a_phone(new_page, server):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    for view in "maps", "curves", "bias", "sweep":
        open_compare(page, server, view=view, runs=5)
        expect(page.get_by_text("Table and downloads").first).to_be_visible()
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
