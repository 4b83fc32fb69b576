"""Users' text shown as text, and their mistakes as messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from mcpe_engine.errors import InputError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, :emoji: and arrows after it has undone escapes; a word joiner hides them.
_FOUND_AFTER_ESCAPES = re.compile(r"(?<=[:@])(?=[\w/+-])|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, for st.markdown, labels, captions and messages."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", _FOUND_AFTER_ESCAPES.sub("\u2060", str(text)))
    return "  \n".join(line.strip() for line in escaped.splitlines())


def show_error(error: Exception | str) -> None:
    st.error(plain(error), icon=":material/error:")


@contextmanager
def input_errors() -> Iterator[None]:
    """Show an InputError raised in the block, and carry on after it."""
    try:
        yield
    except InputError as error:
        show_error(error)
