"""Dynamic programming, bootstrapping and backup diagrams."""

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.estimation import estimate
from mcpe_engine.exact import exact_values
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.figures import Backup, Map, Result
from mcpe_engine.lessons.trees import branch_taken, tree_of
from mcpe_engine.problems.loading import build_problem

GRID, NEAR, FAR = "gridworld-4x4", "r0c1", "r0c3"
GUESS = 1


@kit.demonstration("sweeps", "Sweeps", (0, 1, 2, 3, 5, 10, 20, 50, 100, 200), 2)
def sweeps(count: int) -> Result:
    problem = build_problem(GRID)
    exact, near = exact_values(problem), kit.index_of(GRID, NEAR)

    def after(method: str) -> dict:
        return estimate(problem, method).values

    def worst(values: dict) -> float:
        return max(abs(values[state] - exact[state]) for state in exact)

    values, in_place = after(f"dp:sweeps={count}"), after(f"dp:sweeps={count},sweep=in-place")
    facts = {
        "sweeps": count,
        "reward": problem.transitions.reward[0],
        "near": values[NEAR],
        "far": values[FAR],
        "near_first": after("dp:sweeps=1")[NEAR],
        "near_second": after("dp:sweeps=2")[NEAR],
        "near_exact": exact[NEAR],
        "worst": worst(values),
        "worst_in_place": worst(in_place),
    }
    limits = -worst(after("dp:sweeps=0")), 0
    figures = [Map(f"After sweep {count}", GRID, values, limits, lit=near), Map("Exact", GRID, exact, limits)]
    scenes = [kit.in_step(GRID, "dp", "dp:sweep=in-place"), kit.in_build(GRID)]
    return Result(
        facts, [Map("Before the first sweep", GRID, after("dp:sweeps=0"), limits, lit=near)], figures, scenes
    )


@kit.demonstration("backups", "Episode", range(1, 13), 3)
def backups(number: int) -> Result:
    world = kit.lesson_world("tree")
    problem = build_problem(world)
    episode = sample_episodes(problem, 1, run=number - 1)
    nodes = tree_of(problem, kit.index_of(world, "S"))
    path = branch_taken(nodes, episode)
    # With α = 1 an update lands on its target.
    dp, mc, td = f"dp:sweeps=1,initial={GUESS}", "first-visit", f"td0:alpha=1,initial={GUESS}"
    targets = [
        float(estimate(*job).values["S"] or 0) for job in ((problem, dp), (episode, mc), (episode, td))
    ]
    one_step = frozenset(i for i, node in enumerate(nodes) if node.depth <= 2)
    successors = frozenset(i for i in one_step if nodes[i].depth == 2)
    figures = [
        Backup("DP", dp, nodes, one_step, successors, targets[0]),
        Backup("Monte Carlo", mc, nodes, frozenset(path), frozenset(), targets[1]),
        Backup("TD(0)", td, nodes, frozenset(path[:3]), frozenset(path[2:3]), targets[2]),
    ]
    facts = {
        **dict(zip(("dp", "mc", "td"), targets, strict=True)),
        "guess": GUESS,
        "value": exact_values(problem)["S"],
        "first_reward": episode.rewards[0],
        "second_reward": episode.rewards[1],
        "next": nodes[path[2]].name,
    }
    setting = Backup(
        "All that can follow S", "", nodes, frozenset(range(len(nodes))), frozenset(), float("nan")
    )
    scenes = [kit.in_step(world, mc, td, run=number - 1), kit.in_build(world)]
    return Result(facts, [setting], figures, scenes)
