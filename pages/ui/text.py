"""Users' text shown as text, and their mistakes as messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.maths import Formula, written

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, :emoji: and arrows after it has undone escapes; a word joiner hides them.
_FOUND_AFTER_ESCAPES = re.compile(r"(?<=[:@])(?=[\w/+-])|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, for st.markdown, labels, captions and messages.

    Only in an instructor's `Prose` is anything typeset: its formulas.
    """
    markdown = written(text if isinstance(text, str) else str(text), _escaped, _for_katex)
    return "  \n".join(line.strip() for line in markdown.splitlines())


def _escaped(words: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_AFTER_ESCAPES.sub("\u2060", words))


def _for_katex(formula: Formula) -> str:
    # A space means nothing to TeX, and keeps it from being a link or an image should KaTeX fail to load.
    tex = formula.tex.replace("](", "] (")
    # The joiner keeps one formula's dollar sign from pairing with the next one's.
    return f"\n$$\n{tex}\n$$\n" if formula.display else f"${tex}$\u2060"


def show_error(error: Exception | str) -> None:
    st.error(plain(error), icon=":material/error:")


@contextmanager
def input_errors() -> Iterator[None]:
    """Show an InputError raised in the block, and carry on after it."""
    try:
        yield
    except InputError as error:
        show_error(error)
