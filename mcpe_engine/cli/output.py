"""What the commands share: common options, and results as a table or as JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer

from mcpe_engine.errors import InputError


def _discount(text: str) -> float:
    from mcpe_engine.numerals import parse_number

    try:
        return float(parse_number(text, decimal_comma=True))
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


ProblemArgument = Annotated[str, typer.Argument(help="A problem file, a preset name or gym:ID.")]
GammaOption = Annotated[
    float | None,
    typer.Option(parser=_discount, metavar="NUMBER", help="The discount, in place of the one in the file."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], notes: Iterable[str] = ()) -> None:
    """The first column is aligned left and the rest right; notes follow the table."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))
    for note in notes:
        print(f"Note: {note}")
