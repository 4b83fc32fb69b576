"""A calculation that can be done again with one thing changed, always by the real kernels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.estimation import estimate, estimate_of, start_learner
from mcpe_engine.estimators.kernel import Episode, Kernel, Settings, Tables
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.numerals import Number

ByState: TypeAlias = dict[str, Number | None]
# Handles one episode in the kernel's place, by calling the real kernel on something slightly wrong.
Slip: TypeAlias = Callable[[Kernel, Episode, Tables, Settings], object]


class Outcome(NamedTuple):
    values: ByState  # V(s)
    counts: ByState  # N(s)
    totals: ByState  # G(s); None for a method that keeps no sum of returns


@dataclass(frozen=True)
class Task:
    episodes: Episodes
    method: Method
    gamma: Number
    initial: Mapping[str, Number]
    fractions: bool
    slip: Slip | None = None

    def setting(self, **values: object) -> "Task":
        return replace(self, method=self.method.with_values(**values))

    def by(self, name: str, **values: object) -> "Task":
        """The same task by another method, with the parameters that the two share."""
        other = parse_method(name)
        settled = {name: each.default for name, each in self.method.parameters.items()}
        settled |= {**self.method.entry.fixed, **self.method.given}
        shared = {key: text for key, text in settled.items() if key in other.parameters and key != "replay"}
        return replace(self, method=other.with_values(**(shared | values)))

    def on(self, **columns: Any) -> "Task":
        return replace(self, episodes=replace(self.episodes, **columns))

    def learner(self, method: Method | None = None) -> Learner:
        chosen = method or self.method
        return start_learner(
            chosen, self.episodes, self.gamma, initial=self.initial, fractions=self.fractions
        )

    def outcome(self) -> Outcome | None:
        """None if the slip cannot be made, as the method is not one that goes episode by episode."""
        refuses = self.method.needs_endings and self.episodes.cut_off.any()
        kind = self.method.rule.learner
        if self.slip and (refuses or kind != "online"):
            return None
        if refuses or kind == "replay":
            result = estimate(
                self.episodes, self.method, self.gamma, initial=self.initial, fractions=self.fractions
            )
            return Outcome(result.values, dict(result.counts), dict.fromkeys(result.values))
        learner = self.learner(_method_with(self.method, self.slip) if self.slip else None)
        learner.learn(self.episodes, _unrecorded)
        return outcome_of(learner)


def slipping(kernel: Kernel, slip: Slip) -> Kernel:
    def wrong(episode: Episode, tables: Tables, settings: Settings, trace: object) -> None:
        slip(kernel, episode, tables, settings)

    return wrong


@lru_cache(maxsize=1024)  # a new Method parses its parameters afresh
def _method_with(method: Method, slip: Slip) -> Method:
    return replace(method, entry=replace(method.entry, kernel=slipping(method.rule.kernel, slip)))


def _unrecorded(*event: object, **numbers: object) -> None:
    """Any trace at all keeps a kernel in plain Python, where a slip can run."""


def outcome_of(learner: Learner) -> Outcome:
    result = estimate_of(learner)
    sums = dict(zip(learner.names, learner.tables.G.tolist(), strict=True))
    has_sums = learner.method.rule.columns.get("G") == "G(s)"
    totals = {name: sums[name] if has_sums else None for name in result.values}
    return Outcome(result.values, dict(result.counts), totals)
