"""Read and estimate a large CSV, against the time that pandas takes only to read it.

Run `python -m benchmarks.reading`. Start-up (imports and compiling) is done first, on a small file.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.timing import best_time
from mcpe_engine.episodes.reading import read_episodes
from mcpe_engine.estimation import estimate

METHODS = ("first-visit", "td0:alpha=0.1")
CASES = (
    ("three columns", 1_000_000),
    ("real rewards", 1_000_000),
    ("all columns", 1_000_000),
    ("interleaved", 1_000_000),
    ("three columns", 10_000_000),
    ("interleaved", 10_000_000),
)


def write_log(path: Path, kind: str, steps: int) -> None:
    """Episodes of 20 steps on average, over 400 states."""
    random = np.random.default_rng(0)
    names = pa.array([f"r{row}c{column}" for row in range(20) for column in range(20)])
    states = random.integers(len(names), size=steps)
    ends = random.random(steps) < 0.05
    ends[-1] = True
    episode = np.cumsum(ends) - ends
    rewards = random.normal(size=steps) if kind == "real rewards" else random.integers(-1, 2, steps)
    columns = {"episode": episode, "state": names.take(states), "reward": rewards}
    if kind == "all columns":
        columns["action"] = pa.array(["up", "down", "left", "right"]).take(random.integers(4, size=steps))
        columns["next_state"] = names.take(np.roll(states, -1))
        columns["terminated"], columns["truncated"] = ends, np.zeros(steps, np.bool_)
    table = pa.table(columns)
    if kind == "interleaved":  # as 16 environments running together would log them
        table = table.take(np.arange(steps).reshape(16, -1).T.ravel())
    csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))


def read_and_estimate(path: Path, method: str) -> None:
    estimate(read_episodes(path), method, gamma=0.9)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "steps.csv"
        write_log(path, "all columns", 200_000)
        for method in METHODS:
            read_and_estimate(path, method)
        for kind, steps in CASES:
            write_log(path, kind, steps)
            repeats = 5 if steps <= 1_000_000 else 2
            pandas = best_time(partial(pd.read_csv, path), repeats)
            line = f"{steps:>10,} steps, {kind:<13}  pandas.read_csv {pandas:.3f} s"
            for method in METHODS:
                seconds = best_time(partial(read_and_estimate, path, method), repeats)
                line += f"  {method} {seconds:.3f} s ({seconds / pandas:.2f}×)"
            print(line, flush=True)


if __name__ == "__main__":
    main()
