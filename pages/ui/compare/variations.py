"""Ways to vary any world for an experiment: changing rewards, aliased states and a behaviour policy."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mcpe_engine.problems.loading import build_problem, spec_of
from mcpe_engine.problems.names import listed
from mcpe_engine.problems.spec import ProblemSpec, World
from mcpe_engine.problems.variations import varied
from pages.ui import state
from pages.ui.compare.widgets import tied

_GROUPS_NAMED = 3
_BEHAVIOURS = {"same": "The policy itself", "uniform": "Uniform", "own": "This world's own"}


def variations_button() -> None:
    spec = spec_of(state.scene().world)
    drawer = st.popover("Vary the world", key="compare.vary", on_change="rerun")
    if drawer.open:
        with drawer, st.container(width=320):
            gamma = tied("compare.gamma", float(spec.gamma), lambda gamma: _vary(gamma=gamma))
            st.number_input("Discount γ", 0.0, 1.0, step=0.05, format="%g", **gamma)
            _change(spec)
            _aliasing(spec)
            _behaviour(spec)


def variations_in_words(world: World) -> str:
    spec = spec_of(world)
    change = [f"Rewards change after episode {spec.change.after:,}."] if spec.change else []
    groups = [f"{listed(group[:-1])} and {group[-1]} look alike." for group in spec.aliased[:_GROUPS_NAMED]]
    more = ["So do the states of other groups."] * (len(spec.aliased) > _GROUPS_NAMED)
    return " ".join([*change, *groups, *more])


def _vary(**fields: Any) -> None:
    scene = state.scene()
    # The states are the same ones, so the choice among them stands.
    state.update_scene(world=varied(scene.world, **fields), compare={"state": scene.compare.state})


def _change(spec: ProblemSpec) -> None:
    halfway = {"after": max(state.scene().compare.episodes // 2, 1), "scale": -1}
    switch = tied("compare.changes", bool(spec.change), lambda on: _vary(change=halfway if on else None))
    st.toggle("Rewards change mid-run", **switch)
    if spec.change is None:
        return
    change = spec.change.model_dump()

    def field(name: str, value: float) -> dict[str, Any]:
        return tied(f"compare.change.{name}", value, lambda new: _vary(change=change | {name: new}))

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.number_input("After episode", 1, 10**9, **field("after", change["after"]))
        st.number_input("Multiply by", format="%g", step=0.5, **field("scale", float(change["scale"])))
        st.number_input("Then add", format="%g", step=0.5, **field("add", float(change["add"])))
    # A file may name several states; the first can be edited here, and the others are kept.
    (name, reward), *others = list(change["entering"].items()) or [("", 0.0)]

    def enter(name: str, reward: float) -> None:
        _vary(change=change | {"entering": dict([(name, reward)] * bool(name) + others)})

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.selectbox(
            "But entering",
            ["", *build_problem(state.scene().world).states],
            format_func=lambda name: name or "No exception",
            **tied("compare.change.state", name, lambda new: enter(new, reward)),
        )
        pays = tied("compare.change.reward", float(reward), lambda new: enter(name, new))
        st.number_input("Then pays", format="%g", step=1.0, disabled=not name, **pays)


def _aliasing(spec: ProblemSpec) -> None:
    """A group needs two states, so a lone one waits here until it has a partner."""
    problem = build_problem(state.scene().world)
    names = [name for name, ends in zip(problem.states, problem.terminal, strict=True) if not ends]
    waiting = [name for name in st.session_state.get("compare.waiting", ()) if name in names]
    groups = [list(group) for group in spec.aliased]

    def regroup(place: int, members: Sequence[str]) -> None:
        st.session_state["compare.waiting"] = members if len(members) < 2 else ()
        _vary(aliased=[group for group in (*groups[:place], members, *groups[place + 1 :]) if len(group) > 1])

    for place, group in enumerate([*groups, waiting]):
        elsewhere = {name for other in groups if other is not group for name in other}
        st.multiselect(
            "More states that look alike" if place else "States that look alike",
            [name for name in names if name not in elsewhere],
            placeholder="Choose two or more",
            select_all=False,
            help=None
            if place
            else "A learner cannot tell aliased states apart, and keeps one value for them.",
            **tied(
                f"compare.aliased{place}",
                [name for name in group if name not in elsewhere],
                lambda members, place=place: regroup(place, members),  # type: ignore[misc]
            ),
        )


def _behaviour(spec: ProblemSpec) -> None:
    current = "same" if spec.behaviour is None else "uniform" if spec.behaviour == "uniform" else "own"
    st.selectbox(
        "Behaviour policy",
        list(dict.fromkeys(["same", "uniform", current])),
        format_func=_BEHAVIOURS.__getitem__,
        help="Off-policy methods learn from its episodes. Any other can be made on Build.",
        disabled=current == "own",
        **tied("compare.behaviour", current, lambda kind: _vary(behaviour=None if kind == "same" else kind)),
    )
