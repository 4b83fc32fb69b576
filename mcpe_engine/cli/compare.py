"""`mcpe compare` and `mcpe methods`."""

from typing import Annotated

import typer

from mcpe_engine.cli.output import GammaOption, JsonOption, ProblemArgument, print_json, print_table


def compare(
    problem: ProblemArgument,
    method: Annotated[
        list[str], typer.Option(help="Such as first-visit or td0:alpha=0.1. Repeat it for more.")
    ],
    runs: Annotated[int, typer.Option(help="Independent runs.")] = 100,
    episodes: Annotated[int, typer.Option(help="Episodes in each run.")] = 100,
    seed: int = 0,
    gamma: GammaOption = None,
    horizon: Annotated[int | None, typer.Option(help="Cut episodes off after this many steps.")] = None,
    threads: Annotated[int | None, typer.Option(help="Default: every core. The result is the same.")] = None,
    json: JsonOption = False,
) -> None:
    """Compare methods on the same episodes, over many runs."""
    import numpy as np

    import mcpe_engine
    from mcpe_engine.numerals import show_number

    world = mcpe_engine.load_problem(problem, gamma=gamma)
    result = mcpe_engine.compare(
        world, method, runs=runs, episodes=episodes, seed=seed, horizon=horizon, threads=threads
    )
    if json:
        print_json(result.as_dict())
        return
    print(f"{runs:,} runs of {episodes:,} episodes, {result.steps:,} steps, γ = {world.gamma:g}, seed {seed}")
    start = int(np.argmax(world.start * ~world.terminal))
    at = world.states[start]
    rows = [
        [
            text,
            f"{each.method.unit} {each.checkpoints[-1]:,}",
            show_number(each.rms[-1]),
            show_number(each.rms_se[-1], 2) if np.isfinite(each.rms_se[-1]) else "",
            *(show_number(statistic[-1, start]) for statistic in (each.bias, each.variance, each.mse)),
        ]
        for text, each in result.methods.items()
    ]
    header = ["method", "after", "RMS error", "± s.e.", f"bias({at})", f"variance({at})", f"MSE({at})"]
    shares = [
        f"{text} has an estimate for {at} in {show_number(100 * each.share[-1, start], 3)}% of the runs. "
        "Its bias, variance and MSE are over those."
        for text, each in result.methods.items()
        if each.share[-1, start] < 1
    ]
    print_table(header, rows, [*result.notes, *shares])


def methods() -> None:
    """List the methods and their parameters."""
    from mcpe_engine.estimators.catalogue import CATALOGUE

    for name, entry in CATALOGUE.items():
        parameters = [f"{each.name}={'|'.join(each.choices) or each.default}" for each in entry.parameters]
        print(f"{name}\n    {entry.summary}\n    {'  '.join([*parameters, 'initial=0'])}")
