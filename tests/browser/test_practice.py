import re

import pytest
from playwright.sync_api import expect

from mcpe_engine.exercises.kinds import generate
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from tests.browser.serving import settle
from tests.exercises import by_hand

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def link(server, **practice):
    scene = Scene().changed(page="practice", practice=practice)
    return f"{server}/practice?scene={links.encode(scene, scene.out_of_sight())}"


def button(page, name):
    return page.get_by_role("button", name=name)


def field(page, label):
    return page.get_by_role("textbox", name=label)


def test_a_mistake_is_named_replayed_and_nothing_is_lost(server, page):
    page.goto(link(server, variant=4))
    mistaken = by_hand.typed(by_hand.table(generate("first-visit", "easy", 4).question, "every"))
    field(page, "N(A)").click()
    for cell in ("N(A)", "G(A)", "V(A)", "N(B)", "G(B)", "V(B)"):
        page.keyboard.type(mistaken[cell])
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Every-visit in place of first-visit")).to_be_visible()

    button(page, "Solution").click()
    button(page, "Replay in Step").click()
    expect(page).to_have_url(re.compile("/step$"))
    settle(page)
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(field(page, "V(B), ")).to_have_value(mistaken["V(B)"])
        expect(page.get_by_text("Worked solution")).to_be_visible()
        expect(page.get_by_role("row", name="First-visit MC")).to_contain_text("0 of 1")
        settle(page)


def test_a_shared_question_is_answered_on_a_phone(server, new_page):
    page = new_page(**PHONE)
    page.goto(link(server, kind="td0", difficulty="medium", variant=11))
    question = generate("td0", "medium", 11).question
    for cell, value in by_hand.stepped(question).items():
        field(page, question.labels[cell]).tap()
        page.keyboard.type(str(float(value)).replace(".", ","))
    button(page, "Check").tap()
    expect(page.get_by_text("That is right.")).to_be_visible()

    button(page, "Next").tap()
    expect(page.get_by_text("That is right.")).to_be_hidden()
    settle(page)
    episodes = page.locator(".listing").inner_text()
    page.reload()
    expect(page.locator(".listing")).to_have_text(episodes, use_inner_text=True)
    expect(page.get_by_role("row", name="TD(0) 1 of 1")).to_be_visible()


@pytest.mark.parametrize("kind", ["incremental", "importance"])
def test_the_widest_questions_fit_a_phone(server, new_page, kind):
    page = new_page(**PHONE)
    page.goto(link(server, kind=kind, difficulty="hard"))
    button(page, "Solution").tap()
    expect(page.get_by_text("Worked solution")).to_be_visible()
    expect(page.get_by_role("textbox")).to_have_count(len(generate(kind, "hard", 0).question.blanks))
    for box in (each.bounding_box() for each in page.get_by_role("textbox").all()):
        assert 70 < box["width"] <= 390 - box["x"]
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.parametrize("pauses", [False, True])
def test_a_refresh_keeps_the_cell_that_is_being_typed_in(server, page, pauses):
    page.goto(link(server, variant=4))
    page.wait_for_function("() => window.mcpeTyping")
    field(page, "G(A)").click()
    page.keyboard.type("47/11")
    is_saved = "() => JSON.stringify({...localStorage}).includes('47/11')"
    if pauses:
        page.wait_for_function(is_saved)
    page.reload()
    expect(field(page, "G(A)")).to_have_value("47/11")
    page.wait_for_function(is_saved)
