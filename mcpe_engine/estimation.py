"""One method on one lot of episodes, or DP on one problem."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from mcpe_engine.arguments import require
from mcpe_engine.episodes.model import END, Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.iteration import IteratingLearner, ReplayLearner, SweepLearner
from mcpe_engine.estimators.learners import NO_COMPLETE_RETURN, Learner, ModelLearner, cost_of_a_step
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.numerals import Number
from mcpe_engine.problems.model import Problem

MOST_WORK = 20_000_000_000  # in TD(0) updates


@dataclass(frozen=True)
class Estimate:
    values: dict[str, Number | None]  # None: no data, or no number, as `notes` says
    counts: dict[str, int]
    gamma: Number
    notes: list[str]


def start_learner(
    method: str | Method,
    source: Episodes | Problem,
    gamma: Number | None = None,
    *,
    initial: Mapping[str, Number] | None = None,
    fractions: bool = False,
) -> Learner:
    """A learner that has seen nothing yet. DP needs a problem, and replay the batch of episodes."""
    method = parse_method(method)
    if gamma is None:
        gamma = 1.0 if source.gamma is None else source.gamma
    kind = method.rule.learner
    if kind == "sweep":
        if not isinstance(source, Problem):
            raise InputError("DP takes a problem, not episodes. Certainty equivalence fits one to episodes.")
        return SweepLearner(method, source.at_episode(0), gamma, initial, fractions)
    if kind == "replay":
        if not isinstance(source, Episodes):
            raise InputError(f"{method.name} replays episodes, not a problem. Sample some first.")
        return ReplayLearner(method, source, gamma, initial, fractions)
    return (ModelLearner if kind == "model" else Learner)(method, source, gamma, initial, fractions)


def estimate(
    episodes: Episodes | Problem,
    method: str | Method,
    gamma: Number | None = None,
    *,
    initial: Mapping[str, Number] | None = None,
    fractions: bool = False,
) -> Estimate:
    """Estimate V. γ defaults to the one that the episodes state, else 1; `initial` sets values by state."""
    method = parse_method(method)
    if not isinstance(episodes, Episodes | Problem):
        raise InputError("estimate takes what read_episodes, parse_episodes or sample_episodes returns.")
    require("initial", initial, Mapping | None, "a mapping such as {'A': 0.5}")
    if isinstance(episodes, Episodes) and method.needs_endings and episodes.cut_off.any():
        blank = estimate_of(start_learner("first-visit", episodes, gamma))
        return replace(
            blank, notes=[_cut_off_share(episodes), NO_COMPLETE_RETURN.format(title=method.entry.title)]
        )
    learner = start_learner(method, episodes, gamma, initial=initial, fractions=fractions)
    if isinstance(learner, IteratingLearner):
        learner.settle()
    elif isinstance(episodes, Problem):
        raise InputError(f"{method.name} learns from episodes. On a problem use dp, or compare methods.")
    else:
        longest = np.diff(episodes.offsets).max(initial=0)
        if episodes.steps * cost_of_a_step(method, len(episodes.names), longest) > MOST_WORK:
            raise InputError(f"{method.label} is too much work on so many steps and states. Try td0.")
        learner.learn(episodes)
    if isinstance(episodes, Episodes) and episodes.cut_off.any():
        learner.notes.append(f"{_cut_off_share(episodes)} {_CUT_OFF_TREATMENT[method.values.get('cutoff')]}")
    return estimate_of(learner)


_CUT_OFF_TREATMENT = {
    None: "The value of the last state stands in for the rest of such an episode.",
    "drop": "Leaving them out favours short episodes, so the estimate is biased.",
    "keep": "Treating them as ended loses their later rewards, so the estimate is biased.",
}


def _cut_off_share(episodes: Episodes) -> str:
    return f"Cut off: {episodes.cut_off.sum():,} of {len(episodes):,} episodes."


def estimate_of(learner: Learner) -> Estimate:
    """What a learner believes now."""
    V, notes = learner.tables.V, list(learner.notes)
    finite = np.abs(V) < np.inf
    if isinstance(learner, SweepLearner) and learner.asked is None:
        finite &= learner.finite
    if not finite.all():
        names = [learner.names[s] for s in np.flatnonzero(~finite)]
        why = "the estimate has grown too large to hold"
        if learner.method.rule.learner in ("sweep", "model"):
            why = "with γ = 1, a loop that never ends keeps paying"
        notes.append(f"No finite value for {', '.join(names[:8])}{' and more' * (len(names) > 8)}: {why}.")
    known = (learner.has_data() & finite).tolist()
    # The nameless ending of typed episodes is not one of the user's states.
    unnamed = [
        name.rstrip("′") == END and ends for name, ends in zip(learner.names, learner.terminal, strict=True)
    ]
    shown = [s for s, hidden in enumerate(unnamed) if not hidden or isinstance(learner, SweepLearner)]
    values, counts = V.tolist(), learner.tables.N.tolist()
    return Estimate(
        values={learner.names[s]: values[s] if known[s] else None for s in shown},
        counts={learner.names[s]: counts[s] for s in shown},
        gamma=learner.settings.gamma,
        notes=notes,
    )
