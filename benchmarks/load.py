"""A class on one server: everyone opens a link within 20 s, then changes something every 20 s.

Run `python -m benchmarks.load`, or with `--soak 600` for the ten-minute soak. It starts its own server
on loopback, and exits non-zero if a target is missed.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.visitor import Visitor
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from pages.ui.work import BUDGET
from tests.browser.serving import Server

PERIOD = 20.0
LONE_CHANGES = 24
MOST_SLOWDOWN = 10
MOST_MEGABYTES = 1500
MOST_GROWTH = 0.1
LONGEST_STOP = 30

SCENES = {
    "step": Scene(page="step", world="aima-4x3").changed(step={"beside": "td0:alpha=0.1"}),
    "compare": Scene(page="compare", world="random-walk"),
}


async def change_something(visitor: Visitor, page: str, user: int, turn: int) -> float:
    """Each user's seeds are their own, so that no other user's work can serve them."""
    if turn % 2:
        return await visitor.choose("scene.notation", turn // 2 + 1)
    return await visitor.set("scene.seed", double_value=user * 10_000 + turn + 1)


@dataclass
class Tally:
    opens: list[float] = field(default_factory=list)
    changes: list[tuple[float, float]] = field(default_factory=list)
    """When each began, and how long it took."""
    errors: Counter[str] = field(default_factory=Counter)

    def waits(self, start: float = 0, stop: float = float("inf")) -> list[float]:
        return [wait for began, wait in self.changes if start <= began < stop]


async def attend(port: int, page: str, user: int, times: list[float], tally: Tally) -> None:
    """Open the link at the first of `times`, with a painted world in store, and make a change at the rest."""
    visitor = Visitor(port)
    own = {"name": f"owned-by-{user:04}", "grid": "S..G", "cells": {"G": {"terminal": True}}}
    try:
        await asyncio.sleep(times[0] - time.monotonic())
        wait = await visitor.open(page, query_for(SCENES[page]), stored={"scene.world": own})
        tally.opens.append(wait + await visitor.watch_progress())
        for turn, due in enumerate(times[1:], user):
            await asyncio.sleep(due - time.monotonic())
            began, wait = time.monotonic(), await change_something(visitor, page, user, turn)
            tally.changes.append((began, wait + await visitor.watch_progress()))
        await visitor.close()
    except Exception as error:
        tally.errors[repr(error)] += 1
    else:
        if visitor.owners != {user}:
            tally.errors["a user saw another's world, or lost their own"] += 1
    tally.errors.update(visitor.errors)


def query_for(scene: Scene) -> str:
    return f"scene={links.encode(scene, scene.out_of_sight())}"


async def start_huge_experiment(port: int) -> Visitor:
    """Nine tenths of the most work that the app allows."""
    scene = Scene(page="compare", world="random-walk-19", seed=time.time_ns() % 2**32)
    scene = scene.changed(compare={"view": "curves", "methods": ["td0"], "runs": 1000, "episodes": 5000})
    scene = scene.changed(compare={"episodes": int(5000 * 0.9 * BUDGET / experiment_for(scene).work())})
    visitor = Visitor(port)
    await visitor.open("compare", query_for(scene))
    if not visitor.repeating:
        sys.exit(f"The large experiment did not start: {visitor.errors}")
    return visitor


async def keep_a_huge_experiment_going(port: int, until: float) -> None:
    for _ in range(20):
        visitor = await start_huge_experiment(port)
        await visitor.watch_progress(until - time.monotonic())
        await visitor.close()
        if time.monotonic() >= until:
            return


async def seconds_until_idle(server: psutil.Process, most: int) -> float:
    """Counts the server's children, since it compiles in one."""
    for second in range(most):
        server.cpu_percent()
        await asyncio.sleep(1)
        if server.cpu_percent() < 5 and not server.children():
            return second
    return float("inf")


def p95(waits: list[float]) -> float:
    return statistics.quantiles(waits, n=20, method="inclusive")[-1] if len(waits) > 1 else float("nan")


def check(label: str, figure: str, met: bool) -> bool:
    print(f"{label:<42}{figure}{'' if met else '   MISSED'}", flush=True)
    return met


def check_waits(label: str, waits: list[float], alone: list[float]) -> bool:
    ratio = p95(waits) / p95(alone)
    figure = f"{p95(waits) * 1000:.0f} ms, {ratio:.1f}× a lone user's {p95(alone) * 1000:.0f} ms"
    return check(label, figure, ratio <= MOST_SLOWDOWN)


async def measure(port: int, server: psutil.Process, page: str, users: int, rounds: int) -> bool:
    await attend(port, page, 9000, [0] * 3, Tally())
    await seconds_until_idle(server, 300)
    alone, crowd = Tally(), Tally()
    for user in range(9001, 9001 + LONE_CHANGES // 2):
        now = time.monotonic()
        await attend(port, page, user, [now, now + 0.1, now + 0.2], alone)

    start, cpu = time.monotonic(), sum(server.cpu_times()[:2])
    soak_end = start + PERIOD * (rounds + 1)
    attending = asyncio.gather(
        *(
            attend(
                port,
                page,
                user,
                [start + PERIOD * (user / users + turn) for turn in range(rounds + 2)],
                crowd,
            )
            for user in range(users)
        )
    )
    megabytes = []
    for turn in range(1, rounds + 2):
        await asyncio.sleep(start + PERIOD * turn - time.monotonic())
        megabytes.append(server.memory_info().rss / 1e6)
    busy = (sum(server.cpu_times()[:2]) - cpu) / (time.monotonic() - start)
    await keep_a_huge_experiment_going(port, soak_end + PERIOD)
    await attending
    megabytes_at_end = server.memory_info().rss / 1e6

    await seconds_until_idle(server, LONGEST_STOP)
    await (await start_huge_experiment(port)).close()
    stopping = await seconds_until_idle(server, LONGEST_STOP)

    errors = crowd.errors + alone.errors
    growth = megabytes[-1] / megabytes[len(megabytes) // 2] - 1
    peak = max(*megabytes, megabytes_at_end)
    print(f"{users} users on /{page} for {rounds * PERIOD:.0f} s; the server used {busy:.0%} of a core")
    print("Memory every 20 s, MB:", *(f"{size:.0f}" for size in megabytes))
    return all(
        [
            check("Errors", str(dict(errors) or 0), not errors),
            check_waits("Opening the link, p95", crowd.opens, alone.opens),
            check_waits("A change, p95", crowd.waits(stop=soak_end), alone.waits()),
            check_waits("A change beside a huge experiment, p95", crowd.waits(soak_end), alone.waits()),
            check("Most memory", f"{peak:.0f} MB", peak < MOST_MEGABYTES),
            check("Growth over the soak's second half", f"{growth:+.1%}", growth < MOST_GROWTH),
            check("Abandoned work stops after", f"{stopping} s", stopping < LONGEST_STOP),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=300, choices=range(2, 1001), metavar="2..1000")
    parser.add_argument("--soak", type=int, default=40, choices=range(20, 3601), metavar="20..3600 seconds")
    parser.add_argument("--page", choices=SCENES, default="step")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "log.txt") as server:
        process, rounds = psutil.Process(server.process.pid), int(options.soak // PERIOD)
        met = asyncio.run(measure(server.port, process, options.page, options.users, rounds))
        faults = server.log.read_text().count("Traceback")
    sys.exit(not (check("Faults in the server's log", str(faults), not faults) and met))


if __name__ == "__main__":
    main()
