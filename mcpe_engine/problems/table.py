"""A problem written as a table of transitions."""

import numpy as np

from mcpe_engine.arrays import Flags, Floats
from mcpe_engine.errors import InputError
from mcpe_engine.problems.dynamics import ROUNDING, TOLERANCE, Dynamics, chances, not_one
from mcpe_engine.problems.model import Transitions
from mcpe_engine.problems.names import state_index
from mcpe_engine.problems.spec import DEFAULT_ACTION, MAX_STATES, Row, TableSpec

MAX_PAIRS = 1_000_000


def table_dynamics(spec: TableSpec) -> Dynamics:
    """States are numbered as they first appear under `from`, and then the terminals."""
    rows = _acting_rows(spec)
    states = tuple(dict.fromkeys([*(row.state for row in rows), *spec.terminal]))
    actions = tuple(dict.fromkeys(row.action for row in rows))
    if len(states) > MAX_STATES or len(states) * len(actions) > MAX_PAIRS:
        raise InputError(
            f"The problem is too large: the limits are {MAX_STATES:,} states, "
            f"and {MAX_PAIRS:,} for states × actions."
        )
    index = {name: state for state, name in enumerate(states)}
    action_index = {name: action for action, name in enumerate(actions)}
    for row in rows:
        if row.to not in index:
            raise InputError(
                f"'{row.state}' leads to '{row.to}', which has no transitions of its own. "
                "Give it some, list it as terminal, or check its spelling."
            )

    state, action, next_state = np.array(
        [(index[row.state], action_index[row.action], index[row.to]) for row in rows], dtype=np.int32
    ).T
    probability, reward = np.array([(row.p, row.reward) for row in rows], dtype=np.float64).T
    pair = state * len(actions) + action
    total = np.bincount(pair, probability)[pair]
    for wrong in np.flatnonzero(abs(total - 1) > TOLERANCE):
        row = rows[wrong]
        taking = "" if actions == (DEFAULT_ACTION,) else f" with action '{row.action}'"
        raise not_one(total[wrong], f"from '{row.state}'{taking}")
    probability = np.where(abs(total - 1) < ROUNDING, probability, probability / total)

    order = np.argsort(pair, kind="stable")
    order = order[probability[order] > 0]
    transitions = Transitions(
        state[order], action[order], next_state[order], probability[order], reward[order]
    )
    terminal = np.bincount(state, minlength=len(states)) == 0
    return Dynamics(states, actions, terminal, _start(spec, index, terminal), transitions)


def _acting_rows(spec: TableSpec) -> list[Row]:
    """The rows, less any that only write a terminal as an absorbing state."""
    terminals = set(spec.terminal)
    for row in spec.transitions:
        if row.state in terminals and (row.to != row.state or row.reward != 0):
            raise InputError(
                f"'{row.state}' is terminal, so nothing can follow it. "
                "Remove the transitions from it, or take it off the terminal list."
            )
    rows = [row for row in spec.transitions if row.state not in terminals]
    if not rows:
        raise InputError("There are no transitions. Add one, such as {from: A, to: End, p: 1, reward: 1}.")
    return rows


def _start(spec: TableSpec, index: dict[str, int], terminal: Flags) -> Floats:
    if spec.start is None or (spec.start == "null" and "null" not in index):
        return ~terminal / np.count_nonzero(~terminal)
    start = np.zeros(len(index))
    for name, chance in chances(spec.start, "of the start states").items():
        state = state_index(index, name, "The start")
        if terminal[state] and chance > 0:
            raise InputError(f"An episode cannot start in '{name}', which is terminal. Choose another start.")
        start[state] = chance
    return start
