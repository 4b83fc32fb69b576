"""Any problem as a table of transitions. A half-finished table stays on screen while the world waits."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.problems.drawing import as_typed
from mcpe_engine.problems.editing import with_transitions
from mcpe_engine.problems.spec import Row, TableSpec
from pages.ui.build.history import edit, set_fields
from pages.ui.build.settings import show_discount, tied
from pages.ui.text import plain

_TITLES = {"from": "From", "action": "Action", "to": "To", "p": "Probability", "reward": "Reward"}


@dataclass
class _Draft:
    """The editor holds its changes against `columns`, so those stay put until the table is replaced."""

    number: int
    columns: dict[str, list[str]]
    transitions: tuple[Row, ...]
    applied: list[dict[str, Any]]

    @property
    def key(self) -> str:
        return f"build.table.{self.number}"


def _rows(columns: dict[str, list[Any]]) -> list[dict[str, Any]]:
    rows = (
        {
            key: text
            for key, text in zip(columns, cells, strict=True)
            if isinstance(text, str) and text.strip()
        }
        for cells in zip(*columns.values(), strict=True)
    )
    return [row for row in rows if row]


def _draft(spec: TableSpec) -> _Draft:
    draft: _Draft | None = st.session_state.get("build.draft")
    if draft is None or draft.transitions != spec.transitions or draft.key not in st.session_state:
        rows = [
            (row.state, row.action, row.to, as_typed(row.p), as_typed(row.reward)) for row in spec.transitions
        ]
        columns = dict(zip(_TITLES, map(list, zip(*rows, strict=True)), strict=True))
        draft = _Draft(draft.number + 1 if draft else 0, columns, spec.transitions, _rows(columns))
        st.session_state["build.draft"] = draft
    return draft


def show_table(spec: TableSpec) -> None:
    draft = _draft(spec)
    typed = st.data_editor(
        draft.columns,
        key=draft.key,
        num_rows="dynamic",
        height=min(35 * len(spec.transitions) + 108, 283),
        placeholder="",
        column_config={key: st.column_config.TextColumn(title) for key, title in _TITLES.items()},
    )
    rows = _rows(typed)
    if rows != draft.applied:
        try:
            edited = with_transitions(spec, rows)
            edit(lambda _: edited)
        except InputError as error:
            st.warning(plain(f"Not applied yet. {str(error).replace('transitions, item', 'row')}"))
            return
        draft.transitions, draft.applied = edited.transitions, rows
        st.rerun()
    st.caption("One outcome a row; add one at the foot. A state that nothing leaves is terminal.")


def show_table_settings(spec: TableSpec) -> None:
    states = [
        name for name in dict.fromkeys(row.state for row in spec.transitions) if name not in spec.terminal
    ]
    chosen = [spec.start] if isinstance(spec.start, str) else list(spec.start or ())
    with st.container(horizontal=True, wrap=False):
        with st.container(width=130):
            show_discount(spec)
        st.multiselect(
            "Start states",
            states,
            placeholder="Any state",
            help="Each is equally likely once you change this. For other chances, use Edit as text.",
            **tied(
                "start",
                [name for name in chosen if name in states],
                lambda new: set_fields(start=new or None),
            ),
        )
