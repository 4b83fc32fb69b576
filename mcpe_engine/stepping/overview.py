"""What a player needs once for a timeline: the picture, the methods, the scale and the notes."""

from functools import lru_cache
from typing import Any

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.estimation import estimate
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.explanation import kernel_source, pseudocode, reward_symbol
from mcpe_engine.numerals import show_number
from mcpe_engine.problems.drawing import drawing, drawing_of_episodes
from mcpe_engine.stepping.columns import listed
from mcpe_engine.stepping.material import Sampled
from mcpe_engine.stepping.steering import steering_table
from mcpe_engine.stepping.timeline import Side, Timeline
from mcpe_engine.stepping.windows import chunk_size


def overview(timeline: Timeline) -> dict[str, Any]:
    schedule, source = timeline.schedule, timeline.source
    return {
        "drawing": drawing_of_episodes(source)
        if isinstance(source, Episodes)
        else drawing(timeline.scene.world),
        "sides": [_side(timeline, side) for side in timeline.sides],
        "rounds": schedule.rounds,
        "unit": schedule.unit,
        "strides": schedule.strides,
        "chunk": chunk_size(timeline),
        "scale": _scale(timeline),
        "reward": reward_symbol(timeline.scene.notation),
        "gamma": show_number(timeline.number(1 if source.gamma is None else source.gamma)),
        "walks": timeline.material is not None,
        "behaviour": timeline.behaviour,
        "steerable": isinstance(timeline.material, Sampled) and schedule.unit == "episode",
        "notes": notes(timeline),
    }


def moves(timeline: Timeline, number: int) -> dict[str, Any]:
    """What may happen in episode `number`, for steering it."""
    assert timeline.problem is not None
    acting = timeline.problem.under_behaviour() if timeline.behaviour else timeline.problem
    picture = drawing(timeline.scene.world)
    return steering_table(acting.at_episode(number), picture["places"] if picture["kind"] == "grid" else None)


def _side(timeline: Timeline, side: Side) -> dict[str, Any]:
    method, start = side.method, side.start
    columns = ({"V_old": "V_old(s)"} if side.reads_old_values else {}) | dict(method.rule.columns)
    return {
        "name": method.name,
        "label": method.label,
        "columns": columns,
        "companion": next((name for name in ("z", "V_old") if name in columns), None),
        "pseudocode": pseudocode(method, timeline.scene.notation),
        "source": _source(method.text),
        "initial": None
        if isinstance(start, str) or method.rule.averages
        else listed(start.initial[side.seen_as]),
        "exact": [listed(values) for values in side.exact],
        "seenAs": side.seen_as.tolist(),
    }


@lru_cache(maxsize=64)
def _source(method: str) -> str:
    return kernel_source(parse_method(method))


def _scale(timeline: Timeline) -> dict[str, float]:
    """One range of values for the whole timeline, so that a colour keeps its meaning."""
    source = timeline.source
    if isinstance(source, Episodes):
        fitted = estimate(source, "certainty-equivalence").values.values()
        spans = [np.array([value for value in fitted if value is not None], float), np.zeros(1)]
    else:
        spans = [values[~source.terminal] for side in timeline.sides for values in side.exact]
    spans += [
        side.start.initial[~source.terminal] for side in timeline.sides if isinstance(side.start, Learner)
    ]
    values = np.concatenate(spans)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if high - low < 1e-9:
        low, high = low - 1, high + 1
    return {"low": low, "high": high, "error": (high - low) / 2}


def notes(timeline: Timeline) -> list[str]:
    """What someone watching must be told in order to read the scene rightly."""
    found = list(timeline.material.notes) if timeline.material else []
    running = [side for side in timeline.sides if isinstance(side.start, Learner)]
    units = {side.method.unit for side in running}
    found += [note for side in running if isinstance(side.start, Learner) for note in side.start.notes]
    if "sweep" in units and len(units) > 1:
        found.append(
            f"DP uses the model and no episodes. It is shown making one sweep after each "
            f"{timeline.schedule.unit}, which is not an equal amount of work."
        )
    if units == {"pass", "episode"}:
        found.append("The method that does not replay sees each episode once, in the first pass.")
    if (problem := timeline.problem) is None:
        found += [
            f"{side.method.entry.title} is stepped in decimals here, not in fractions."
            for side in running
            if timeline.scene.step.fractions and isinstance(side.start, Learner) and not side.start.fractions
        ]
        return list(dict.fromkeys(found))
    if timeline.behaviour and problem.behaviour is None:
        found.append("This world has no behaviour policy, so every importance ratio is 1. Build can add one.")
    elif timeline.behaviour:
        found.append("The behaviour policy b makes these episodes.")
        found += [
            f"{side.method.entry.title} does not correct for that, so it learns the value of b, not of π: "
            "its exact values are those of b."
            for side in running
            if not side.method.rule.off_policy and side.method.unit != "sweep"
        ]
    if problem.seen_as is not None and units != {"sweep"}:
        found.append(
            "Aliased states share one estimate, and their exact value is that of the first visit to any."
        )
    if problem.change is not None:
        keeps = " DP keeps the model from before." * ("sweep" in units)
        found.append(
            f"The rewards, and so the exact values, change after episode {problem.change.after:,}.{keeps}"
        )
    if any(np.isnan(side.exact[0]).any() for side in running):
        found.append(
            "With γ = 1, a state that can fall into a loop that keeps paying has no finite exact value."
        )
    return list(dict.fromkeys(found))
