"""The `mcpe` command. Commands import the engine inside their bodies, so that `--help` is immediate."""

import atexit
import gc
import io
import sys

import typer

from mcpe_engine.cli.app import app
from mcpe_engine.cli.compare import compare, methods
from mcpe_engine.cli.estimate import estimate
from mcpe_engine.cli.exact import exact, presets
from mcpe_engine.cli.figure import figure
from mcpe_engine.cli.lessons import lessons
from mcpe_engine.cli.sample import sample
from mcpe_engine.cli.teach import teach
from mcpe_engine.errors import InputError

cli = typer.Typer(
    help="Evaluate a policy by Monte Carlo, TD and dynamic programming.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.command()(app)
cli.command()(exact)
cli.command()(presets)
cli.command()(estimate)
cli.command()(sample)
cli.command()(compare)
cli.command()(figure)
cli.command()(methods)
cli.command()(lessons)
cli.add_typer(teach, name="teach")


def main() -> None:
    atexit.register(gc.freeze)  # collecting Numba's objects on the way out would take longer than a small job
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows could not otherwise carry γ or −
    try:
        cli(prog_name="mcpe")
    except InputError as error:
        sys.exit(f"mcpe: {error}")
    except OSError as error:
        sys.exit(f"mcpe: {error.filename}: {error.strerror}" if error.filename else f"mcpe: {error}")
