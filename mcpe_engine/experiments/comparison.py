"""`compare`: several methods on the same episodes, over many runs."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from numbers import Integral

import numpy as np

from mcpe_engine.arguments import one_or_more, whole_number
from mcpe_engine.arrays import Counts, Floats
from mcpe_engine.episodes.randomness import seed_stream
from mcpe_engine.episodes.sampler import Plan
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.learners import NO_COMPLETE_RETURN
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.exact import can_be_trapped, reachable
from mcpe_engine.experiments.cost import plan_for, schedule_of, work_of_a_run
from mcpe_engine.experiments.dp_curve import measure_sweeps
from mcpe_engine.experiments.job import Job, new_readings
from mcpe_engine.experiments.online import run_online
from mcpe_engine.experiments.pool import available_cores, in_order
from mcpe_engine.experiments.refitting import run_models, run_replays
from mcpe_engine.experiments.results import Comparison, MethodResult, Summary
from mcpe_engine.experiments.scoring import state_index, yardstick_for
from mcpe_engine.problems.loading import load_problem
from mcpe_engine.problems.model import Problem
from mcpe_engine.problems.names import listed

MOST_WORK = 30_000_000_000  # in TD(0) steps
MOST_RUNS = 10_000_000
MOST_METHODS = 500
MOST_NUMBERS = 50_000_000  # in one result

_RUNNERS = {"online": run_online, "model": run_models, "replay": run_replays}
_WHOLE_RETURN_RATIOS = ("ordinary-is", "weighted-is")
_BLOCK_WORK = 1_500_000
_MOST_BLOCK_NUMBERS = 500_000


def compare(
    problem: Problem | str,
    methods: Sequence[str | Method] | str,
    *,
    runs: int = 100,
    episodes: int = 100,
    seed: int = 0,
    horizon: int | None = None,
    snapshots: int | Sequence[int] = 1,
    keep: Sequence[str] = (),
    scored: Sequence[str] | None = None,
    threads: int | None = None,
    budget: float = MOST_WORK,
    progress: Callable[[float], None] | None = None,
) -> Comparison:
    """Run each method on `runs` independent runs of `episodes` episodes.

    `snapshots` says when each state's statistics are taken: at how many points, or after which rounds. Every
    run's estimate is kept for the states in `keep`. `scored` narrows the RMS error to some states. `progress`
    is called with the share done at least ten times a second, and stops the work by raising.
    """
    problem = problem if isinstance(problem, Problem) else load_problem(problem)
    methods = one_or_more("A method", methods, str | Method, "text, such as 'td0:alpha=0.1'")
    by_text = {method.text: method for method in map(parse_method, methods)}
    runs, episodes = whole_number("runs", runs), whole_number("episodes", episodes)
    seed = whole_number("seed", seed)
    horizon = None if horizon is None else whole_number("horizon", horizon)
    threads = available_cores() if threads is None else whole_number("threads", threads)
    rounds = one_or_more("snapshots", snapshots, Integral, "a whole number, or a list of them")
    snapshots = int(snapshots) if isinstance(snapshots, Integral) else rounds
    keep = one_or_more("A state in keep", keep, str, "a name")
    scored = None if scored is None else one_or_more("A state in scored", scored, str, "a name")
    counts = (
        ("runs", runs, MOST_RUNS),
        ("episodes", episodes, MOST_WORK),
        ("methods", len(by_text), MOST_METHODS),
        ("threads", threads, 1024),
    )
    for what, count, most in counts:
        if not 1 <= count <= most:
            raise InputError(f"The number of {what} must be from 1 to {most:,}, not {count:,}.")
    seed_stream(seed)
    experiment = _Experiment(problem, runs, episodes, seed, horizon, snapshots, keep, budget, progress)
    return experiment.run(list(by_text.values()), scored, threads)


@lru_cache(maxsize=16)
def _endless_target(problem: Problem) -> tuple[str, ...]:
    stuck = np.flatnonzero(can_be_trapped(problem) & reachable(problem))
    warning = (
        f"From {listed([problem.states[s] for s in stuck])} the target policy may never end an episode, but "
        "the behaviour policy's all end. Ordinary and weighted IS cannot see those endless returns, so they "
        "can stay wrong however many episodes they have. Per-decision IS and off-policy TD(0) still work."
    )
    return (warning,) if len(stuck) else ()


@dataclass
class _Experiment:
    problem: Problem
    runs: int
    episodes: int
    seed: int
    horizon: int | None
    snapshots: int | Sequence[int]
    keep: Sequence[str]
    budget: float
    progress: Callable[[float], None] | None
    results: dict[str, MethodResult] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    steps: dict[Plan, int] = field(default_factory=dict)

    def run(self, methods: list[Method], scored: tuple[str, ...] | None, threads: int) -> Comparison:
        groups = self.group([method for method in methods if method.unit != "sweep"])
        self.kept = [state_index(self.problem, name) for name in self.keep]
        self.yardstick, self.exact = yardstick_for(self.problem, scored)
        self.stop = np.zeros(1, np.bool_)
        jobs = [self.job(plan, members) for plan, members in groups]
        self.check_budget(jobs)
        self.sample_and_learn(jobs, threads)
        for method in methods:
            if method.unit == "sweep":
                self.results[method.text], notes = measure_sweeps(
                    self.problem, method, self.snapshots, self.keep, scored, self.budget, self.progress
                )
                self.notes += notes
        if not self.results:
            raise InputError(" ".join(dict.fromkeys([*self.notes, *self.refused.values()])))
        results = {
            method.text: self.results[method.text] for method in methods if method.text in self.results
        }
        unbounded = [result.method for result in results.values() if not result.rms[-1] < 1e100]
        diverged = [method.label for method in unbounded if method.rule.learner != "model"]
        if len(diverged) < len(unbounded):
            self.notes.append(
                "In at least one run the fitted model has no finite value: its episodes were cut off in a "
                "loop that keeps paying, and γ = 1. Use more episodes, a longer horizon or γ below 1."
            )
        if diverged:
            self.notes.append(
                f"Diverged in at least one run: {'; '.join(diverged[:5])}{'; …' * (len(diverged) > 5)}."
            )
        notes = list(dict.fromkeys([*self.notes, *self.refused.values()]))
        horizon = next((plan.horizon for plan, _ in groups), self.horizon)
        steps = sum(self.steps.values())
        return Comparison(
            self.problem, self.runs, self.episodes, self.seed, horizon, steps, results, self.refused, notes
        )

    def group(self, methods: list[Method]) -> list[tuple[Plan, list[Method]]]:
        groups: dict[tuple[Plan, object], list[Method]] = {}
        for method in methods:
            plan = plan_for(method, self.problem, self.horizon)
            self.notes += plan.notes
            if method.rule.off_policy and self.problem.behaviour is None:
                self.notes.append("This world has no behaviour policy, so every importance ratio is 1.")
            elif method.name in _WHOLE_RETURN_RATIOS and not plan.endless:
                self.notes += _endless_target(self.problem)
            if plan.endless and method.needs_endings:
                self.refuse(method)
            else:
                shared = method.rule.kernel if method.rule.learner == "online" else method
                groups.setdefault((plan, shared), []).append(method)
        if len({plan for plan, _ in groups}) > 1:
            self.notes.append(
                "Off-policy methods learn from the behaviour policy's episodes, the rest from the target's."
            )
        return [(plan, members) for (plan, _), members in groups.items()]

    def refuse(self, method: Method) -> None:
        self.refused[method.text] = NO_COMPLETE_RETURN.format(title=method.entry.title)

    def job(self, plan: Plan, methods: list[Method]) -> Job:
        schedule = schedule_of(methods[0], self.episodes, self.snapshots)
        total = self.runs * sum(work_of_a_run(each, plan, self.episodes, schedule) for each in methods)
        return Job(
            self.problem, plan, methods, self.episodes, self.seed, schedule, self.yardstick, total, self.stop
        )

    def check_budget(self, jobs: list[Job]) -> None:
        work = sum(job.work for job in jobs)
        if work > self.budget:
            length = max(job.plan.mean_length for job in jobs)
            raise InputError(
                f"That is {work / self.budget:,.1f} times the limit on work: {self.runs:,} runs of "
                f"{self.episodes:,} episodes, each of about {length:,.0f} steps. Use fewer runs, episodes or "
                "methods, or shorten the episodes with a nearer ending or a policy that heads for one."
            )
        by_snapshot = 12 * len(self.problem.states) + self.runs * len(self.keep)
        numbers = sum(
            len(job.methods) * (len(job.schedule.snapshots) * by_snapshot + 2 * self.runs) for job in jobs
        )
        if numbers > MOST_NUMBERS:
            raise InputError(
                f"The result would hold {numbers:,} numbers; the limit is {MOST_NUMBERS:,}. "
                "Use fewer runs, methods, snapshots or kept states."
            )

    def blocks(self, job: Job) -> list[range]:
        """These follow from the job, never from the threads, so sums are always formed in one order."""
        checkpoints, snapshots = map(len, job.schedule)
        numbers = len(job.methods) * (checkpoints + snapshots * len(self.problem.states))
        count = 2 * math.ceil(min(job.work / _BLOCK_WORK, 32) / 2)
        count = min(self.runs, max(count, math.ceil(self.runs * numbers / _MOST_BLOCK_NUMBERS)))
        return [range(self.runs * k // count, self.runs * (k + 1) // count) for k in range(count)]

    def sample_and_learn(self, jobs: list[Job], threads: int) -> None:
        blocks = [(job, runs) for job in jobs for runs in self.blocks(job)]
        tallies = np.zeros((len(blocks), 16), np.int64)  # rows far apart, so that threads share no cache line
        weights = np.array([job.work for job, _ in blocks])
        whole = sum(job.work for job in jobs) * self.runs * self.episodes

        def report() -> None:
            if self.progress:
                self.progress(float(weights @ tallies[:, 0]) / whole)

        tasks = [partial(self.run_block, *block, tally) for block, tally in zip(blocks, tallies, strict=True)]
        with closing(in_order(tasks, threads, report, self.stop)) as finished, np.errstate(all="ignore"):
            for (job, runs), tally, (part, part_steps, note) in zip(blocks, tallies, finished, strict=True):
                if runs.start == 0:
                    summary, steps, cut_off, first_note = part, part_steps, tally[1], note
                else:
                    summary.extend(part)
                    steps, cut_off, first_note = steps + part_steps, cut_off + tally[1], first_note or note
                if runs.stop == self.runs:
                    self.finish(job, summary, steps, cut_off, first_note)

    def run_block(self, job: Job, runs: range, tally: Counts) -> tuple[Summary, Counts, str | None]:
        readings = new_readings(job, len(runs), tally)
        with np.errstate(all="ignore"):
            note = _RUNNERS[job.methods[0].rule.learner](job, runs, readings)
            summary = Summary(self.problem, job.methods, job.schedule.checkpoints, readings[:3], self.kept)
        return summary, readings.steps, note

    def finish(self, job: Job, summary: Summary, steps: Counts, cut_off: int, note: str | None) -> None:
        self.steps[job.plan] = int(steps[-1])
        if cut_off and not job.plan.endless:
            self.notes.append(
                f"{cut_off:,} of {self.runs * self.episodes:,} episodes were cut off at the horizon of "
                f"{job.plan.horizon:,} step{'s' * (job.plan.horizon != 1)}."
            )
        done = job.schedule.snapshots
        if job.methods[0].unit == "pass":
            done = np.full_like(done, self.episodes)
            self.notes += [
                f"Replay is measured by passes over each run's {self.episodes:,} episodes.",
                *filter(None, [note]),
            ]
        for result in summary.results(job.methods, job.schedule, steps, self.exact_after(done), self.keep):
            if cut_off and result.method.needs_endings:
                self.refuse(result.method)
            else:
                self.results[result.method.text] = result

    def exact_after(self, episodes: Counts) -> Floats:
        return self.exact[(episodes > self.yardstick.change_after).astype(int)]
