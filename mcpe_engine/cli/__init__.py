"""The `mcpe` command. Commands import the engine inside their bodies, so that `--help` is immediate."""

import sys

import typer

from mcpe_engine.cli.app import app
from mcpe_engine.errors import InputError

cli = typer.Typer(
    help="Evaluate a policy by Monte Carlo, TD and dynamic programming.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.command()(app)


def main() -> None:
    try:
        cli(prog_name="mcpe")
    except InputError as error:
        sys.exit(f"mcpe: {error}")
    except OSError as error:
        sys.exit(f"mcpe: {error.filename}: {error.strerror}" if error.filename else f"mcpe: {error}")
