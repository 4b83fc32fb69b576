import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.serving import Server, find_chromium

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright)
        if chromium is None:
            give_up = pytest.fail if os.environ.get("MCPE_REQUIRE_BROWSER") == "1" else pytest.skip
            give_up("No Chromium: run `playwright install chromium`, or set MCPE_CHROMIUM to one.")
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def shared_server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "log.txt") as running:
        yield running


@pytest.fixture
def server(shared_server):
    """The app's address. An exception in a page, which its user sees only as a message, fails the test."""
    start = len(shared_server.log.read_text())
    yield shared_server.url
    logged = shared_server.log.read_text()[start:]
    assert "Uncaught app execution" not in logged, logged


@pytest.fixture
def new_page(browser):
    """Open a page as a new user. A request to the outside or a JavaScript error fails the test."""
    contexts, faults = [], []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and parts.hostname not in ("127.0.0.1", "localhost")

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def new_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        context.set_default_timeout(PATIENCE_MS)
        context.route(is_outside, refuse)
        context.on("weberror", lambda event: faults.append(f"JavaScript error: {event.error}"))
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
