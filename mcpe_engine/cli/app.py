"""`mcpe app`: start the web app, from a checkout or from an installed package."""

from pathlib import Path
from typing import Annotated

import typer

from mcpe_engine.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_EVERY_INTERFACE = ("0.0.0.0", "::")


def app(
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 serves a class.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    headless: Annotated[bool, typer.Option("--headless", help="Do not open a browser.")] = False,
) -> None:
    """Start the app."""
    from streamlit.web.cli import main as streamlit

    try:
        streamlit(streamlit_arguments(host, port, headless), prog_name="streamlit")
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}: {error.strerror}. Give one of this computer's addresses, or 0.0.0.0."
        ) from None


def streamlit_arguments(host: str, port: int | None, headless: bool) -> list[str]:
    # A wheel holds the app inside the package; a checkout, beside it.
    installed = _PACKAGE / "web"
    script = (installed if installed.is_dir() else _PACKAGE.parent) / "app.py"
    shown = "localhost" if host in _EVERY_INTERFACE else host
    arguments = ["run", str(script), f"--server.address={host}", f"--browser.serverAddress={shown}"]
    if port is not None:
        arguments.append(f"--server.port={port}")
    if headless:
        arguments.append("--server.headless=true")
    return arguments
