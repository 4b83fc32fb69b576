"""TD(0), and the methods between it and Monte Carlo."""

from functools import cache
from typing import Any

import numpy as np

from mcpe_engine.episodes.sampler import plan_sampling, sample_episodes, sample_runs
from mcpe_engine.estimation import estimate, start_learner
from mcpe_engine.estimators.entry import Phase
from mcpe_engine.experiments.series import Series
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.figures import Lines, Map, Result, Spread
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.trace import record

GRID, ALPHA, STEPS = "gridworld-4x4", 0.5, 10
TD, MC = f"td0:alpha={ALPHA}", f"constant-alpha:alpha={ALPHA}"
RUNS = 2000
ALPHAS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


@cache
def roaming_run() -> int:
    """Of the runs whose first episode lasts STEPS, the one that sees the most cells."""
    problem = build_problem(GRID)
    firsts = sample_runs(problem, plan_sampling(problem), 0, range(300), range(1)).pairs()
    return max(range(len(firsts)), key=lambda run: (len(firsts[run]) == STEPS, len(set(firsts[run]))))


def part_way(step: int) -> tuple[dict[str, Any], Map, Map]:
    """TD's and MC's tables after so many steps of one episode."""
    problem = build_problem(GRID)
    episode = sample_episodes(problem, 1, run=roaming_run())
    path = [int(episode.states[0]), *episode.next_states[:step].tolist()]
    facts: dict[str, Any] = {"alpha": ALPHA, "step": step, "length": STEPS, "visited": len(set(path[:-1]))}
    maps = []
    for name, title, method in ("td", "TD(0)", TD), ("mc", "Monte Carlo", MC):
        before, events = record(start_learner(method, problem), lambda it, trace: it.learn(episode, trace))
        # An update's clock says after which step it can be made; MC's all come after the last.
        due = [e for e in events if step == STEPS or (e.clock[0] is Phase.WALK and e.clock[1] < step)]
        values, touched = before["V"].copy(), problem.terminal.copy()
        for event in due:
            values[event.state] = event.numbers["V"]
            touched[event.state] |= "N" in event.changes
        facts[f"{name}_changed"] = int((touched & ~problem.terminal).sum())
        maps.append(Map(title, GRID, values, (-STEPS / 2, 0), ~touched, path[-2], path))
        if name == "td":
            facts |= {key: due[-1].numbers[key] for key in ("r", "V_next", "V_old", "V", "target", "delta")}
    return facts, maps[0], maps[1]


@kit.demonstration("during", "Steps taken", range(1, STEPS + 1), 4)
def during(step: int) -> Result:
    facts, td, mc = part_way(step)
    setting = Map("The episode so far", GRID, path=td.path)
    return Result(facts, [setting], [td, mc], [kit.in_step(GRID, TD, MC, run=roaming_run())])


@kit.demonstration("td-bias", "Episodes in each run", (5, 10, 20, 30, 50, 100, 200, 500), 20)
def td_bias(count: int) -> Result:
    world, methods, alpha = "random-walk", ("first-visit", "td0:alpha=0.1"), 0.1
    moments, C = (5, 10, 20, 30, 50, 100, 200, 500), kit.index_of(world, "C")
    mc, td = results = kit.experiment(world, methods, RUNS, moments[-1], moments, "C")
    loan = kit.lesson_world("loan")
    loan_mc, loan_td = (
        r.variance[-1, kit.index_of(loan, "S")] for r in kit.experiment(loan, methods, RUNS, 20)
    )
    at = kit.snapshot(mc, count), C
    facts = {
        "episodes": count,
        "runs": RUNS,
        "alpha": alpha,
        "value": mc.exact[at],
        **{
            f"{name}_{what}": getattr(r, what)[at]
            for name, r in (("mc", mc), ("td", td))
            for what in ("mean", "variance")
        },
        "loan_episodes": 20,
        "loan_mc": loan_mc,
        "loan_td": loan_td,
    }
    series = [
        kit.spread_of(result, "C", count, kit.edges_around(np.linspace(0, 1, 21))) for result in results
    ]
    figure = Spread(f"The estimates of {RUNS:,} runs", "Estimate of V(C)", series, mc.exact[at])
    scenes = [
        kit.in_compare(world, methods, RUNS, count, view="bias", state="C"),
        kit.in_step(loan, methods[0], methods[1]),
    ]
    return Result(facts, [Map("The random walk", world)], [figure], scenes)


@kit.demonstration("reach", "Steps n", (1, 2, 3, 4), 1)
def reach(n: int) -> Result:
    gamma, lam, states = 0.9, 0.5, ("s1", "s2", "s3")
    episode = kit.typed(kit.ROVER_EPISODE, gamma)
    methods = (
        "td0:alpha=1",
        f"n-step:n={n},alpha=1",
        f"td-lambda:lambda={lam},alpha=1",
        "constant-alpha:alpha=1",
    )
    td, n_step, traced, _ = (estimate(episode, method).values for method in methods)
    facts = {
        "gamma": gamma,
        "lambda": lam,
        "n": n,
        "length": episode.steps,
        "td_s1": td["s1"],
        "reached": ", ".join(state for state in states if n_step[state]),
        "traced_s3": traced["s3"],
    }
    figures = [kit.estimates_table(episode, methods, states)]
    scenes = [kit.in_step("mars-rover", methods[1], methods[2], episode)]
    return Result(facts, [kit.steps_table(episode)], figures, scenes, keep_setting=True)


@kit.demonstration("between", "Trace decay λ", (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 1), 0.8)
def between(lam: float) -> Result:
    world, runs, episodes, steps = "random-walk-19", 200, 10, (1, 4, 64)
    families = {f"n = {n}": f"n-step:n={n}" for n in steps} | {
        f"λ = {lam}": f"td-lambda:lambda={lam},trace=replacing"
    }
    series, best = [], []
    for name, family in families.items():
        methods = tuple(f"{family},alpha={alpha}" for alpha in ALPHAS)
        errors = np.array([r.average_rms.mean() for r in kit.experiment(world, methods, runs, episodes)])
        series.append(Series(name, ALPHAS, errors, method=family))
        best.append((errors.min(), methods[errors.argmin()]))
    names = "short", "middle", "long"
    facts = {
        "lambda": lam,
        "runs": runs,
        "episodes": episodes,
        "states": int((~build_problem(world).terminal).sum()),
        **dict(zip(names, steps, strict=True)),
        **{f"{name}_error": error for name, (error, _) in zip((*names, "lambda"), best, strict=True)},
    }
    figure = Lines(
        f"Error over the first {episodes} episodes",
        "Step size α",
        "RMS error",
        series,
        y_range=(0.2, 0.6),
        markers=True,
    )
    scenes = [kit.in_compare(world, [method for _, method in best], runs, episodes, view="sweep")]
    return Result(facts, [Map("The long random walk", world)], [figure], scenes)
