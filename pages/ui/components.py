"""Browser components from ordinary .js and .css files, with no build step."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

UI_FOLDER = Path(__file__).parent
_LOCAL_IMPORT = re.compile(r'^import\s[^;]*?\sfrom\s"\.[^"]*";$', re.MULTILINE)


def bundle(*files: str | Path) -> tuple[str, str]:
    """The files, named from pages/ui and each after those it imports, as one module and one style sheet."""
    paths = [UI_FOLDER / file for file in files]

    def joined(suffix: str) -> str:
        return "\n".join(path.read_text(encoding="utf-8") for path in paths if path.suffix == suffix)

    return _LOCAL_IMPORT.sub("", joined(".js")), joined(".css")


def component(name: str, *files: str | Path, isolate_styles: bool = True) -> Callable[..., Any]:
    """Call this once, at import. The last .js file holds the default export."""
    js, css = bundle(*files)
    return st.components.v2.component(name, js=js, css=css or None, isolate_styles=isolate_styles)
