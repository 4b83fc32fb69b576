"""Choosing the policy to evaluate, and the behaviour policy, in the same way."""

from functools import partial
from typing import Any

import streamlit as st

from mcpe_engine.problems.drawing import as_typed
from mcpe_engine.problems.editing import Whose, compact_policy, policy_by_state
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.policy import DEFAULT_EPSILON, epsilon_of, is_by_state
from mcpe_engine.problems.spec import ProblemSpec
from mcpe_engine.problems.variations import varied
from pages.ui.build.history import edit, set_fields, try_edit
from pages.ui.build.settings import chance_input, tied
from pages.ui.text import input_errors

_LABELS: dict[Whose, tuple[str, str]] = {
    "policy": ("Policy", "The policy whose value is wanted."),
    "behaviour": ("Behaviour policy", "The policy that acts, for the off-policy methods."),
}
_KINDS = {"uniform": "Uniform", "optimal": "Optimal", "epsilon": "ε-greedy on optimal"}


def show_policies(spec: ProblemSpec) -> None:
    if len(build_problem(spec).actions) > 1:
        for whose in _LABELS:
            _show_policy(spec, whose)


def _show_policy(spec: ProblemSpec, whose: Whose) -> None:
    policy = getattr(spec, whose)
    epsilon = epsilon_of(policy)
    kinds = {"same": "The same as the policy"} if whose == "behaviour" else {}
    kinds |= _KINDS | {"own": "My own, state by state"}
    kind = "own" if is_by_state(policy) else "epsilon" if epsilon is not None else policy or "same"
    label, help = _LABELS[whose]
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        tie = tied(whose, kind, partial(_choose, whose))
        st.selectbox(label, list(kinds), format_func=kinds.__getitem__, help=help, **tie)
        if epsilon is not None:
            tie = tied(f"{whose}.epsilon", epsilon, partial(_set_epsilon, whose))
            chance_input("ε", "The chance of acting at random.", width=80, **tie)
        if st.button(
            "Edit", key=f"build.{whose}.edit", help=f"The {label.lower()}'s probabilities, by state"
        ):
            _probabilities_dialog(spec, whose)


def _set_epsilon(whose: str, epsilon: float) -> None:
    set_fields(**{whose: f"epsilon-greedy:{epsilon:.10g}"})


def _choose(whose: Whose, kind: str) -> None:
    if kind == "own":
        try_edit(lambda spec: _with_policy(spec, whose, compact_policy(spec, policy_by_state(spec, whose))))
    elif kind == "epsilon":
        _set_epsilon(whose, DEFAULT_EPSILON)
    else:
        try_edit(lambda spec: _with_policy(spec, whose, None if kind == "same" else kind))


def _with_policy(spec: ProblemSpec, whose: str, policy: Any) -> ProblemSpec:
    return varied(spec, **{whose: policy})


@st.dialog("Probabilities by state", width="medium")
def _probabilities_dialog(spec: ProblemSpec, whose: Whose) -> None:
    problem = build_problem(spec)
    table = (problem.under_behaviour() if whose == "behaviour" else problem).policy[~problem.terminal]
    states = [name for name, ends in zip(problem.states, problem.terminal, strict=True) if not ends]
    st.caption(f"{_LABELS[whose][0]}: each row adds up to 1. Fractions such as 1/3 are fine.")
    # Columns go by number, since an action may have any name.
    columns = {str(a): [as_typed(p) for p in table[:, a].tolist()] for a in range(len(problem.actions))}
    titles = {"state": "State"} | dict(zip(columns, problem.actions, strict=True))
    with st.form("build.probabilities", border=False):
        typed = st.data_editor({"state": states} | columns, disabled=["state"], column_config=titles)
        if not st.form_submit_button("Apply", type="primary"):
            return
    with input_errors():
        policy = {
            name: {action: typed[str(a)][row] or 0 for a, action in enumerate(problem.actions)}
            for row, name in enumerate(states)
        }
        written = policy_by_state(_with_policy(spec, whose, policy), whose)
        edit(lambda spec: _with_policy(spec, whose, compact_policy(spec, written)))
        st.rerun()
