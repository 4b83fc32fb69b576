"""Shows a question and collects its answers. It is never given the key."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from mcpe_engine.exercises.question import Answers, AnswerTable, Blank, Choice, Question
from pages.ui.components import bundle
from pages.ui.solve.document import show_blocks
from pages.ui.text import plain

MOST_CHARACTERS = 40
MOST_WRITTEN_CHARACTERS = 5000

_STYLE = f"<style>{bundle('practice/form.css')[1]}</style>"
_VERDICTS = {
    "right": (":material/check:", "green", "right"),
    "followed": (":material/subdirectory_arrow_right:", "orange", "follows from your own numbers"),
    "wrong": (":material/close:", "red", "wrong"),
    "unreadable": (":material/question_mark:", "red", "not a number"),
}


def show_question(
    question: Question,
    key: str,
    saved: Answers | None = None,
    verdicts: Mapping[str, str] | None = None,
    disabled: bool = False,
    on_change: Callable[[], None] | None = None,
) -> dict[str, str]:
    """What has been filled in, by id. `saved` fills the fields when they first appear."""
    saved, verdicts = saved or {}, verdicts or {}
    options = {choice.id: choice.options for choice in question.choices}
    for cell in question.labels:
        if widget_key(key, cell) not in st.session_state:
            text = saved.get(cell, "")
            st.session_state[widget_key(key, cell)] = text if text in options.get(cell, [text]) else None

    def field(cell: str) -> dict[str, Any]:
        return {"key": widget_key(key, cell), "disabled": disabled, "on_change": on_change}

    st.html(_STYLE)
    show_blocks(*question.prompt)
    for number, table in enumerate(question.tables):
        with st.container(key=f"mcpe-answers-{key}-{number}", gap="xsmall"):
            _show_table(table, {b.id: field(b.id) for b in question.blanks}, verdicts)
    for number, choice in enumerate(question.choices):
        with st.container(key=f"mcpe-choice-{key}-{number}"):
            _show_choice(choice, field(choice.id), verdicts.get(choice.id, ""))
    for each in question.written:
        st.text_area(plain(each.label), max_chars=MOST_WRITTEN_CHARACTERS, **field(each.id))
    return answers_in(question, key)


def widget_key(key: str, cell: str) -> str:
    return f"{key}.{cell}"


def answers_in(question: Question, key: str) -> dict[str, str]:
    """What the form holds now; a callback can ask before the form is drawn again."""
    return {cell: text for cell in question.labels if (text := st.session_state.get(widget_key(key, cell)))}


def _show_table(table: AnswerTable, fields: dict[str, dict[str, Any]], verdicts: Mapping[str, str]) -> None:
    """Rows are horizontal containers because st.columns would stack on a phone."""
    columns = list(zip(table.header, *table.rows, strict=True))
    widths: list[Any] = [
        "stretch" if any(isinstance(cell, Blank) for cell in column) else _width_of(column)
        for column in columns
    ]
    for row in [table.header, *table.rows]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            for cell, width in zip(row, widths, strict=True):
                if isinstance(cell, str):
                    st.text(cell, width=width)
                    continue
                verdict = verdicts.get(cell.id, "")
                icon, _, words = _VERDICTS.get(verdict, (None, "", ""))
                st.text_input(
                    _spoken(cell.label + f", {words}" * bool(words)),
                    label_visibility="collapsed",
                    max_chars=MOST_CHARACTERS,
                    autocomplete="off",
                    icon=icon,
                    **fields[cell.id],
                )


def _spoken(label: str) -> str:
    """A hidden label is read out as it is written, escapes too, so only one with markup gets them."""
    return label if all(each.isalnum() or each in " (),′" for each in label) else plain(label)


def _width_of(column: tuple[str | Blank, ...]) -> int:
    return min(14 + 8 * max(len(str(cell)) for cell in column), 112)


def _show_choice(choice: Choice, field: dict[str, Any], verdict: str) -> None:
    label = f"**{plain(choice.label)}**"
    if verdict in _VERDICTS:
        icon, colour, words = _VERDICTS[verdict]
        label += f" :{colour}-badge[{icon} {words}]"
    st.radio(label, choice.options, index=None, format_func=plain, width="stretch", **field)
