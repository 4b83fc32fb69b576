"""The ways to write a policy, each made into a table of π(a|s)."""

import re
from collections.abc import Callable

import numpy as np

from mcpe_engine.arrays import Floats, Indices
from mcpe_engine.errors import InputError
from mcpe_engine.numerals import parse_number
from mcpe_engine.problems.dynamics import Dynamics, chances
from mcpe_engine.problems.grid import cell_name
from mcpe_engine.problems.names import listed, state_index
from mcpe_engine.problems.spec import FLOOR, WALL, Choice, GridSpec, PolicySpec, ProblemSpec, text_rows

ARROWS = {"up": "^↑", "down": "v↓", "left": "<←", "right": ">→"}
DEFAULT_EPSILON = 0.1

_ACTION_OF_ARROW = {arrow: action for action, arrows in ARROWS.items() for arrow in arrows}
_EPSILON_GREEDY = re.compile(r"epsilon-greedy(?::\s*(?:epsilon\s*=)?(.*))?")


def epsilon_of(policy: PolicySpec | None) -> float | None:
    """ε if the policy is written `epsilon-greedy:0.1`, otherwise None."""
    match = _EPSILON_GREEDY.fullmatch(policy) if isinstance(policy, str) else None
    if match is None:
        return None
    epsilon = DEFAULT_EPSILON if match[1] is None else float(parse_number(match[1]))
    if not 0 <= epsilon <= 1:
        raise InputError(f"epsilon must be between 0 and 1, not {epsilon:g}.")
    return epsilon


def is_by_state(policy: PolicySpec | None) -> bool:
    """Whether a policy is written out, as arrows or probabilities, rather than named."""
    return policy not in (None, "uniform", "optimal") and epsilon_of(policy) is None


def policy_table(
    policy: PolicySpec, what: str, spec: ProblemSpec, dynamics: Dynamics, optimal: Callable[[], Indices]
) -> Floats:
    """π(a|s), states × actions. `what` names the policy in messages; states left out act uniformly."""
    available = dynamics.available()
    table = available / np.maximum(available.sum(axis=1, keepdims=True), 1)
    if isinstance(policy, str):
        if policy == "uniform":
            return table
        epsilon = 0.0 if policy == "optimal" else epsilon_of(policy)
        if epsilon is not None:
            greedy = available & (optimal()[:, None] == np.arange(len(dynamics.actions)))
            return epsilon * table + (1 - epsilon) * greedy
        policy = _read_arrows(policy, what, spec)

    index = dynamics.numbering()
    action_index = {name: action for action, name in enumerate(dynamics.actions)}
    for name, choice in policy.items():
        state = state_index(index, name, f"The {what}")
        if dynamics.terminal[state]:
            continue
        table[state] = 0
        for action, chance in chances(choice, f"of the {what} in '{name}'").items():
            column = action_index.get(action, action_index.get(_ACTION_OF_ARROW.get(action, "")))
            if column is not None and available[state, column]:
                table[state, column] += chance
            elif chance > 0:
                own = listed([dynamics.actions[a] for a in np.flatnonzero(available[state])])
                raise InputError(f"The {what} takes '{action}' in '{name}', whose actions are: {own}.")
    return table


def _read_arrows(text: str, what: str, spec: ProblemSpec) -> dict[str, Choice]:
    arrows = text_rows(text)
    if not isinstance(spec, GridSpec) or (len(arrows) < 2 and re.match(r"\s*[a-zA-Z]{4}", text)):
        raise InputError(
            f"'{text.strip()[:40]}' is not a {what}. Use uniform, optimal, epsilon-greedy:0.1, "
            "probabilities by state or, on a grid, a map of arrows."
        )
    rows = spec.rows
    if list(map(len, arrows)) != list(map(len, rows)):
        raise InputError(
            f"The {what}'s map of arrows must match the grid: {len(rows)} rows of {len(rows[0])} cells, "
            "each ^ v < > or . for any direction."
        )
    chosen: dict[str, Choice] = {}
    for row, line in enumerate(arrows):
        for column, arrow in enumerate(line):
            letter = rows[row][column]
            if letter != WALL and arrow in _ACTION_OF_ARROW:
                chosen[cell_name(row, column)] = _ACTION_OF_ARROW[arrow]
            elif letter != WALL and arrow not in (FLOOR, letter):
                raise InputError(
                    f"The {what} has '{arrow}' at {cell_name(row, column)}. Use ^ v < > or . for any way."
                )
    return chosen
