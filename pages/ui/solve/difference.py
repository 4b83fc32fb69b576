"""Why is my answer different? The student's values, and the mistakes that would give them."""

import streamlit as st

from mcpe_engine.mistakes.diagnosis import diagnose_values, read_typed
from mcpe_engine.solving import states_with_values
from pages.ui.solve.work import Solution
from pages.ui.text import input_errors, plain

_MOST_BOXES = 8


@st.fragment
def show_difference(solution: Solution, name: str) -> None:
    states = states_with_values(solution.episodes)
    with st.form("solve.difference", border=False):
        title = solution.answers[name].method.entry.title
        st.caption(plain(f"Type your values for {title}, or the key's. More states narrow it down."))
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            if len(states) <= _MOST_BOXES:
                typed = {s: _box(f"V({plain(s)})", f"solve.mine.{s}") for s in states}
            else:
                typed = {st.selectbox("State", states, width=150): _box("Your V", "solve.mine")}
            st.form_submit_button("Explain", type="primary")
    if any(map(str.strip, typed.values())):
        with input_errors():
            _explain(solution, name, {s: text for s, text in typed.items() if text.strip()})


def _box(label: str, key: str) -> str:
    return st.text_input(label, key=key, width=88, autocomplete="off")


def _explain(solution: Solution, name: str, typed: dict[str, str]) -> None:
    method = solution.answers[name].method
    diagnosis, hints = diagnose_values(typed, solution.episodes, method, solution.gamma, solution.initial)
    if diagnosis.right:
        st.success(plain(f"{method.entry.title}: {diagnosis.message}"), icon=":material/check:")
        return
    others = ", ".join(
        each.method.entry.title
        for each in solution.answers.values()
        if all(read_typed(text).rounds(each.estimate.values[s]) for s, text in typed.items())
        and each.method is not method
    )
    if others and (diagnosis.together or not diagnosis.mistakes):
        st.info(plain(f"That is the answer by another method: {others}."), icon=":material/lightbulb:")
        st.caption(plain(f"It was compared with {method.entry.title}. To change that, use the list above."))
        return
    lines = [plain(diagnosis.lead)]
    for mistake in diagnosis.mistakes:
        kind = " (another convention)" * mistake.convention
        lines.append(f"**{plain(mistake.name)}**{kind}. {plain(mistake.advice)}")
    hints += [f"Yours is the answer by another method: {others}."] * bool(others)
    st.info("\n\n".join(lines), icon=":material/lightbulb:")
    st.caption(plain(" ".join(hints)))
