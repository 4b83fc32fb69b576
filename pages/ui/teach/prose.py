"""Questions and feedback, with the instructor's maths typeset by the KaTeX that Streamlit carries."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import streamlit as st

from mcpe_engine.exercises.model import Answers, Question
from mcpe_engine.teaching.maths import has_maths
from mcpe_engine.worked.document import Block, Listing, Paragraph
from pages.ui.practice.form import show_question
from pages.ui.solve.document import show_blocks
from pages.ui.text import plain


def show_prose(*blocks: Block) -> None:
    for typeset, run in groupby(blocks, _has_maths):
        if typeset:
            st.markdown("\n\n".join("  \n".join(map(plain, _lines(block))) for block in run))
        else:
            show_blocks(*run)


def show_set_question(
    question: Question, key: str, saved: Answers | None = None, **options: Any
) -> dict[str, str]:
    """As `show_question`, which is left whatever follows the last formula."""
    split = max((at for at, block in enumerate(question.prompt, 1) if _has_maths(block)), default=0)
    show_prose(*question.prompt[:split])
    # The browser knows a choice by its label, and only the option itself, not its saved text, is typeset.
    offered = {option: option for choice in question.choices for option in choice.options}
    saved = {cell: offered.get(text, text) for cell, text in (saved or {}).items()}
    return show_question(replace(question, prompt=question.prompt[split:]), key, saved, **options)


def _lines(block: Block) -> list[str]:
    if isinstance(block, Paragraph):
        return [block.text]
    return list(block.lines) if isinstance(block, Listing) else []


def _has_maths(block: Block) -> bool:
    return any(map(has_maths, _lines(block)))
