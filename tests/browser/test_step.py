import pytest
from playwright.sync_api import expect

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.problems.loading import build_problem
from tests.browser.serving import settle
from tests.browser.stepping import expect_at, open_step, press

OVERFLOW = """() => { const main = document.querySelector('[data-testid="stMain"]');
  return [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight]; }"""
HIDDEN_HEIGHTS = "(parts) => parts.map((part) => part.scrollHeight - part.clientHeight)"


def on_screen(page):
    return [
        *page.locator(".pl-maps, .pl-strip, .pl-said, .pl-ledger").all_text_contents(),
        page.locator(".pl-code").inner_html(),
    ]


def test_keys_step_on_and_back_to_exactly_what_was_there(page, server):
    open_step(page, server, episodes="A,1,B,2,A,4\nA,5")
    press(page, "ArrowRight", 7)
    expect(page.locator(".pl-equations")).to_contain_text("V(A) ← 7 / 1 = 7")
    expect(page.locator(".pl-spoken")).to_contain_text("V(A) ← 7 / 1 = 7")
    before = on_screen(page)
    press(page, "PageDown", 2)
    expect(page.locator(".pl-sentence")).to_contain_text("repeat visit is skipped")
    expect(page.locator(".pl-skipped")).to_have_text(["A", "4"])
    press(page, "PageDown", 4)
    expect(page.locator(".pl-equations")).to_contain_text("V(A) ← 12 / 2 = 6")
    page.locator('.pl-map [data-state="0"]').click()
    expect(page.locator(".pl-past td:nth-child(2)")).to_have_text(["Gₜ = 5", "Gₜ = 7"])
    page.get_by_role("button", name="Close").click()
    page.mouse.move(0, 0)
    press(page, "PageUp", 3)
    press(page, "ArrowLeft", 3)
    expect_at(page, 0, 7)
    assert on_screen(page) == before
    page.get_by_role("button", name="Source").click()
    expect(page.locator(".pl-sheet")).to_contain_text("V[s] = G[s] / N[s]")


def test_no_press_is_lost_across_windows_and_the_place_survives_a_refresh(page, server):
    open_step(page, server, beside="td0")
    # First-visit MC makes a frame for the start, and three for each step.
    starts = 3 * sample_episodes(build_problem("gridworld-4x4"), 60).offsets + range(61)
    episode = int((starts <= 300).sum()) - 1
    page.evaluate("""() => { for (let n = 0; n < 350; n++) document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key: n < 325 ? "ArrowRight" : "PageUp", bubbles: true })); }""")
    expect_at(page, episode, 300 - starts[episode])
    assert page.evaluate(OVERFLOW) == [0, 0]
    page.get_by_label("Go to episode").fill("500")
    press(page, "Enter")
    press(page, "Shift+ArrowLeft")
    press(page, "ArrowDown")
    expect_at(page, 498, 1)
    page.wait_for_function(
        """() => /"episode":498,"frame":1,/.test(sessionStorage.getItem("mcpe:scene.step"))"""
    )
    page.reload()
    expect_at(page, 498, 1)


def test_a_refresh_keeps_a_press_that_the_server_has_not_heard_of(page, server):
    open_step(page, server, episodes="A,1,B,2", beside="td0")
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    press(page, "ArrowRight", 3)
    page.reload()
    expect_at(page, 0, 3)
    expect(page.locator(".pl-panel")).to_have_count(2)


@pytest.mark.parametrize("world", ["aima-4x3", "mars-rover", "random-walk"])
def test_the_longest_pseudocode_is_whole_side_by_side_on_a_projector(page, server, world):
    open_step(page, server, world=world, method="ordinary-is", beside="weighted-is", episode=3)
    press(page, "ArrowDown")
    expect(page.locator(".pl-equations").first).to_contain_text("ρ =")
    for _ in ("on the page", "presented"):
        assert page.locator(".pl-code, .pl-said").evaluate_all(HIDDEN_HEIGHTS) == [0] * 4
        press(page, "f")


def test_a_chain_runs_across_the_screen_and_can_be_read_from_the_back(page, server):
    open_step(page, server, world="random-walk", layer="exact")
    press(page, "f")
    page.wait_for_function("() => document.querySelector('.wd-stage').clientWidth > 1200")
    size = page.locator(".wd-number").first.evaluate("(text) => parseFloat(getComputedStyle(text).fontSize)")
    assert size >= 28


def test_the_table_has_no_row_for_a_teleport_that_nobody_stands_on(page, server):
    cells = {"T": {"teleport": "r0c2"}, "G": {"terminal": True}}
    open_step(page, server, world={"grid": "ST.G", "cells": cells})
    expect(page.locator(".pl-ledger tbody th")).to_have_text(["r0c0", "r0c2"])


def test_autoplay_holds_a_bounded_number_of_frames(page, server):
    open_step(page, server, world="ab", stride="episode")
    page.get_by_label("Speed").select_option("60")
    press(page, " ")
    page.wait_for_function("() => document.querySelector('.pl-stepped').dataset.episode > 300")
    assert int(page.locator(".pl-stepped").get_attribute("data-held")) < 300


@pytest.mark.parametrize(("motion", "offered"), [("no-preference", "Pause"), ("reduce", "Play")])
def test_home_s_button_starts_it_playing_unless_motion_is_reduced(new_page, server, motion, offered):
    page = new_page(reduced_motion=motion)
    page.goto(server)
    page.get_by_role("button", name="Watch").click()
    expect(page.locator(".pl-play")).to_have_text(offered)


def test_a_number_stays_hidden_until_the_next_press(page, server):
    open_step(page, server, method="td0:alpha=0.5", episodes="A,74")
    press(page, "f")
    press(page, "g")
    press(page, "PageDown")
    expect(page.locator(".pl-equations")).to_contain_text("V(A) ← ?")
    assert "37" not in page.locator(".pl").text_content()
    assert page.locator(".pl-presenting").evaluate("(root) => root.scrollHeight") == 720
    press(page, "PageDown")
    expect(page.locator(".pl-equations")).to_contain_text("= 37")


@pytest.mark.parametrize(
    ("world", "keys", "path"),
    [
        ("random-walk", ["Up", "Left", "Right", "Right", "Right", "Right"], "C B C D E Right"),
        (
            "aima-4x3",
            ["Down", "Up", "Up", "Right", "Right", "Down", "Right"],
            "r2c0 r1c0 r0c0 r0c1 r0c2 r1c2 r1c3",
        ),
    ],
)
def test_the_keys_steer_the_agent_by_possible_moves_only(page, server, world, keys, path):
    open_step(page, server, world=world)
    press(page, "s")
    for key in keys:
        press(page, f"Arrow{key}")
    expect(page.get_by_text("steered, not sampled")).to_be_visible()
    press(page, "ArrowDown")
    expect(page.locator(".pl-strip tr:nth-child(2) td:not(:empty)")).to_have_text(path.split())


def test_a_phone_steps_by_touch_without_scrolling_sideways(new_page, server):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    open_step(page, server, world="gridworld-5x5", beside="td0")
    expect(page.locator(".pl-refused")).to_contain_text("may never end")
    expect(page.locator(".pl-map:visible")).to_have_count(1)
    page.get_by_role("button", name="Forward", exact=True).tap()
    expect_at(page, 0, 1)
    assert page.evaluate(OVERFLOW)[0] == 0


def test_the_notation_switch_keeps_the_place_and_the_keys(page, server):
    open_step(page, server, episodes="A,1,B,2")
    press(page, "ArrowRight", 3)
    page.locator(".st-key-scene-notation button").last.click()
    expect(page.locator(".pl-equations")).to_contain_text("G1 = R2")
    settle(page)
    press(page, "ArrowRight")
    expect_at(page, 0, 4)


def test_a_click_in_the_same_instant_as_a_step_is_not_lost_and_sees_that_step(page, server):
    open_step(page, server, episodes="A,1,B,2")
    page.get_by_role("button", name="Add to lecture").evaluate("""(button) => {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
        button.focus();
        button.click(); }""")
    page.get_by_role("button", name="Add", exact=True).click()
    page.wait_for_function("""() => /"frame":1,/.test(localStorage.getItem("mcpe:lecture.own"))""")


def test_the_header_names_no_world_over_typed_episodes_and_leads_back_to_one(page, server):
    open_step(page, server, episodes="A,1,B,2")
    page.get_by_role("button", name="Typed episodes").click()
    page.get_by_role("button", name="4×4 gridworld").click()
    expect(page.locator(".pl-of-grid")).to_be_visible()


def test_a_click_that_waits_for_a_slow_server_is_made_once(page, server):
    open_step(page, server, episodes="A,1,B,2")
    page.evaluate("""() => { const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 400); };
        window.clicks = 0;
        document.addEventListener("click", () => window.clicks++, true); }""")
    press(page, "ArrowRight")
    page.locator(".st-key-scene-notation button").last.click()
    expect(page.locator(".pl-strip")).to_contain_text("Rt+1")
    expect_at(page, 0, 1)
    assert page.evaluate("window.clicks") == 1
