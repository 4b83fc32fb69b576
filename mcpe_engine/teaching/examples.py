"""The ready assignments in examples/."""

import re
import secrets
from functools import cache
from pathlib import Path

from mcpe_engine.documents import load_document
from mcpe_engine.errors import InputError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it at the top.
_FOLDER = (_PACKAGE / "web" if (_PACKAGE / "web").is_dir() else _PACKAGE.parent) / "examples" / "assignments"

EXAMPLES = {file.stem: file for file in sorted(_FOLDER.glob("*.yaml"))}


def new_seed() -> int:
    return secrets.randbelow(900_000) + 100_000


def example_text(name: str) -> str:
    """With a new seed, so that no other course has the same variants."""
    if name not in EXAMPLES:
        raise InputError(f"There is no ready assignment '{name}'. Choose from {', '.join(EXAMPLES)}.")
    return re.sub(r"(?m)^seed: \d+", f"seed: {new_seed()}", EXAMPLES[name].read_text(encoding="utf-8"))


@cache  # bounded by the examples
def example_title(name: str) -> str:
    return load_document(example_text(name))["title"]
