"""Episodes made by hand, from the moves that a world and its acting policy allow."""

from typing import Any

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.numerals import show_number
from mcpe_engine.problems.grid import MOVES
from mcpe_engine.problems.model import Problem
from mcpe_engine.scenes.step import MOST_STEERED_STEPS, Steered

Move = tuple[int, int, float]  # action, next state, reward


def possible_moves(acting: Problem, state: int) -> dict[Move, float]:
    """Each thing that can happen next, with its chance, the likeliest first."""
    rows = acting.transitions
    chances: dict[Move, float] = {}
    for row in range(*np.searchsorted(rows.state, [state, state + 1])):
        move = int(rows.action[row]), int(rows.next_state[row]), float(rows.reward[row])
        if chance := float(acting.policy[state, move[0]] * rows.probability[row]):
            chances[move] = chances.get(move, 0.0) + chance
    return dict(sorted(chances.items(), key=lambda item: -item[1]))


def steering_table(acting: Problem, places: list[list[int]] | None = None) -> dict[str, Any]:
    """Every state's moves, for a player. `places` are a grid's (column, row) by state."""
    moves = []
    for state in range(len(acting.states)):
        chances = possible_moves(acting, state)
        arrows = _arrows(acting, state, list(chances), places)
        moves.append(
            [
                [*move, arrows.get(move), show_number(move[2]), show_number(chance, 2)]
                for move, chance in chances.items()
            ]
        )
    return {"starts": np.flatnonzero(acting.start).tolist(), "moves": moves, "most": MOST_STEERED_STEPS}


def _arrows(
    acting: Problem, state: int, moves: list[Move], places: list[list[int]] | None
) -> dict[Move, str]:
    """An arrow gives the likeliest result of the action of its name, or else a slip that way."""
    arrows: dict[Move, str] = {}
    for arrow, (down, across) in MOVES.items():
        fitting = [move for move in moves if acting.actions[move[0]].lower() == arrow]
        if places and not fitting:
            beside = [places[state][0] + across, places[state][1] + down]
            fitting = [move for move in moves if places[move[1]] == beside and move not in arrows]
        if fitting:
            arrows[fitting[0]] = arrow
    return arrows


def steered_episode(problem: Problem, steered: Steered, behaviour: bool) -> Episodes:
    """The episode, in its true states. One that stops short of a terminal state is cut off."""
    acting = (problem.under_behaviour() if behaviour else problem).at_episode(steered.episode)
    names, what = problem.states, f"Steered episode {steered.episode + 1:,}"
    advice = "Forget the steered episodes, under Episodes, and steer again."
    if steered.start not in names or not problem.start[names.index(steered.start)]:
        raise InputError(f"{what} begins in {steered.start}, where no episode here does. {advice}")
    path, actions = [names.index(steered.start)], []
    for action, to, reward in steered.moves:
        known = {(problem.actions[a], names[s], r): (a, s) for a, s, r in possible_moves(acting, path[-1])}
        if (action, to, reward) not in known:
            raise InputError(
                f"{what} goes {action} from {names[path[-1]]} to {to}, which cannot happen here. {advice}"
            )
        taken, reached = known[action, to, reward]
        actions.append(taken)
        path.append(reached)
    states = np.array(path, np.int32)
    return Episodes(
        names=names,
        terminal=problem.terminal,
        states=states[:-1],
        rewards=np.array([reward for *_, reward in steered.moves]),
        next_states=states[1:],
        offsets=np.array([0, len(actions)], np.int64),
        cut_off=~problem.terminal[states[-1:]],
        action_names=problem.actions,
        actions=np.array(actions, np.int32),
        target_probs=problem.policy[states[:-1], actions] if behaviour else None,
        behaviour_probs=acting.policy[states[:-1], actions] if behaviour else None,
        gamma=problem.gamma,
    )
