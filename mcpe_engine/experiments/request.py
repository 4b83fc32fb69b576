"""An experiment as a value, which can be a cache key and can be sized up before it is run."""

from collections.abc import Callable
from dataclasses import dataclass

from mcpe_engine.episodes.sampler import plan_sampling
from mcpe_engine.estimators.learners import cost_of_a_step
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.experiments.comparison import MOST_WORK, compare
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
        """Roughly what it costs, in TD(0) steps."""
        problem, work = build_problem(self.world), 0.0
        for method in map(parse_method, self.methods):
            if method.unit != "sweep":
                length = plan_sampling(problem, self.horizon, method.rule.off_policy).mean_length
                cost = cost_of_a_step(method, len(problem.states), length)
                cost *= {"model": 30, "replay": 300}.get(method.rule.learner, 1)
                work += self.runs * self.episodes * (length + 10) * cost
        return work
