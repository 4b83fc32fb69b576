from playwright.sync_api import expect

from tests.browser.serving import settle

SIDEWAYS = """() => [...document.querySelectorAll('[data-testid="stMain"], .st-key-mcpe-learn *')]
    .filter((e) => ['auto', 'scroll'].includes(getComputedStyle(e).overflowX))
    .filter((e) => e.scrollWidth > e.clientWidth + 1)
    .map((e) => e.className)"""


def test_a_student_on_a_phone_predicts_explores_leaves_and_comes_back(server, new_page):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)

    def tap(name):
        page.get_by_role("button", name=name).tap()

    explanation = page.locator(".st-key-learn-explanation")
    page.goto(f"{server}/learn")
    tap("Dynamic programming and bootstrapping")
    expect(page.locator(".katex-display")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)
    tap("−1.75")
    expect(page.get_by_text("You predicted it")).to_be_in_viewport()
    page.get_by_role("slider").press("ArrowRight")
    expect(explanation).to_contain_text("After sweep 3")
    settle(page)
    assert page.evaluate(SIDEWAYS) == []
    assert page.locator(".katex-error").count() == 0

    tap("Open in Step")
    page.wait_for_url("**/step*")
    expect(explanation).to_have_count(0)
    page.go_back()
    expect(explanation).to_contain_text("After sweep 3")
    page.reload()
    expect(explanation).to_contain_text("After sweep 3")

    tap("Next: Three ways to back up")
    expect(page.get_by_role("heading", name="Three ways to back up")).to_be_in_viewport()
    tap("Just show me")
    expect(page.locator("figcaption")).to_have_text(
        ["DP: target 2.5", "Monte Carlo: target 10", "TD(0): target 3"]
    )
    assert page.evaluate(SIDEWAYS) == []
    page.wait_for_function(
        "Object.values(localStorage).some((value) => value.includes('programming/backups'))"
    )
    page.goto(f"{server}/learn")
    expect(page.get_by_text("✓ Done")).to_have_count(1)

    page.goto(f"{server}/learn?lesson=side-by-side")
    tap("MC: first-visit, given a visit")
    expect(explanation).to_contain_text("First-visit MC is unbiased, given a visit")
