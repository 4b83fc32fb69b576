"""Everything that can follow a state, as a tree, and the part of it that one episode takes."""

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.lessons.figures import Node
from mcpe_engine.problems.model import Problem


def tree_of(problem: Problem, root: int) -> list[Node]:
    """For a world without loops. Endings are evenly spaced, and a parent is midway over its children."""
    rows = problem.transitions
    nodes: list[Node] = []

    def grow(state: int, parent: int | None, depth: int, reward: float | None) -> None:
        here = len(nodes)
        name, ends = problem.states[state], problem.terminal[state]
        nodes.append(Node("end" if ends else "state", name, parent, depth, 0, reward))
        for action in np.flatnonzero(problem.policy[state] * ~problem.terminal[state]):
            chosen = len(nodes)
            nodes.append(Node("action", problem.actions[action], here, depth + 1, 0))
            for row in np.flatnonzero((rows.state == state) & (rows.action == action)):
                grow(rows.next_state[row], chosen, depth + 2, float(rows.reward[row]))

    grow(root, None, 0, None)
    ends = [i for i, node in enumerate(nodes) if node.kind == "end"]
    for i in reversed(range(len(nodes))):
        below = [node.across for node in nodes if node.parent == i] or [(ends.index(i) + 0.5) / len(ends)]
        nodes[i] = nodes[i]._replace(across=sum(below) / len(below))
    return nodes


def branch_taken(nodes: list[Node], episode: Episodes) -> list[int]:
    assert episode.actions is not None
    path = [0]
    for action, reward, state in zip(episode.actions, episode.rewards, episode.next_states, strict=True):
        for step in (episode.action_names[action], None), (episode.names[state], reward):
            path.append(
                next(i for i, n in enumerate(nodes) if n.parent == path[-1] and (n.name, n.reward) == step)
            )
    return path
