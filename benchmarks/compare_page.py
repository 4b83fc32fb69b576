"""From a slider's key press to the redrawn chart, in Chromium, with 1,000 runs.

Each new α is a new experiment: nothing is cached. The last line repeats it while another user runs the
largest experiment that the app allows.
"""

import statistics
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from tests.browser.serving import Server, find_chromium, settle

PRESSES = 7
BOTH = ("first-visit", "td0:alpha=0.01")
CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "α, learning curves": ("Step size α", {"view": "curves"}),
    "α, bias and variance": ("Step size α", {"view": "bias"}),
    "episodes, histogram": ("Episodes so far", {"view": "bias", "at": 20}),
    "episodes, maps": ("Episodes so far", {"view": "maps", "at": 20, "averaged": True}),
}

# Resolves with the time from the next key press to the first frame in which the drawing has changed.
WATCH = """() => {
  const drawn = () => {
    const plot = document.querySelector(".js-plotly-plot .scatterlayer");
    if (plot) return [...plot.querySelectorAll("path")].map((path) => path.getAttribute("d")).join();
    const hosts = [...document.querySelectorAll('[class*="st-key-compare-map"] *')];
    return hosts.map((host) => host.shadowRoot?.querySelector("svg")?.textContent ?? "").join("");
  };
  const before = drawn();
  window.redrawn = new Promise((resolve) => {
    addEventListener("keydown", (press) => {
      const look = () => {
        const now = drawn();
        if (now && now !== before) resolve(performance.now() - press.timeStamp);
        else requestAnimationFrame(look);
      };
      look();
    }, { once: true, capture: true });
  });
}"""


def open_scene(page: Page, url: str, seed: int = 0, **view: Any) -> None:
    scene = Scene().changed(page="compare", seed=seed, compare={"methods": BOTH, "runs": 1000} | view)
    page.goto(f"{url}/compare?scene={links.encode(scene, scene.out_of_sight())}")
    settle(page)


def waits(page: Page, slider: str) -> str:
    page.get_by_text("Table and downloads").first.wait_for()
    times = []
    for _ in range(PRESSES):
        settle(page)
        page.wait_for_timeout(600)
        page.evaluate(WATCH)
        page.get_by_role("slider", name=slider).press("ArrowRight")
        times.append(page.evaluate("window.redrawn"))
    return f"median {statistics.median(times):4.0f} ms, worst {max(times):4.0f} ms"


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "log") as server,
        sync_playwright() as tool,
    ):
        browser = tool.chromium.launch(executable_path=find_chromium(tool))
        page, other = (browser.new_page(viewport={"width": 1280, "height": 720}) for _ in range(2))
        page.set_default_timeout(120_000)
        print("4×4 gridworld, first-visit MC and TD(0), 1,000 runs of 100 episodes")
        for name, (slider, view) in CASES.items():
            open_scene(page, server.url, **view)
            print(f"{name:36}{waits(page, slider)}")
        open_scene(page, server.url, seed=1, view="curves")
        open_scene(other, server.url, view="curves", methods=("td0",), episodes=150_000)
        other.get_by_text("Working…").wait_for()
        measured = waits(page, "Step size α")
        overlapped = other.get_by_text("Working…").is_visible()
        print(
            f"{'α, beside the largest experiment':36}{measured}{'' if overlapped else ' (it finished early)'}"
        )
        browser.close()


if __name__ == "__main__":
    main()
