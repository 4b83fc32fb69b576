"""`mcpe figure`."""

import math
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mcpe_engine.cli.output import JsonOption, print_json, print_table

if TYPE_CHECKING:
    from mcpe_engine.experiments.series import Series

_SHOWN_ROWS = 16


def figure(
    name: Annotated[str | None, typer.Argument(help="Such as figure-7.2. Leave it out for the list.")] = None,
    runs: Annotated[int | None, typer.Option(help="Default: as in the book.")] = None,
    seed: int = 0,
    json: JsonOption = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print every point, with its interval, as CSV.")] = False,
) -> None:
    """Work out a figure from Sutton & Barto."""
    import numpy as np

    from mcpe_engine.experiments.figures import FIGURES, figure_named
    from mcpe_engine.experiments.series import table_of
    from mcpe_engine.experiments.views import series_in_view
    from mcpe_engine.spreadsheets import csv_text

    if name is None:
        for key, each in FIGURES.items():
            print(f"{key}\n    {each.caption}")
        return
    chosen = figure_named(name)
    comparison = chosen.run(seed, runs)
    series, x_title, y_title = series_in_view(comparison, chosen.scene.compare)
    if json:
        lines = {
            each.label: {part: _plain(np.asarray(getattr(each, part)).tolist()) for part in ("x", "y", "se")}
            for each in series
        }
        print_json(
            {"title": chosen.title, "x": x_title, "y": y_title, "series": lines, "notes": comparison.notes}
        )
    elif csv:
        print(csv_text(table_of(series, x_title, y_title)).replace("\r\n", "\n"), end="")
    else:
        print(f"{chosen.title}. {chosen.caption}\n{y_title}:")
        _print_some_rows([each for each in series if each.role != "run"], x_title, comparison.notes)


def _print_some_rows(series: "list[Series]", x_title: str, notes: list[str]) -> None:
    import numpy as np

    from mcpe_engine.numerals import show_number

    across = np.asarray(series[0].x).tolist()
    picked = (
        range(len(across)) if len(across) <= _SHOWN_ROWS else np.linspace(0, len(across) - 1, 11, dtype=int)
    )
    rows = [[str(across[i]), *(show_number(np.asarray(each.y)[i]) for each in series)] for i in picked]
    print_table([x_title, *(each.label for each in series)], rows, notes)


def _plain(values: Any) -> Any:
    return values and [None if isinstance(x, float) and not math.isfinite(x) else x for x in values]
