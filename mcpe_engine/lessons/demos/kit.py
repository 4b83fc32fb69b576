"""What the demonstrations share. Their arguments come from short fixed lists, which bounds every cache."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mcpe_engine.arrays import Floats
from mcpe_engine.documents import read_text
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.episodes.writing import episodes_as_text
from mcpe_engine.estimation import estimate
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.experiments.comparison import compare
from mcpe_engine.experiments.results import MethodResult
from mcpe_engine.experiments.series import Histogram, Series, histogram, with_interval
from mcpe_engine.lessons.figures import Demonstration, Position, Result, Table
from mcpe_engine.numerals import show_number
from mcpe_engine.problems.loading import build_problem, parse_spec
from mcpe_engine.problems.spec import ProblemSpec, World
from mcpe_engine.scenes.compare import CompareScene
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene

Run = TypeVar("Run", bound=Callable[[Any], Result])

DEMONSTRATIONS: dict[str, Demonstration] = {}
DISCOUNTS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
# Stanford CS234, lecture 3.
ROVER_EPISODE = "s3,0,s2,0,s2,0,s1,1"


def demonstration(
    name: str, label: str, positions: Sequence[Position], start: Position
) -> Callable[[Run], Run]:
    """Registers a function of the slider's position."""

    def register(run: Run) -> Run:
        DEMONSTRATIONS[name] = Demonstration(run, label, tuple(positions), start)
        return run

    return register


@cache
def lesson_world(name: str) -> ProblemSpec:
    return parse_spec(read_text(Path(__file__).parents[1] / "worlds" / f"{name}.yaml"))


@lru_cache(maxsize=96)
def experiment(
    world: World,
    methods: tuple[str, ...],
    runs: int,
    episodes: int,
    snapshots: int | tuple[int, ...] = 1,
    keep: str | None = None,
    horizon: int | None = None,
) -> list[MethodResult]:
    """One comparison serves every position of a slider over episodes. The results are in the order asked."""
    results = compare(
        build_problem(world),
        methods,
        runs=runs,
        episodes=episodes,
        snapshots=snapshots,
        keep=[keep] if keep else [],
        horizon=horizon,
    ).methods
    return [results[method] for method in methods]


def index_of(world: World, state: str) -> int:
    return build_problem(world).states.index(state)


def snapshot(result: MethodResult, rounds: int) -> int:
    return result.snapshots.tolist().index(rounds)


def typed(text: str, gamma: float) -> Episodes:
    return replace(parse_episodes(text), gamma=gamma)


def steps_table(episode: Episodes, **columns: Sequence[Any]) -> Table:
    [steps] = episode.pairs()
    rows = [(t, *step, *more) for t, (step, *more) in enumerate(zip(steps, *columns.values(), strict=True))]
    return Table("The episode", ("Step t", "State", "Reward [[r_t]]", *columns), rows)


def estimates_table(episodes: Episodes, methods: Sequence[str], states: Sequence[str]) -> Table:
    rows = [
        (parse_method(method).label, *map(estimate(episodes, method).values.get, states))
        for method in methods
    ]
    return Table("Estimates", ("Method", *(f"V({state})" for state in states)), rows)


def curve(result: MethodResult, y: Floats, error: Floats | None = None, start: int = 0) -> Series:
    """A statistic by snapshot, with its interval if it has a standard error."""
    label, method, x = result.method.label, result.method.text, result.snapshots[start:]
    if error is None:
        return Series(label, x, y[start:], method=method)
    return with_interval(label, x, y[start:], error[start:], len(result.final_rms), method)


def error_curve(result: MethodResult) -> Series:
    return Series(result.method.label, result.checkpoints[1:], result.rms[1:], method=result.method.text)


def level(name: str, x: ArrayLike, y: float) -> Series:
    return Series(name, np.asarray(x)[[0, -1]], [y, y], role="exact")


def edges_around(centres: Floats) -> Floats:
    """Nudged, so that an estimate exactly between two bins falls the same way whatever its rounding."""
    width = centres[1] - centres[0]
    return np.r_[centres, centres[-1] + width] - width * (0.5 + 1e-9)


def spread_of(result: MethodResult, state: str, rounds: int, edges: Floats) -> Histogram:
    sample = result.samples[state][:, snapshot(result, rounds)]
    label = f"{result.method.label}: mean {show_number(sample.mean(), 3)}"
    return histogram(label, sample, edges, result.method.text)


def in_build(world: World) -> Scene:
    return Scene(page="build", world=world)


def in_step(
    world: World, method: str, beside: str | None = None, episodes: Episodes | None = None, **more: Any
) -> Scene:
    text = None if episodes is None else episodes_as_text(episodes)
    return Scene(
        page="step", world=world, step=StepScene(method=method, beside=beside, episodes=text, **more)
    )


def in_compare(world: World, methods: Sequence[str], runs: int, episodes: int, **more: Any) -> Scene:
    fields = {"view": "curves", "methods": tuple(methods), "runs": runs, "episodes": episodes, **more}
    return Scene(page="compare", world=world, compare=CompareScene(**fields))
