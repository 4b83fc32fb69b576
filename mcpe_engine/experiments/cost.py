"""How much work a comparison is, known before it starts. The unit is one sampled step of TD(0)."""

from collections.abc import Sequence

from mcpe_engine.episodes.sampler import Plan, plan_sampling
from mcpe_engine.estimators.iteration import RESAMPLED_PASSES
from mcpe_engine.estimators.learners import cost_of_a_step
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.experiments.scoring import Schedule, schedule_for
from mcpe_engine.problems.model import Problem


def plan_for(method: Method, problem: Problem, horizon: int | None) -> Plan:
    return plan_sampling(problem, horizon, method.rule.off_policy and problem.behaviour is not None)


def schedule_of(method: Method, episodes: int, snapshots: int | Sequence[int]) -> Schedule:
    rounds = method.values["passes"] if method.unit == "pass" else episodes
    return schedule_for(RESAMPLED_PASSES if rounds is None else rounds, snapshots)


def work_of_a_run(method: Method, plan: Plan, episodes: int, schedule: Schedule) -> float:
    states, (checkpoints, snapshots) = len(plan.dice.terminal), schedule
    steps = episodes * (plan.mean_length + 5)  # starting an episode takes about as long as five steps
    work = steps * cost_of_a_step(method, states, plan.mean_length)
    work += states * (len(checkpoints) / 16 + 4 * len(snapshots)) + 4 * len(checkpoints)
    if method.rule.learner == "model":
        work += 15 * steps + len(checkpoints) * states * min(5 * states, 500)
    elif method.rule.learner == "replay":
        work += checkpoints[-1] * (steps + 10_000) + 100_000 + min(states, 1000) ** 3
    return float(work)


def work_of(
    problem: Problem,
    methods: Sequence[str | Method],
    *,
    runs: int,
    episodes: int,
    horizon: int | None = None,
    snapshots: int | Sequence[int] = 1,
) -> float:
    """What `compare` would spend on sampling and learning. DP is left out: it stops when it converges."""
    return runs * sum(
        work_of_a_run(
            each, plan_for(each, problem, horizon), episodes, schedule_of(each, episodes, snapshots)
        )
        for each in map(parse_method, methods)
        if each.unit != "sweep"
    )
