"""What a picture of a world shows, as plain data. Lists are by state index."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from mcpe_engine.arrays import Floats
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.numerals import as_fraction, show_number
from mcpe_engine.problems.graph_layout import graph_layout
from mcpe_engine.problems.grid import Layout
from mcpe_engine.problems.loading import build_problem, spec_of
from mcpe_engine.problems.model import Problem, Transitions
from mcpe_engine.problems.presets.blackjack import CARDS, TOTALS, Hand, card_name, state_name
from mcpe_engine.problems.spec import DEFAULT_ACTION, GridSpec, World

MAX_DRAWN_STATES = 10_000
MAX_DRAWN_ROWS = 5_000
_MAX_LABEL_LINES = 4

Drawing = dict[str, Any]


@lru_cache(maxsize=32)
def drawing(world: World) -> Drawing:
    """A grid, Blackjack's two maps or a state graph. The result is shared, so do not change it."""
    spec, problem = spec_of(world), build_problem(world)
    if isinstance(spec, GridSpec):
        return _common(problem) | _grid(spec, problem)
    return drawing_of_problem(problem)


def drawing_of_problem(problem: Problem) -> Drawing:
    return _common(problem) | (_blackjack_maps(problem) or _graph(problem))


def drawing_of_episodes(episodes: Episodes) -> Drawing:
    """The graph of the model that the episodes suggest: each outcome with the share of times it was seen."""
    seen = np.column_stack([episodes.states, episodes.next_states, episodes.rewards])
    outcomes, counts = np.unique(seen, axis=0, return_counts=True)
    state, to = outcomes[:, :2].T.astype(np.int32)
    size = len(episodes.names)
    shares = counts / np.bincount(state, counts)[state]
    starts = np.bincount(episodes.states[episodes.offsets[:-1]], minlength=size) / max(len(episodes), 1)
    rows = Transitions(state, np.zeros_like(state), to, shares, outcomes[:, 2])
    return drawing_of_problem(
        Problem(episodes.names, (DEFAULT_ACTION,), episodes.terminal, starts, 1, rows, np.ones((size, 1)))
    )


def _common(problem: Problem) -> Drawing:
    if len(problem.states) > MAX_DRAWN_STATES:
        raise InputError(
            f"This world has {len(problem.states):,} states, and the app draws up to {MAX_DRAWN_STATES:,}. "
            "Use a smaller one here, or the mcpe command for this one."
        )
    seen_as = problem.observations()
    everywhere = (problem.start > 0).sum() == (~problem.terminal).sum() > 2
    return {
        "names": list(problem.states),
        "actions": list(problem.actions),
        "terminal": problem.terminal.tolist(),
        "starts": [] if everywhere else np.flatnonzero(problem.start).tolist(),
        "aliased": [np.flatnonzero(seen_as == s).tolist() for s in np.flatnonzero(np.bincount(seen_as) > 1)],
    }


def _policies(problem: Problem) -> Drawing:
    def rounded(policy: Floats) -> list[list[float]]:
        return policy.round(3).tolist()

    behaviour = None if problem.behaviour is None else rounded(problem.behaviour)
    return {"policy": rounded(problem.policy), "behaviour": behaviour}


def _signed(reward: float) -> str:
    return ("+" if reward > 0 else "") + show_number(reward)


def _grid(spec: GridSpec, problem: Problem) -> Drawing:
    layout = Layout(spec)
    rows = problem.transitions
    entered = np.bincount(rows.next_state[rows.next_state != rows.state], minlength=len(layout.names)) > 0
    marks = []
    for state, cell in enumerate(layout.cells):
        mark: dict[str, Any] = {}
        if cell.reward is not None:
            mark["reward"] = _signed(cell.reward)
        if cell.teleport is not None:
            mark["teleport"] = layout.targets(cell.teleport).tolist()
            mark["passing"] = bool(
                cell.when == "entering" and not entered[state] and not problem.start[state]
            )
        if cell.wind is not None:
            mark["wind"] = [cell.wind, cell.strength]
        if mark:
            marks.append({"state": state, "when": cell.when, **mark})
    size = {"rows": len(spec.rows), "columns": len(spec.rows[0])}
    return {"kind": "grid", **size, "places": layout.place[:, ::-1].tolist(), "marks": marks} | _policies(
        problem
    )


def _blackjack_maps(problem: Problem) -> Drawing | None:
    places = {
        state_name(Hand(total, soft), card): [card - 1, TOTALS[-1] - total, int(not soft)]
        for soft, total, card in product((True, False), TOTALS, CARDS)
    }
    if places.keys() != {
        name for name, ends in zip(problem.states, problem.terminal, strict=True) if not ends
    }:
        return None
    return {
        "kind": "maps",
        "places": [places.get(name) for name in problem.states],
        "titles": ["Usable ace", "No usable ace"],
        "across": {"title": "Dealer shows", "ticks": [card_name(card) for card in CARDS]},
        "down": {"title": "Player's total", "ticks": [str(total) for total in reversed(TOTALS)]},
    } | _policies(problem)


def _graph(problem: Problem) -> Drawing:
    rows = problem.transitions
    links = set(zip(rows.state.tolist(), rows.next_state.tolist(), strict=True))
    starts = np.flatnonzero(problem.start).tolist()
    layout = graph_layout(problem.states, problem.terminal.tolist(), starts, links)
    return {"kind": "graph", **layout, "edges": _edges(problem) if len(rows.state) <= MAX_DRAWN_ROWS else []}


def as_typed(number: float) -> str:
    """The shortest text that reads back as exactly this number: 0.25, -1 or 1/3."""
    return min(repr(number).removesuffix(".0").ljust(6), str(as_fraction(number)).ljust(6), key=len).strip()


def _chance(p: float) -> str:
    return as_typed(p) if len(as_typed(p)) <= 5 else show_number(p, 3)


def _in_brief(rewards: list[float]) -> str:
    if len(rewards) > 2:
        return f"{_signed(rewards[0])} to {_signed(rewards[-1])}"
    return " or ".join(map(_signed, rewards))


def _edges(problem: Problem) -> list[dict[str, Any]]:
    """One for each pair of states, with its chance under each policy and a label for each outcome."""
    rows = problem.transitions
    target, behaviour = problem.outcome_chances(), problem.under_behaviour().outcome_chances()
    choices = np.bincount(np.unique(np.column_stack([rows.state, rows.action]), axis=0)[:, 0])
    grouped = defaultdict(list)
    for row, link in enumerate(zip(rows.state.tolist(), rows.next_state.tolist(), strict=True)):
        grouped[link].append(row)

    def label(row: int, any_pay: bool) -> str:
        action = problem.actions[rows.action[row]] if choices[rows.state[row]] > 1 else ""
        p, reward = float(rows.probability[row]), float(rows.reward[row])
        taken = f"{action} {_chance(p) if p < 1 else ''}".strip()
        return ", ".join(filter(None, [taken, f"r = {_signed(reward)}" if any_pay else ""]))

    edges = []
    for (state, to), members in grouped.items():
        rewards = set(rows.reward[members].tolist())
        labels = [text for row in members if (text := label(row, any(rewards)))]
        edges.append(
            {
                "from": state,
                "to": to,
                "policy": round(float(target[members].sum()), 6),
                "behaviour": round(float(behaviour[members].sum()), 6),
                "labels": labels if len(labels) <= _MAX_LABEL_LINES else [f"{len(members)} outcomes"],
                "reward": _in_brief(sorted(rewards)) if any(rewards) else "",
            }
        )
    return edges
