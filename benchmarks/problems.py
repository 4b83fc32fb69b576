"""Time from a problem file's text to its exact values, for slippery grids and long tables."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from mcpe_engine.exact import value_array
from mcpe_engine.problems.editing import Stroke, painted
from mcpe_engine.problems.loading import build_problem, parse_spec
from mcpe_engine.problems.spec import GridSpec

REPEATS = 3


def grid_file(side: int, policy: str, gamma: float) -> str:
    rows = [["#" if (7 * r + 3 * c) % 11 == 5 else "." for c in range(side)] for r in range(side)]
    rows[0][0], rows[-1][-1] = "S", "G"
    grid = "".join(f"  {''.join(row)}\n" for row in rows)
    cells = "{G: {reward: 1, terminal: true}}"
    return f"gamma: {gamma}\ngrid: |\n{grid}cells: {cells}\nstep_reward: -0.04\nslip: 0.2\npolicy: {policy}\n"


def walk_file(states: int) -> str:
    rows = (
        f"  - {{from: s{s}, to: s{to}, p: 1/2, reward: {int(to > states)}}}\n"
        for s in range(1, states + 1)
        for to in (s - 1, s + 1)
    )
    return f"terminal: [s0, s{states + 1}]\ntransitions:\n{''.join(rows)}"


def files() -> Iterator[tuple[str, str]]:
    for side in (4, 30, 100):
        for policy, gamma in (("uniform", 1), ("optimal", 1), ("optimal", 0.99)):
            yield f"{side}×{side} grid, {policy}, γ = {gamma}", grid_file(side, policy, gamma)
    for states in (100, 1_000, 10_000):
        yield f"table of {2 * states:,} rows", walk_file(states)


def best_ms(job: Callable[[int], object]) -> float:
    """Each repeat gets its number, and must use it to keep clear of the problem cache."""
    times = []
    for repeat in range(REPEATS):
        start = time.perf_counter()
        job(repeat)
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def solve(text: str, repeat: int) -> None:
    value_array(build_problem(parse_spec(f"{text}name: run {repeat}\n")))


def main() -> None:
    print(f"Read, build and solve (best of {REPEATS})")
    for label, text in files():
        print(f"  {label:36}{best_ms(partial(solve, text)):9.1f} ms")
    spec = parse_spec(grid_file(30, "optimal", 1))
    assert isinstance(spec, GridSpec)
    stroke = best_ms(lambda n: value_array(build_problem(painted(spec, Stroke(tool="wall", cells=[(9, n)])))))
    print(f"Paint a wall on the optimal 30×30 and solve again: {stroke:.1f} ms")


if __name__ == "__main__":
    main()
