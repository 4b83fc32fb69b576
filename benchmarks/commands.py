"""Each command from a cold process, on a small and a large input: wall time and CPU time.

Run `python -m benchmarks.commands`. The last line starts with an empty Numba cache, as on a new installation.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.problems import grid_file

COMMANDS = (
    "--help",
    "exact random-walk",
    "exact 30.yaml",
    "exact 300.yaml",
    "exact gridworld-4x4 --method dp",
    "exact 30.yaml --method dp",
    "sample random-walk --output few.txt",
    "sample random-walk --episodes 100000 --output many.txt",
    "sample random-walk --episodes 100000 --output many.csv",
    "estimate few.txt --method first-visit",
    "estimate few.txt --method td0 --worked latex",
    "estimate many.txt --method td0",
    "estimate many.csv --method batch-td",
    "compare random-walk --method first-visit --method td0",
    "compare random-walk --method first-visit --method td0 --runs 100000",
    "compare random-walk --method batch-td --runs 1000",
    "compare 30.yaml --method td-lambda --runs 10",
    "figure figure-7.2",
)
FIRST_EVER = "compare random-walk --method first-visit --method td0"


def measure(command: str, folder: str, **environment: str) -> tuple[float, float]:
    began, before = time.perf_counter(), os.times()
    subprocess.run(
        [sys.executable, "-m", "mcpe_engine", *command.split()],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])} | environment,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - began, cpu


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for side in (30, 300):
            Path(folder, f"{side}.yaml").write_text(grid_file(side, "uniform", 0.99), encoding="utf-8")
        print("  wall     CPU  command (the quicker of two)")
        for command in COMMANDS:
            wall, cpu = min(measure(command, folder) for _ in range(2))
            print(f"{wall:5.2f} s {cpu:5.2f} s  mcpe {command}", flush=True)
        wall, cpu = measure(FIRST_EVER, folder, NUMBA_CACHE_DIR=str(Path(folder, "empty")))
        print(f"{wall:5.2f} s {cpu:5.2f} s  mcpe {FIRST_EVER} (once, with nothing compiled yet)")


if __name__ == "__main__":
    main()
