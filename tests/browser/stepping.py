"""Driving the player."""

from playwright.sync_api import expect

from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from tests.browser.serving import settle

SPILLING = """() => [...document.querySelectorAll(".wd-number")]
  .filter((text) => text.getBBox().width > text.parentNode.querySelector(".wd-tile").getBBox().width)
  .map((text) => text.textContent)"""


def open_step(page, server, world="gridworld-4x4", seed=0, **step):
    scene = Scene().changed(world=world, seed=seed, step=step)
    page.goto(f"{server}/step?scene={links.encode(scene, scene.out_of_sight())}")
    page.locator(".pl-stepped").wait_for()
    settle(page)
    return scene


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def expect_at(where, episode, frame):
    expect(
        where.locator(f'.pl-stepped[data-episode="{episode}"][data-frame="{frame}"][aria-busy="false"]')
    ).to_be_visible()
