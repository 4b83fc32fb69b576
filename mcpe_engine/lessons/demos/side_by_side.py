"""DP, MC and TD side by side. Each position is a method, and so a cell of the lesson's table."""

import numpy as np

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import estimate
from mcpe_engine.estimators.batch import fit_model
from mcpe_engine.exact import exact_values, observed_values, value_array
from mcpe_engine.experiments.series import Series
from mcpe_engine.lessons.demos import kit
from mcpe_engine.lessons.demos.bias_variance import STAY
from mcpe_engine.lessons.demos.td import GRID, MC, TD, part_way, roaming_run
from mcpe_engine.lessons.figures import Figure, Lines, Map, Refusal, Result
from mcpe_engine.lessons.linear import linear_td
from mcpe_engine.lessons.loop import loop_mean_if_short
from mcpe_engine.problems.loading import build_problem

FAMILIES = ("DP", "MC", "TD")
DECAYING = "td0:alpha=1/n^0.7"
METHODS = dict(zip(FAMILIES, ("dp", "first-visit", DECAYING), strict=True))
WALK = "random-walk"


def _worst(values: dict, exact: dict) -> float:
    return max(abs(values[state] - value) for state, value in exact.items())


@kit.demonstration("no-model", "Method", FAMILIES, "DP")
def no_model(family: str) -> Result:
    problem = build_problem(WALK)
    log, exact = sample_episodes(problem, 500), exact_values(problem)
    values = {name: estimate(log, METHODS[name]).values for name in ("MC", "TD")}
    facts = {
        "episodes": len(log),
        "mc_worst": _worst(values["MC"], exact),
        "td_worst": _worst(values["TD"], exact),
    }
    shown: Figure
    try:
        shown = Map(f"{family}, from the episodes alone", WALK, estimate(log, METHODS[family]).values, (0, 1))
    except InputError as error:
        shown = Refusal("DP, given only episodes, refuses", str(error))
    scenes = [
        kit.in_build(WALK) if family == "DP" else kit.in_step(WALK, METHODS[family], episodes=log.part(0, 50))
    ]
    setting = kit.steps_table(log.part(0, 1))._replace(title="The first episode of the log")
    return Result(facts, [setting], [shown, Map("Exact", WALK, exact, (0, 1))], scenes)


@kit.demonstration("continuing", "Method", FAMILIES, "MC")
def continuing(family: str) -> Result:
    world, horizon, cut = "gridworld-5x5", 100, 10
    problem = build_problem(world)
    stretches, exact = sample_episodes(problem, 2000, horizon=horizon), exact_values(problem)
    found = {
        name: estimate(problem if name == "DP" else stretches, method) for name, method in METHODS.items()
    }
    facts = {
        "gamma": problem.gamma,
        "stretches": len(stretches),
        "horizon": horizon,
        "dp_worst": round(_worst(found["DP"].values, exact), 9),
        "td_worst": _worst(found["TD"].values, exact),
        "cut": cut,
        "dropped": loop_mean_if_short(STAY, cut),
        "loop_value": value_array(build_problem("loop"))[0],
    }
    values, truth = found[family].values, value_array(problem)
    limits = truth.min(), truth.max()
    shown: Figure = Map(family, world, values, limits)
    if all(value is None for value in values.values()):
        shown = Refusal(
            "Monte Carlo gives no number",
            f"All {len(stretches):,} stretches were cut off, so none has a return.",
        )
    methods = ["dp"] if family == "DP" else [METHODS["MC"], DECAYING]
    scenes = [kit.in_compare(world, methods, 20, len(stretches), view="maps"), kit.in_build(world)]
    return Result(
        facts, [Map("A world with no ending", world)], [shown, Map("Exact", world, exact, limits)], scenes
    )


@kit.demonstration("aliased", "Method", FAMILIES, "TD")
def aliased(family: str) -> Result:
    world = "aliased"
    problem, A = build_problem(world), kit.index_of(world, "A")
    seen = sample_episodes(problem, 10_000)
    model = fit_model(seen, problem.gamma)
    values = {
        name: estimate(model if name == "DP" else seen, method).values for name, method in METHODS.items()
    }
    corridor = sample_episodes(build_problem(kit.lesson_world("corridor")), 1)
    truth = observed_values(problem)
    facts = {
        "episodes": len(seen),
        "value": truth[A],
        "other": truth[kit.index_of(world, "B")],
        "blend": truth[kit.index_of(world, "X")],
        **{name.lower(): each["A"] for name, each in values.items()},
        "corridor_first": estimate(corridor, "first-visit").values["P"],
        "corridor_every": estimate(corridor, "every-visit").values["P"],
    }
    believed = [values[family][problem.states[s]] for s in problem.observations()]
    figures = [
        Map(f"What {family} ends up with", world, believed, (0, 1), lit=A),
        Map("Expected returns", world, truth, (0, 1)),
    ]
    # DP on Compare is given the true states; certainty equivalence is DP on the model of what is seen.
    method = "certainty-equivalence" if family == "DP" else METHODS[family]
    scenes = [kit.in_compare(world, [method], 100, 1000, view="maps"), kit.in_step(world, method)]
    return Result(facts, [Map("X and Y look the same", world)], figures, scenes)


@kit.demonstration("converges", "Method", FAMILIES, "TD")
def converges(family: str) -> Result:
    alpha, runs, episodes = 0.1, 100, 10_000
    methods = ("dp", "first-visit", DECAYING, f"td0:alpha={alpha}")
    dp, mc, td, constant = kit.experiment(WALK, methods, runs, episodes)
    facts = {
        "alpha": alpha,
        "power": float(td.method.values["alpha"].power),
        "episodes": episodes,
        "runs": runs,
        "sweeps": int(dp.checkpoints[-1]),
        **{name: r.rms[-1] for name, r in (("dp", dp), ("mc", mc), ("td", td), ("constant", constant))},
    }
    results = {"DP": [dp], "MC": [mc], "TD": [td, constant]}[family]
    unit = "Sweeps" if family == "DP" else "Episodes"
    series = [kit.error_curve(result) for result in results]
    figure = Lines("Error on the random walk", unit, "RMS error", series, log_x=family != "DP", log_y=True)
    scenes = [
        kit.in_compare(WALK, [result.method.text for result in results], runs, episodes, scale="log-log")
    ]
    return Result(facts, [Map("The random walk", WALK)], [figure], scenes)


@kit.demonstration("unbiased", "Method", FAMILIES, "MC")
def unbiased(family: str) -> Result:
    runs, episodes, E = 10_000, 20, kit.index_of(WALK, "E")
    methods = (f"dp:sweeps={episodes}", "first-visit", DECAYING)
    dp, mc, td = kit.experiment(WALK, methods, runs, episodes, episodes + 1)
    facts = {
        "runs": runs,
        "episodes": episodes,
        "value": mc.exact[0, E],
        "visited": mc.share[1, E],
        "mc_mean": mc.mean[1, E],
        "as_zero": mc.mean[1, E] * mc.share[1, E],
        "dp_error": dp.bias[-1, E],
        "td_bias": td.bias[-1, E],
    }
    result = {"DP": dp, "MC": mc, "TD": td}[family]
    bias = kit.curve(result, result.bias[:, E], None if result is dp else result.bias_se[:, E], 1)
    unit, title = ("Sweeps", "Error") if family == "DP" else ("Episodes", "Bias")
    figure = Lines(
        f"{title} of V(E)", unit, title, [bias, kit.level("Zero", [1, episodes], 0)], y_range=(-0.6, 0.1)
    )
    scenes = [kit.in_compare(WALK, [result.method.text], runs, episodes, measure="bias", state="E")]
    return Result(facts, [Map("The random walk", WALK, lit=E)], [figure], scenes)


@kit.demonstration("before-the-end", "Method", FAMILIES, "MC")
def before_the_end(family: str) -> Result:
    problem = build_problem(GRID)
    facts, td, mc = part_way(9)
    swept = estimate(problem, "dp:sweeps=1").values
    facts["dp_changed"] = sum(value != 0 for value in swept.values())
    shown = {"DP": Map("DP after one sweep, with no episode", GRID, swept, td.limits), "MC": mc, "TD": td}[
        family
    ]
    scene = kit.in_step(GRID, {"DP": "dp", "MC": MC, "TD": TD}[family], run=roaming_run())
    return Result(facts, [Map("One step from the end", GRID, path=td.path)], [shown], [scene])


@kit.demonstration("divergence", "Discount γ", (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1), 0.9)
def divergence(gamma: float) -> Result:
    world, alpha, start, count = kit.lesson_world("doubling").edited(gamma=gamma), 0.05, 1.0, 100
    problem = build_problem(world)
    x = np.array([{"w": 1.0, "2w": 2.0}.get(state, 0.0) for state in problem.states])
    # Cut off after one step, the data hold the first move and never the second.
    whole, first_only = (sample_episodes(problem, count, horizon=horizon) for horizon in (None, 1))
    on, off = (linear_td(episodes, x, gamma, alpha, start) for episodes in (whole, first_only))
    exact, episodes = exact_values(problem), np.arange(count + 1)
    facts = {
        "gamma": gamma,
        "alpha": alpha,
        "start": start,
        "episodes": count,
        "factor": off[1] / off[0],
        "threshold": x[kit.index_of(world, "w")] / x[kit.index_of(world, "2w")],
        "off": off[-1],
        "on": on[-1],
        "on_second": 2 * on[-1],
        "first_value": exact["w"],
        "second_value": exact["2w"],
    }
    series = [
        Series("Off-policy", episodes, off, method="off-policy-td0"),
        Series("On-policy", episodes, on, method="td0"),
    ]
    figure = Lines("The shared weight", "Episodes", "w", series, log_y=True)
    return Result(
        facts, [Map("Two states share one weight", world)], [figure], [kit.in_build(world)], keep_setting=True
    )
