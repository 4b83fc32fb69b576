"""Where the states of a graph go: in a line, in columns, spread out by distance, or in a block."""

import math
import re
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from mcpe_engine.arrays import Floats

MAX_IN_COLUMNS = 30

Places = dict[int, tuple[float, float]]


def graph_layout(
    names: Sequence[str], terminal: Sequence[bool], starts: Sequence[int], links: Iterable[tuple[int, int]]
) -> dict[str, Any]:
    """`places` are (column, row) by state. A `line` or a `block` may be wrapped to fit a screen."""
    onward: list[set[int]] = [set() for _ in names]
    near: list[set[int]] = [set() for _ in names]
    for state, to in links:
        if state != to:
            onward[state].add(to)
            near[state].add(to)
            near[to].add(state)
    places = _line(terminal, onward, near)
    if places is not None and (len(names) <= MAX_IN_COLUMNS or not any(row for _, row in places.values())):
        shape = "columns" if any(row for _, row in places.values()) else "line"
    elif len(names) <= MAX_IN_COLUMNS:
        shape, places = "columns", _columns(terminal, starts, onward, near)
        if any(abs(places[s][0] - places[n][0]) != 1 for s in places for n in near[s]):
            shape, places = "spread", _spread(near, places)
    else:
        ordered = sorted(range(len(names)), key=lambda state: _natural(names[state]))
        shape, places = "block", {state: (column, 0) for column, state in enumerate(ordered)}
    left = min(column for column, _ in places.values())
    return {"shape": shape, "places": [[places[s][0] - left, places[s][1]] for s in range(len(names))]}


def _natural(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _line(terminal: Sequence[bool], onward: list[set[int]], near: list[set[int]]) -> Places | None:
    """If the other states form a chain: terminals at its ends where they fit, and otherwise below it."""
    inner = {s: {n for n in near[s] if not terminal[n]} for s in range(len(near)) if not terminal[s]}
    ends = [state for state in inner if len(inner[state]) < 2]
    if not ends or any(len(others) > 2 for others in inner.values()):
        return None
    line = [max(ends, key=lambda state: bool(onward[state] & inner[state]))]
    while ahead := inner[line[-1]] - set(line[-2:]):
        line.append(ahead.pop())
    if len(line) < len(inner):
        return None
    places: Places = {state: (column, 0) for column, state in enumerate(line)}
    free_ends = {line[0]: -1} | {line[-1]: len(line)}
    below = []
    for state in (s for s in range(len(near)) if terminal[s]):
        if len(near[state]) == 1 and (end := min(near[state])) in free_ends:
            places[state] = (free_ends.pop(end), 0)
        else:
            below.append((fmean([places[n][0] for n in near[state]] or [0]), state))
    last = -math.inf
    for column, state in sorted(below):
        last = max(column, last + 1)
        places[state] = (last, 1)
    return places


def _spread(near: list[set[int]], first: Places) -> Places:
    """Stress majorisation (Gansner, Koren and North, 2004): distances follow those in the graph."""
    size = len(near)
    steps = np.array([[1.0 if other in others else size for other in range(size)] for others in near])
    for via in range(size):
        steps = np.minimum(steps, steps[:, [via]] + steps[via])
    steps = np.minimum(steps, steps[steps < size].max() + 1)
    weight = (1 - np.eye(size)) / steps**2
    inverse = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight)

    def apart(points: Floats) -> Floats:
        return np.linalg.norm(points[:, None] - points, axis=2) + np.eye(size)

    def settled(points: Floats) -> Floats:
        for _ in range(120):
            pull = weight * steps / np.maximum(apart(points), 1e-9)
            points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points
        return points

    columns = np.array([first[state] for state in range(size)])
    shaken = columns + np.random.default_rng(0).normal(size=(5, size, 2))
    points = min(map(settled, shaken), key=lambda points: (weight * (apart(points) - steps) ** 2).sum())
    points = points @ np.linalg.svd(points)[2].T  # the long way across
    points *= np.where((points * columns).sum(axis=0) < 0, -1, 1)
    gaps = abs(points[:, None] - points).max(axis=2) + np.eye(size)
    points = (points - points.min(axis=0)) / max(gaps.min(), 0.3)
    return {state: (x, y) for state, (x, y) in enumerate(points.round(2).tolist())}


def _columns(
    terminal: Sequence[bool], starts: Sequence[int], onward: list[set[int]], near: list[set[int]]
) -> Places:
    waiting = [state for state in range(len(near)) if not terminal[state]]
    entered = set().union(*onward)
    columns: list[list[int]] = []
    layer = [state for state in starts if state not in entered] or list(starts[:1])
    while waiting:
        layer = layer or waiting[:1]
        columns.append(layer)
        waiting = [state for state in waiting if state not in layer]
        layer = [state for state in waiting if any(state in onward[before] for before in layer)]
    columns.append([state for state in range(len(near)) if terminal[state]])
    columns = [column[at : at + 6] for column in columns for at in range(0, len(column), 6)]

    height = max(map(len, columns))
    places: Places = {}
    for x, column in enumerate(columns):
        column.sort(key=lambda state: fmean([places[n][1] for n in near[state] if n in places] or [0]))
        places |= {state: (x, y + (height - len(column)) / 2) for y, state in enumerate(column)}
    return places
