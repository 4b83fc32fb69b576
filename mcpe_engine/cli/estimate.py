"""`mcpe estimate`: values from a file of episodes, with the working if it is asked for."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from mcpe_engine.cli.output import JsonOption, print_json, print_table
from mcpe_engine.errors import InputError

if TYPE_CHECKING:
    from mcpe_engine.episodes.model import Episodes
    from mcpe_engine.solving import Answer

_STEPS_SHOWN = 200


class Form(StrEnum):
    TEXT = "text"
    LATEX = "latex"
    HTML = "html"


def estimate(
    episodes: Annotated[str, typer.Argument(help="A text, CSV or .xlsx file, or - for standard input.")],
    method: Annotated[str, typer.Option(help="Such as every-visit or td0:alpha=0.5.")] = "first-visit",
    gamma: Annotated[str | None, typer.Option(help="The discount. Default: the file's, else 1.")] = None,
    initial: Annotated[str, typer.Option(help="Initial values, such as 0.5 or A=1,B=2.")] = "",
    fractions: Annotated[bool, typer.Option("--fractions", help="Work in exact fractions.")] = False,
    worked: Annotated[Form | None, typer.Option(help="Print the worked solution in this form.")] = None,
    mine: Annotated[str, typer.Option(help="Your own values, such as A=4, to learn why they differ.")] = "",
    steps: Annotated[bool, typer.Option("--steps", help="First show how the file was read.")] = False,
    reading: Annotated[list[str] | None, typer.Option(help="Answers a question about the file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Estimate the value of each state from episodes."""
    from mcpe_engine.episodes.reading import read_episodes
    from mcpe_engine.estimators.methods import parse_method
    from mcpe_engine.solving import answer, parse_gamma, parse_initial

    if sum([as_json, bool(worked), bool(mine or steps)]) > 1:
        raise InputError("--json and --worked each print only their own result, so use them alone.")
    chosen, discount = parse_method(method), parse_gamma(gamma or "")
    everywhere, by_state = parse_initial(initial)
    if everywhere:
        chosen = chosen.with_values(initial=everywhere)
    source = read_episodes(sys.stdin.buffer if episodes == "-" else episodes, reading or ())
    if worked:
        from mcpe_engine.worked import document, html, latex
        from mcpe_engine.worked.solution import worked_solution

        render = {Form.TEXT: document.as_text, Form.LATEX: latex.as_latex, Form.HTML: html.as_html}[worked]
        print(render(worked_solution(source, chosen, discount, by_state, fractions)), end="")
        for note in source.notes:
            print(f"Note: {note}", file=sys.stderr)
        return
    result = answer(source, chosen, discount, by_state, fractions)
    if as_json:
        _print_as_json(source, result)
        return
    if steps:
        _print_steps(source)
    _print_as_table(source, result)
    if mine:
        from mcpe_engine.mistakes.diagnosis import diagnose_values
        from mcpe_engine.solving import values_by_state

        typed = values_by_state(mine, "--mine")
        diagnosis, hints = diagnose_values(typed, source, chosen, result.estimate.gamma, by_state)
        named = [f"{mistake.name}. {mistake.advice}" for mistake in diagnosis.mistakes]
        print("", *filter(None, [diagnosis.lead, *named, *hints]), sep="\n")


def _print_as_json(source: "Episodes", result: "Answer") -> None:
    values = result.estimate.values
    exact = {
        name: None if value is None else str(value) for name, value in values.items() if result.in_fractions
    }
    print_json(
        {
            "method": result.method.text,
            "gamma": float(result.estimate.gamma),
            "episodes": len(source),
            "steps": source.steps,
            "values": {name: None if value is None else float(value) for name, value in values.items()},
            **({"fractions": exact} if exact else {}),
            "counts": result.estimate.counts,
            "notes": [*source.notes, *result.notes],
        }
    )


def _print_as_table(source: "Episodes", result: "Answer") -> None:
    from mcpe_engine.solving import in_natural_order, shown, size_of

    values, counts = result.estimate.values, result.estimate.counts
    print(f"{result.method.label}, γ = {float(result.estimate.gamma):g}: {size_of(source)}")
    cells = {
        name: "no finite value" if value is None and counts[name] else shown(value, digits=6)
        for name, value in values.items()
    }
    rows = [[name, cells[name], shown(counts[name])] for name in in_natural_order(list(values))]
    print_table(["state", "V", "N"], rows, [*source.notes, *result.notes])


def _print_steps(source: "Episodes") -> None:
    from mcpe_engine.worked.steps import steps_as_read

    table = steps_as_read(source, _STEPS_SHOWN)
    print_table(table.header, table.rows, filter(None, [table.caption]))
    print()
