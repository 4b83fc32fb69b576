"""`mcpe exact` and `mcpe presets`."""

from typing import Annotated

import typer

from mcpe_engine.cli.output import GammaOption, JsonOption, ProblemArgument, print_json, print_table
from mcpe_engine.errors import InputError


def exact(
    problem: ProblemArgument,
    gamma: GammaOption = None,
    method: Annotated[
        str | None, typer.Option(help="Sweep instead of solving: dp, dp:sweeps=3 or dp:sweep=in-place.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Print the exact value of every state under the problem's policy."""
    from mcpe_engine.numerals import show_number
    from mcpe_engine.problems.loading import load_problem

    loaded = load_problem(problem, gamma)
    if method is None:
        from mcpe_engine.exact import exact_values, value_notes

        values, notes = exact_values(loaded), value_notes(loaded)
    else:
        from mcpe_engine.estimation import estimate
        from mcpe_engine.estimators.methods import parse_method

        if parse_method(method).name != "dp":
            raise InputError(
                f"exact takes only --method dp. To run '{method}' on a problem, use mcpe compare."
            )
        swept = estimate(loaded, method)
        values = {name: None if value is None else float(value) for name, value in swept.values.items()}
        notes = list(swept.notes)
    if json:
        print_json({"values": values, "gamma": loaded.gamma, "notes": notes})
        return
    # A solve leaves rounding of about 1e-16 of the largest value, which would show where 0 is meant.
    noise = (
        1e-14 * max(abs(value or 0) for value in values.values())
        if loaded.transitions.reward.min() < 0
        else 0
    )
    rows = [
        (name, "no finite value" if value is None else show_number(value * (abs(value) > noise), 6))
        for name, value in values.items()
    ]
    print_table(("state", f"V at γ = {loaded.gamma:g}"), rows, notes)


def presets(
    name: Annotated[str | None, typer.Argument(help="A preset or gym:ID to print as a problem file.")] = None,
    json: JsonOption = False,
) -> None:
    """List the ready-made problems, or print one as a file to edit."""
    from mcpe_engine.problems.presets import PRESETS

    if name is not None:
        from mcpe_engine.problems.loading import dump_spec, load_spec

        spec = load_spec(name)
        if json:
            print_json(spec.model_dump(mode="json"))
        else:
            print(dump_spec(spec), end="")
    elif json:
        print_json({"presets": {name: preset._asdict() for name, preset in PRESETS.items()}, "notes": []})
    else:
        for name, preset in PRESETS.items():
            print(f"{name:19}{preset.description}\n{'':19}({preset.source})")
