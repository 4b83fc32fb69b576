"""Importance sampling."""

import math
from functools import cache

import numpy as np

from mcpe_engine.arrays import Floats
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.exact import exact_values
from mcpe_engine.experiments.series import Series
from mcpe_engine.experiments.theory import weighted_return_variance
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.figures import Lines, Map, Result, Spread, Table
from mcpe_engine.mistakes.sequences import returns_of, weights_of
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.spec import World
from mcpe_engine.problems.variations import varied

METHODS = ("ordinary-is", "weighted-is")
RIGHT, RUNS = 0.7, 5000
COUNTS = (1, 2, 3, 5, 10, 20, 50, 100, 200)


@cache
def leaning_walk(right: float = RIGHT) -> World:
    """The random walk, asked about a policy that leans to the right."""
    policy = {state: {"left": round(1 - right, 9), "right": right} for state in "ABCDE"}
    return varied("random-walk", policy=policy, behaviour="uniform", name="Random walk, off-policy")


def _step_ratios(episodes: Episodes) -> Floats:
    assert episodes.target_probs is not None and episodes.behaviour_probs is not None
    return episodes.target_probs / episodes.behaviour_probs


def episode_ratios(episodes: Episodes) -> Floats:
    """The weight of each episode's first return."""
    steps = np.split(_step_ratios(episodes), episodes.offsets[1:-1])
    return np.array([weights_of(ratios.tolist())[0] for ratios in steps])


@kit.demonstration("ratios", "Target's chance of going right", (0.1, 0.3, 0.5, RIGHT, 0.9, 1), RIGHT)
def ratios(right: float) -> Result:
    world = leaning_walk(right)
    problem = build_problem(world)
    sampled = sample_episodes(problem, 100, behaviour=True)
    number = next(i for i, steps in enumerate(sampled.pairs()) if len(steps) == 5 and steps[-1][1])
    episode = sampled.part(number, number + 1)
    assert (
        episode.actions is not None
        and episode.target_probs is not None
        and episode.behaviour_probs is not None
    )
    each, actions = _step_ratios(episode), [episode.action_names[a] for a in episode.actions]
    weights, G = weights_of(each.tolist()), returns_of(episode.rewards.tolist(), problem.gamma)[0]
    facts = {
        "right": right,
        "coin": episode.behaviour_probs[0],
        "rights": actions.count("right"),
        "lefts": actions.count("left"),
        "right_ratio": each[actions.index("right")],
        "left_ratio": each[actions.index("left")],
        "rho": weights[0],
        "return": G,
        "weighted": weights[0] * G,
    }
    states = [episode.names[s] for s in episode.states]
    rows = list(
        zip(states, actions, episode.target_probs, episode.behaviour_probs, each, weights, strict=True)
    )
    header = "State", "Action", "π", "b", "π/b", "ρ from here"
    setting = Table("One episode of the behaviour policy", header[:4], [row[:4] for row in rows])
    scenes = [kit.in_step(world, *METHODS, episode=number), kit.in_build(world)]
    return Result(facts, [setting], [Table(setting.title, header, rows)], scenes)


@kit.demonstration("ordinary-weighted", "Episodes in each run", COUNTS, 1)
def ordinary_weighted(count: int) -> Result:
    world = leaning_walk()
    problem, C = build_problem(world), kit.index_of(world, "C")
    results = kit.experiment(world, METHODS, RUNS, COUNTS[-1], COUNTS, "C")
    at, edges = (kit.snapshot(results[0], count), C), kit.edges_around(np.linspace(0, 3, 31))
    facts = {
        "episodes": count,
        "runs": RUNS,
        "value": results[0].exact[at],
        "behaviour_value": exact_values(problem.under_behaviour())["C"],
        "prize": problem.transitions.reward.max(),
    }
    for name, result in zip(("ordinary", "weighted"), results, strict=True):
        facts |= {f"{name}_{what}": getattr(result, what)[at] for what in ("mean", "variance", "mse")}
        facts[f"{name}_most"] = result.samples["C"][:, at[0]].max()
    series = [kit.spread_of(result, "C", count, edges) for result in results]
    title = f"The estimates of {RUNS:,} runs"
    figure = Spread(title, "Estimate of V(C)", series, facts["value"])
    scenes = [
        kit.in_compare(world, METHODS, RUNS, count, view="bias", state="C"),
        kit.in_step(world, *METHODS),
    ]
    return Result(
        facts,
        [Map("Exact values under the target policy", world, results[0].exact[-1], (0, 1))],
        [figure],
        scenes,
    )


@kit.demonstration(
    "infinite-variance", "Behaviour's chance of going left", (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99), 0.5
)
def infinite_variance(left: float) -> Result:
    behaviour = {"s": {"left": left, "right": round(1 - left, 9)}}
    world = varied("infinite-variance", behaviour=behaviour, name="Infinite variance")
    rows, runs, episodes = build_problem(world).transitions, 10, 100_000
    stay = float(rows.probability[rows.next_state == rows.state][0])
    moments = tuple(np.unique(np.geomspace(1, episodes, 120).round().astype(int)).tolist())
    results = kit.experiment(world, METHODS, runs, episodes, moments, "s")
    ordinary, weighted = (result.samples["s"] for result in results)
    value, variance = results[0].exact[-1, 0], weighted_return_variance(build_problem(world), 0)
    facts = {
        "left": left,
        "stay": stay,
        "runs": runs,
        "episodes": episodes,
        "value": value,
        "growth": stay / left,
        "variance": "infinite" if math.isinf(variance) else variance,
        "lowest": ordinary[:, -1].min(),
        "highest": ordinary[:, -1].max(),
        "weighted_error": np.abs(weighted[:, -1] - value).max().round(9),
    }
    series = [
        *(
            Series(f"Ordinary, run {k + 1}", moments, ordinary[k], method=METHODS[0], role="run")
            for k in range(1, runs)
        ),
        Series("Ordinary, each run", moments, ordinary[0], method=METHODS[0]),
        Series("Weighted, one run", moments, weighted[0], method=METHODS[1]),
        kit.level("Exact value", moments, value),
    ]
    figure = Lines(f"{runs} runs", "Episodes", "Estimate of V(s)", series, log_x=True, y_range=(-0.1, 3))
    scenes = [
        kit.in_compare(
            world, METHODS, runs, episodes, measure="estimate", state="s", scale="log-x", single_runs=True
        ),
        kit.in_step(world, *METHODS),
    ]
    return Result(facts, [Map("One state, two actions", world)], [figure], scenes, keep_setting=True)
