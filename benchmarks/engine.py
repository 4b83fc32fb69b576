"""The engine beside its peers, in one run on the same cores: `python -m benchmarks.engine [SECTION ...]`.

Times are the best of several, after a first call that compiles. Needs the `bench` extra.
"""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial

from benchmarks import peers
from benchmarks.timing import best_time
from mcpe_engine import compare, load_problem
from mcpe_engine.exact import expected_length
from mcpe_engine.experiments.pool import available_cores
from mcpe_engine.problems.model import Problem

RUNS, TD0 = 100, "td0:alpha=0.1"
GRIDS = [
    (4, 4, "uniform"),
    (10, 10, "uniform"),
    (5, 20, "epsilon-greedy:0.5"),
    (12, 7, "optimal"),
    (30, 30, "uniform"),
    (30, 30, "epsilon-greedy:0.2"),
]


def slippery_grid(rows: int, columns: int, policy: str, **more: str) -> Problem:
    cells = "S" + "." * (rows * columns - 2) + "G"
    grid = "\n".join(cells[row * columns : (row + 1) * columns] for row in range(rows))
    rules = {"gamma": 0.99, "step_reward": -0.04, "slip": 0.2, "policy": policy, **more}
    return load_problem({"grid": grid, "cells": {"G": {"reward": 1, "terminal": True}}, **rules})


def steps_a_second(problem: Problem, method: str, steps: float = 3e7) -> float:
    episodes = max(1, round(steps / RUNS / expected_length(problem.under_behaviour())))
    job = partial(compare, problem, [method], runs=RUNS, episodes=episodes)
    return job().steps / best_time(job)


def against_jax() -> None:
    gymnasium = 50_000 / best_time(partial(peers.gymnasium_td0, 50_000, 0.1), 2)
    print(f"Sampling + TD(0), {RUNS} runs, M steps/s. A Gymnasium env.step loop does {gymnasium / 1e6:.2f}.")
    print(f"{'grid':28}{'engine':>8}{'vmap':>8}{'lax.map':>8}{'× JAX':>8}{'× Gym':>8}")
    for rows, columns, policy in GRIDS:
        problem, steps = slippery_grid(rows, columns, policy), 100_000
        ours = steps_a_second(problem, TD0)
        jax = [
            RUNS * steps / best_time(peers.jax_td0(problem, RUNS, steps, 0.1, way), 3)
            for way in ("vmap", "map")
        ]
        speeds = "".join(f"{speed / 1e6:8.0f}" for speed in (ours, *jax))
        print(f"{f'{rows}×{columns} {policy}':28}{speeds}{ours / max(jax):8.1f}{ours / gymnasium:8.0f}")


def other_methods() -> None:
    print("Time a step, as a multiple of TD(0)'s: 10×10 with long episodes, and with short ones")
    on = [slippery_grid(10, 10, policy) for policy in ("uniform", "epsilon-greedy:0.2")]
    off = [
        slippery_grid(10, 10, "epsilon-greedy:0.5", behaviour="uniform"),
        slippery_grid(10, 10, "epsilon-greedy:0.1", behaviour="epsilon-greedy:0.2"),
    ]
    td0 = [steps_a_second(problem, TD0) for problem in on]
    on_policy = [
        "first-visit",
        "every-visit",
        "incremental",
        "constant-alpha",
        "td0:alpha=1/n",
        "n-step",
        "batch-mc",
    ]
    off_policy = ["ordinary-is", "weighted-is", "per-decision-is", "off-policy-td0"]
    for methods, problems in (on_policy, on), (off_policy, off):
        for method in methods:
            ratios = [
                base / steps_a_second(problem, method) for base, problem in zip(td0, problems, strict=True)
            ]
            print(f"{method:28}" + "".join(f"{ratio:8.2f}" for ratio in ratios))


def textbook() -> None:
    walk = load_problem("random-walk")
    settings = [(True, alpha) for alpha in (0.05, 0.1, 0.15)] + [
        (False, alpha) for alpha in (0.01, 0.02, 0.03, 0.04)
    ]
    online = [
        f"{'td0' if is_td else 'constant-alpha'}:alpha={alpha},initial=0.5" for is_td, alpha in settings
    ]
    batch = ["batch-td:initial=0.5", "batch-mc:initial=0.5"]
    for title, methods, plain in (
        ("Example 6.2", online, partial(peers.plain_example_6_2, settings, 100, 100)),
        ("Figure 6.2", batch, partial(peers.plain_figure_6_2, 100, 100)),
    ):
        job = partial(compare, walk, methods, runs=100, episodes=100)
        job()
        ours = best_time(job, 20)
        start = time.perf_counter()
        errors = plain()
        theirs = time.perf_counter() - start
        print(f"{title}: {ours * 1e3:.1f} ms, plain Python {theirs:.2f} s, {theirs / ours:.0f}×", end="")
        print(f" (final error {job().methods[methods[0]].rms[-1]:.3f} and {errors[0]:.3f})")


def scaling() -> None:
    problem = slippery_grid(10, 10, "uniform")
    for runs, episodes in (100, 1000), (1000, 1000), (100, 10_000):
        job = partial(compare, problem, [TD0, "first-visit"], runs=runs, episodes=episodes)
        seconds = best_time(job, 1)
        tracemalloc.start()
        steps = job().steps
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"{runs:,} runs × {episodes:,} episodes: {steps / 1e6:.0f} M steps, "
            f"{seconds:.2f} s, {peak / 1e6:.1f} MB"
        )


def compile_time() -> None:
    command = [sys.executable, "-m", "mcpe_engine", "compare", "random-walk", "--method", TD0]
    with tempfile.TemporaryDirectory() as cache:
        for when in ("the first time, which compiles", "from then on"):
            start = time.perf_counter()
            subprocess.run(
                command, env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True, capture_output=True
            )
            print(f"mcpe compare, {when}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    print(f"{available_cores()} cores")
    for section in (against_jax, other_methods, textbook, scaling, compile_time):
        if section.__name__ in sys.argv or len(sys.argv) == 1:
            print()
            section()
