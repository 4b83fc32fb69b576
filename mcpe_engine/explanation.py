"""Events in words, with their numbers put in. All of it is plain text."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from mcpe_engine.compiled import helpers_of
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.estimators.methods import Method
from mcpe_engine.numerals import show_number
from mcpe_engine.trace import Event

Notation: TypeAlias = Literal["cs234", "sutton-barto"]

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_TERMS = 6


class Explanation(NamedTuple):
    equations: list[str]
    sentence: str
    lines: list[int]  # of the pseudocode, to light


def reward_symbol(notation: Notation, t: int | None = None) -> str:
    """The reward of step t: r_t in CS234, and R_{t+1} in Sutton & Barto."""
    if t is None:
        return "rₜ" if notation == "cs234" else "Rₜ₊₁"
    return (f"r{t}" if notation == "cs234" else f"R{t + 1}").translate(_SUBSCRIPTS)


def pseudocode(method: Method, notation: Notation = "cs234") -> list[str]:
    return [line.text.format(r=reward_symbol(notation)) for line in method.pseudocode]


def kernel_source(method: Method) -> str:
    """The Python that really runs: the kernel, then the helpers that it calls."""
    return "\n\n".join(map(inspect.getsource, helpers_of(method.rule.kernel)))


def explain(event: Event, learner: Learner, notation: Notation = "cs234", digits: int = 4) -> Explanation:
    method = learner.method
    wording, fields = method.wording[event.kind], _Fields(event, learner, notation, digits)
    return Explanation(
        [equation.format_map(fields) for equation in wording.equations],
        wording.sentence.format_map(fields),
        [number for number, line in enumerate(method.pseudocode) if wording in line.events],
    )


class _Shown(str):
    """A number as text. The format `p` brackets one that would be misread beside an operator."""

    def __format__(self, spec: str) -> str:
        return f"({self!s})" if spec == "p" and (self.startswith("−") or "/" in self) else str(self)


@dataclass
class _Fields:
    """What a template can name: the methods below, and the event's own numbers."""

    event: Event
    learner: Learner
    notation: Notation
    digits: int

    def __getitem__(self, name: str) -> str:
        derived = getattr(self, f"_{name}", None)
        return derived() if derived else self.show(self.event.numbers[name])

    def show(self, value: Any) -> _Shown:
        whole = isinstance(value, int) or getattr(value, "dtype", float) == "int64"
        if not whole and value != value:
            return _Shown("no finite value")
        return _Shown(show_number(Fraction(int(value)) if whole else value, self.digits))

    def _s(self) -> str:
        return self.learner.names[self.event.state]

    def _next(self) -> str:
        return self.learner.names[self.event.numbers["next"]]

    def _t(self) -> str:
        return str(self.event.t)

    def _gamma(self) -> str:
        return self.show(self.learner.settings.gamma)

    def _r_now(self) -> str:
        return reward_symbol(self.notation, self.event.t)

    def _G_now(self) -> str:
        return f"G{self.event.t}".translate(_SUBSCRIPTS)

    def _G_later(self) -> str:
        return f"G{self.event.t + 1}".translate(_SUBSCRIPTS)

    def _visit(self) -> str:
        if self.learner.settings.first_visit:
            return f"This is the first visit to {self._s()} in this episode"
        again = "" if self.event.numbers["is_first"] else ", repeats like this one too"
        return f"Every visit to {self._s()} is used{again}"

    def _bootstrap(self) -> str:
        if self.learner.terminal[self.event.numbers["next"]]:
            return "0, the value of a terminal state"
        return f"the discounted estimate of {self._next()}"

    def _count(self) -> str:
        count = len(self.event.numbers["rewards"])
        return f"{count} reward{'s' * (count != 1)}"

    def _discounted(self) -> str:
        values = [*self.event.numbers["rewards"], self.event.numbers["V_next"]]

        def term(k: int) -> str:
            power = str(k).translate(_SUPERSCRIPTS) if k > 1 else ""
            if k == 0 or self.learner.settings.gamma == 1:
                return format(self.show(values[k]), "p" if k else "")
            return f"{self._gamma():p}{power} × {self.show(values[k]):p}"

        return " + ".join("…" if k is None else term(k) for k in _abridged(len(values)))

    def _product(self) -> str:
        ratios, rho = self.event.numbers["ratios"], self["rho"]
        factors = ["…" if k is None else f"{self.show(ratios[k]):p}" for k in _abridged(len(ratios))]
        return rho if len(ratios) == 1 else f"{' × '.join(factors)} = {rho}"

    def _expectation(self) -> str:
        chances, rewards, values = (self.event.numbers[name] for name in ("chances", "rewards", "values"))

        def term(k: int) -> str:
            target = f"{self.show(rewards[k])} + {self._gamma():p} × {self.show(values[k]):p}"
            return f"{self.show(chances[k]):p} × ({target})"

        return " + ".join("…" if k is None else term(k) for k in _abridged(len(chances)))

    def _successor_sum(self) -> str:
        chances, values = self.event.numbers["chances"], self.event.numbers["values"]
        return " + ".join(
            "…" if k is None else f"{self.show(chances[k]):p} × {self.show(values[k]):p}"
            for k in _abridged(len(chances))
        )


def _abridged(count: int) -> Sequence[int | None]:
    """The terms of a sum to write out; None stands for those in between."""
    return range(count) if count <= _MOST_TERMS else [*range(_MOST_TERMS - 2), None, count - 1]
