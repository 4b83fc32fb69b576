"""How long a lesson's slider takes to redraw, in Chromium: `python -m benchmarks.lessons [PART ...]`.

Each move is to a position that the server has not computed before. The clock runs from the key press until
the explanation has changed, the script has finished, and a frame has been painted with no redraw pending.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from mcpe_engine.lessons.course import course
from mcpe_engine.lessons.reading import Lesson, Part
from mcpe_engine.warm_up import compile_everything
from tests.browser.serving import Server, find_chromium, settle

MOVES = 2
LIMIT_MS = 1000

WATCH = """() => {
    const words = () => document.querySelector('.st-key-learn-explanation').textContent;
    const idle = () => document.querySelector('[data-test-script-state="notRunning"]');
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const before = words();
    window.redrawn = new Promise((resolve) => {
        const begin = async ({ timeStamp }) => {
            while (words() === before || !idle()) await frame();
            await frame();
            let last = performance.now();
            const changes = new MutationObserver(() => frame().then(() => { last = performance.now(); }));
            changes.observe(document.querySelector('.st-key-mcpe-learn'), { subtree: true, childList: true });
            while (performance.now() - last < 120) await frame();
            changes.disconnect();
            resolve(last - timeStamp);
        };
        addEventListener('keydown', begin, { once: true, capture: true });
    });
}"""


def moves(page: Page, url: str, lesson: Lesson, part: Part) -> list[float]:
    assert part.demonstration
    positions, start = part.demonstration.positions, part.demonstration.start
    key = "ArrowRight" if positions.index(start) + MOVES < len(positions) else "ArrowLeft"
    page.goto(f"{url}/learn?lesson={lesson.key}&part={part.key}")
    page.get_by_role("button", name="Just show me").click()
    page.locator(".st-key-learn-explanation").wait_for()
    settle(page)
    page.wait_for_load_state("networkidle")
    times = []
    for _ in range(MOVES):
        page.evaluate(WATCH)
        page.get_by_role("slider").press(key)
        times.append(page.evaluate("window.redrawn"))
    return times


def main() -> None:
    compile_everything()  # fills the compiler's cache, as any earlier start of the app does
    every = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "log") as server,
        sync_playwright() as p,
    ):
        browser = p.chromium.launch(executable_path=find_chromium(p))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        print(f"{'part':20}{'runs':>8}{'slowest, ms':>14}")
        for lesson in course().values():
            assert isinstance(lesson, Lesson)
            for part in lesson.parts:
                demonstration = part.demonstration
                has_slider = demonstration and not isinstance(demonstration.start, str)
                if demonstration and has_slider and part.key in (sys.argv[1:] or [part.key]):
                    times = moves(page, server.url, lesson, part)
                    runs = demonstration.run(demonstration.start).facts.get("runs", "")
                    print(f"{part.key:20}{runs:>8}{max(times):>14.0f}", flush=True)
                    every += times
        browser.close()
    over = sum(time >= LIMIT_MS for time in every)
    print(f"{len(every)} moves: median {statistics.median(every):.0f} ms, slowest {max(every):.0f} ms")
    print(f"{over} took {LIMIT_MS:,} ms or more")


if __name__ == "__main__":
    main()
