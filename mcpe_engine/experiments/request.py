"""An experiment as a value, which can be a cache key and can be sized up before it is run."""

from collections.abc import Callable
from dataclasses import dataclass

from mcpe_engine.experiments.comparison import MOST_WORK, compare
from mcpe_engine.experiments.cost import work_of
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.spec import World


@dataclass(frozen=True)
class Experiment:
    """The arguments of `compare`."""

    world: World
    methods: tuple[str, ...]
    runs: int = 100
    episodes: int = 100
    seed: int = 0
    horizon: int | None = None
    snapshots: int | tuple[int, ...] = 1
    keep: tuple[str, ...] = ()
    scored: tuple[str, ...] | None = None

    def run(
        self,
        progress: Callable[[float], None] | None = None,
        budget: float = MOST_WORK,
        threads: int | None = None,
    ) -> Comparison:
        settings = {name: value for name, value in vars(self).items() if name != "world"}
        return compare(
            build_problem(self.world), **settings, progress=progress, budget=budget, threads=threads
        )

    def work(self) -> float:
        """What it costs, in TD(0) steps."""
        problem = build_problem(self.world)
        sizes = {"runs": self.runs, "episodes": self.episodes}
        return work_of(problem, self.methods, **sizes, horizon=self.horizon, snapshots=self.snapshots)
