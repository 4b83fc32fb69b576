"""Gymnasium environments that carry a transition table `P`, as table problems."""

import warnings
from collections import defaultdict
from typing import Any

from mcpe_engine.documents import validated
from mcpe_engine.errors import InputError
from mcpe_engine.problems.spec import TableSpec

END = "terminal"

_TOY_TEXT = ("FrozenLake", "FrozenLake8x8", "CliffWalking", "CliffWalkingSlippery", "Taxi")


def toy_text_ids() -> list[str]:
    """Gymnasium's own tabular environments: the only IDs that the app offers."""
    registry = _gymnasium().registry
    return [spec.id for spec in registry.values() if spec.name in _TOY_TEXT and spec.namespace is None]


def gym_spec(env_id: str) -> TableSpec:
    """The environment's table, with γ = 1 and a uniform policy. States and actions keep their numbers."""
    if ":" in env_id:
        raise InputError(
            f"'{env_id}' would import a module, which gym:ID never does. "
            "Import it yourself in Python, and then load the ID that it registers."
        )
    gymnasium = _gymnasium()
    try:
        with warnings.catch_warnings(action="ignore"):
            env = gymnasium.make(env_id, disable_env_checker=True).unwrapped
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"Gymnasium cannot make '{env_id}': {error}") from None
    env.close()
    if not hasattr(env, "P"):
        raise InputError(f"'{env_id}' has no transition table. Try one of {', '.join(toy_text_ids())}.")
    starts = getattr(env, "initial_state_distrib", None)
    start = None if starts is None else {s: float(p) for s, p in enumerate(starts) if p > 0}
    return validated(TableSpec, _table(env.P, start) | {"name": env_id}, f"gym:{env_id}")


def _gymnasium() -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError("gym:ID needs Gymnasium. Install it with: pip install gymnasium") from None
    return gymnasium


def _entries(table: Any) -> Any:
    return table.items() if isinstance(table, dict) else enumerate(table)


def _table(table: Any, start: dict[int, float] | None) -> dict[str, Any]:
    outcomes: dict[tuple[Any, Any, Any, float, bool], float] = defaultdict(float)
    for state, actions in _entries(table):
        for action, entries in _entries(actions):
            for p, to, reward, ends in entries:
                if p > 0:
                    outcomes[state, action, to, float(reward), bool(ends)] += float(p)

    # A state that endings lead to is terminal whatever rows it has, unless an episode can also go on from it.
    onward = defaultdict(set)
    for state, _, to, _, ends in outcomes:
        onward[state].update([] if ends else [to])
    endings = {to for _, _, to, _, ends in outcomes if ends}
    frontier = list(start or set(onward) - endings or onward)
    visited = set(frontier)
    while frontier:
        found = onward[frontier.pop()] - visited
        visited |= found
        frontier += found
    terminal = endings - visited

    rows = [
        {
            "from": str(s),
            "action": str(a),
            "to": END if ends and to in visited else str(to),
            "p": min(p, 1),
            "reward": r,
        }
        for (s, a, to, r, ends), p in outcomes.items()
        if s not in terminal
    ]
    return {
        "start": start,
        "terminal": [*map(str, sorted(terminal)), *([END] if endings & visited else [])],
        "transitions": rows,
    }
