"""`mcpe sample`: write episodes of a problem, in a form that `mcpe estimate` reads."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mcpe_engine.cli.output import GammaOption, ProblemArgument


def sample(
    problem: ProblemArgument,
    episodes: Annotated[int, typer.Option(min=1, help="How many.")] = 10,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    run: Annotated[int, typer.Option(min=0, help="Which run of `mcpe compare` to repeat, from 0.")] = 0,
    gamma: GammaOption = None,
    horizon: Annotated[int | None, typer.Option(min=1, help="Cut episodes off after so many steps.")] = None,
    behaviour: Annotated[bool, typer.Option("--behaviour", help="Act by the behaviour policy.")] = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Write a table, as for an output named .csv.")
    ] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
) -> None:
    """Sample episodes, one a line or as a CSV table."""
    from mcpe_engine.episodes.sampler import sample_episodes
    from mcpe_engine.episodes.writing import episodes_as_csv, episodes_as_text
    from mcpe_engine.problems.loading import load_problem

    world = load_problem(problem, gamma)
    sampled = sample_episodes(world, episodes, seed=seed, run=run, horizon=horizon, behaviour=behaviour)
    as_table = as_csv or (output is not None and output.suffix.lower() == ".csv")
    data = (episodes_as_csv if as_table else episodes_as_text)(sampled).encode()
    if output is None:
        sys.stdout.buffer.write(data)
    else:
        output.write_bytes(data)
