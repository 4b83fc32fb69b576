"""Stepping in real Chromium: key to paint, autoplay's frame rate, lost presses and the frames held.

Run `python -m benchmarks.stepping`. The targets are a p95 within 33 ms, 60 frames a second and no press lost.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from mcpe_engine.problems.loading import spec_from_data
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.stepping.survey import survey
from mcpe_engine.stepping.timeline import timeline_of
from tests.browser.serving import Server, find_chromium, settle

PRESSES, BURST, PLAY_SECONDS = 120, 500, 4
HELD_KEY_MS = 33

# A press counts as painted in the first task after the frame that follows the cursor's move.
_WATCH_KEYS = """() => {
  const root = document.querySelector(".pl-stepped");
  const pressed = [];
  window.waits = [];
  window.addEventListener("keydown", (event) => pressed.push(event.timeStamp), true);
  new MutationObserver(() => {
    if (root.getAttribute("aria-busy") === "true") return;
    const shown = pressed.splice(0);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => window.waits.push(...shown.map((time) => performance.now() - time));
    requestAnimationFrame(() => port2.postMessage(0));
  }).observe(root, { attributeFilter: ["data-frame"] });
}"""
_COUNT_FRAMES = """(seconds) => new Promise((resolve) => {
  const { dataset } = document.querySelector(".pl-stepped");
  let [start, last, changes] = [null, null, 0];
  const tick = (now) => {
    const place = `${dataset.episode} ${dataset.frame}`;
    if (start !== null && place !== last) changes++;
    [start, last] = [start ?? now, place];
    if (now - start < 1000 * seconds) requestAnimationFrame(tick);
    else resolve((1000 * changes) / (now - start));
  };
  requestAnimationFrame(tick);
})"""


def large_scene(method: str, beside: str | None) -> Scene:
    """Half-way through the first long episode of a random walk across a 30×30 grid."""
    rows = ["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"]
    world = spec_from_data({"grid": "\n".join(rows), "cells": {"G": {"terminal": True}}, "step_reward": -1})
    scene = Scene().changed(world=world, step={"method": method, "beside": beside})
    material = timeline_of(scene).material
    assert material is not None
    number = next(n for n in range(1000) if material.one(n).steps > 30_000)
    frames = len(survey(timeline_of(scene), number).moments)
    return scene.changed(step={"episode": number, "frame": frames * 3 // 4})


def position(page: Page, scene: Scene) -> int:
    """In frames from the start of the scene's episode."""
    shown = page.locator('.pl-stepped[aria-busy="false"]').evaluate("(root) => ({ ...root.dataset })")
    earlier = range(scene.step.episode, int(shown["episode"]))
    return sum(len(survey(timeline_of(scene), n).moments) for n in earlier) + int(shown["frame"])


def measure(page: Page, url: str, name: str, scene: Scene) -> None:
    began = time.perf_counter()
    page.goto(f"{url}/step?scene={links.encode(scene, scene.out_of_sight())}")
    page.locator(".pl-stepped").wait_for()
    opened = time.perf_counter() - began
    settle(page)
    start = position(page, scene)
    page.evaluate(_WATCH_KEYS)
    for _ in range(PRESSES):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(HELD_KEY_MS)
    middle, high = np.percentile(page.evaluate("window.waits"), [50, 95])
    for _ in range(BURST):
        page.keyboard.press("PageDown")
    lost = start + PRESSES + BURST - position(page, scene)
    page.get_by_label("Speed").select_option("60")
    page.get_by_role("button", name="Play").click()
    rate = page.evaluate(_COUNT_FRAMES, PLAY_SECONDS)
    held = page.locator(".pl-stepped").get_attribute("data-held")
    print(f"{name:<34}{opened:>8.1f}{middle:>8.0f}{high:>8.0f}{rate:>8.0f}{lost:>8}{held:>8}", flush=True)


def main() -> None:
    scenes = {
        "4×4, first-visit beside TD(0)": Scene().changed(step={"beside": "td0"}),
        "30×30, first-visit beside TD(0)": large_scene("first-visit", "td0"),
        "30×30, TD(λ) with its traces": large_scene("td-lambda", None),
    }
    print(
        f"{'':<34}"
        + "".join(f"{title:>8}" for title in ("open s", "p50 ms", "p95 ms", "fps", "lost", "held"))
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "log.txt") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        for name, scene in scenes.items():
            with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
                context.set_default_timeout(120_000)
                measure(context.new_page(), server.url, name, scene)


if __name__ == "__main__":
    main()
