"""An experiment as a value, which can be a cache key and can be sized up before it is run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.estimators.parameters import MOST_ROUNDS
from mcpe_engine.exact import expected_length
from mcpe_engine.experiments.comparison import MOST_WORK, compare
from mcpe_engine.experiments.cost import work_of
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.model import Problem
from mcpe_engine.problems.spec import World

_SWEEP_OVERHEAD = 3_000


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
        """What it costs, in TD(0) steps. DP's part is a guess, since it stops when it converges."""
        problem, work = build_problem(self.world), self.sampling_work()
        for method in map(parse_method, self.methods):
            if method.unit == "sweep":
                sweeps = method.values["sweeps"]
                sweeps = _sweeps_to_converge(problem) if sweeps is None else sweeps
                work += sweeps * (len(problem.transitions.state) + _SWEEP_OVERHEAD)
        return work

    def sampling_work(self) -> float:
        """The part that `compare` holds to its budget before it starts."""
        problem = build_problem(self.world)
        sizes = {"runs": self.runs, "episodes": self.episodes}
        return work_of(problem, self.methods, **sizes, horizon=self.horizon, snapshots=self.snapshots)


@lru_cache(maxsize=16)
def _sweeps_to_converge(problem: Problem) -> float:
    """The error shrinks by a factor of about e for each episode's worth of sweeps."""
    reach = min(expected_length(problem), 1 / max(1 - problem.gamma, 1e-9))
    return min(25 * reach, MOST_ROUNDS)
