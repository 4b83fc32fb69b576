"""A method is an estimator with its parameters set, written `name` or `name:key=value,key=value`."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from mcpe_engine.errors import InputError
from mcpe_engine.estimators import parameters as p
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.entry import Estimator, Line, Wording
from mcpe_engine.estimators.kernel import Settings
from mcpe_engine.numerals import Number, as_fraction

_SYMBOLS = {"alpha": "α", "lambda": "λ", "initial": "V₀"}
_REPLAY_ONLY = (p.ALPHA, p.PASSES, p.SEED)


@dataclass(frozen=True, eq=False)
class Method:
    text: str  # as typed
    entry: Estimator
    given: Mapping[str, str]  # the parameters that were written out

    @cached_property
    def parameters(self) -> dict[str, p.Parameter]:
        return {parameter.name: parameter for parameter in (*self.entry.parameters, p.INITIAL)}

    @cached_property
    def values(self) -> dict[str, Any]:
        """Every parameter, parsed."""
        fixed = {name: _FIXED[name].parse(text) for name, text in self.entry.fixed.items()}
        chosen = self.parameters.items()
        return fixed | {name: each.parse(self.given.get(name, each.default)) for name, each in chosen}

    @cached_property
    def rule(self) -> Estimator:
        """The catalogue entry, or the variant of it that `replay` picks."""
        variant = self.entry.replays.get(self.values.get("replay", ""))
        return self.entry if variant is None else replace(variant, learner="replay")

    @cached_property
    def used_parameters(self) -> tuple[p.Parameter, ...]:
        """The parameters that have an effect with the present choices."""
        unused = {"none": _REPLAY_ONLY, "summed": (p.SEED,)}.get(self.values.get("replay", ""), ())
        return tuple(parameter for parameter in self.parameters.values() if parameter not in unused)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def label(self) -> str:
        """The title, with its numeric parameters and any other that differs from its default."""
        details = []
        for parameter in self.used_parameters:
            name, text = parameter.name, self.given.get(parameter.name, parameter.default)
            if parameter.choices and text != parameter.default:
                details.append({"visit": f"{text}-visit", "cutoff": f"{text} cut-offs"}.get(name, text))
            elif text != parameter.default or parameter in (p.ALPHA, p.LAMBDA, p.STEPS):
                details.append(f"{_SYMBOLS.get(name, name)} = {text}")
        return ", ".join([self.entry.title, *details])

    @property
    def unit(self) -> str:
        """What one round of learning is: an episode, a pass or a sweep."""
        return {"replay": "pass", "sweep": "sweep"}.get(self.rule.learner, "episode")

    @property
    def needs_endings(self) -> bool:
        """Whether it gives no number once an episode is cut off."""
        return self.values.get("cutoff") == "refuse"

    @cached_property
    def pseudocode(self) -> tuple[Line, ...]:
        holds = {"", *(f"{name}={value}" for name, value in self.values.items())}
        return tuple(line for line in self.rule.pseudocode if line.when in holds)

    @cached_property
    def wording(self) -> dict[str, Wording]:
        return {event.kind: event for line in self.pseudocode for event in line.events}

    def settings(self, gamma: Number, *, fractions: bool = False) -> Settings:
        number: Any = as_fraction if fractions else float
        alpha = self.values.get("alpha", p.StepSize(Fraction(1)))
        return Settings(
            gamma=number(gamma),
            alpha=number(alpha.scale),
            alpha_delay=number(alpha.delay),
            alpha_power=number(alpha.power),
            lam=number(self.values.get("lambda", 0.0)),
            n=self.values.get("n", 1),
            first_visit=self.values.get("visit") == "first",
            replacing=self.values.get("trace") == "replacing",
            in_place=self.values.get("sweep") == "in-place",
        )

    def with_values(self, **changes: object) -> "Method":
        """The same method with some parameters set, as in `method.with_values(alpha=0.5)`."""
        given = {**self.given, **{name: str(value) for name, value in changes.items()}}
        written = ",".join(f"{name}={text}" for name, text in given.items())
        return parse_method(f"{self.name}:{written}" if written else self.name)


_FIXED = {"alpha": p.ALPHA, "visit": p.EVERY_VISIT}


def parse_method(text: "str | Method") -> Method:
    if not isinstance(text, str | Method):
        raise InputError(f"A method is text, such as 'td0:alpha=0.1', not a {type(text).__name__}.")
    return text if isinstance(text, Method) else _parse(text)


@lru_cache(maxsize=1024)
def _parse(text: str) -> Method:
    name, _, rest = text.partition(":")
    name = name.strip().lower().replace("_", "-")
    if name not in CATALOGUE:
        close = difflib.get_close_matches(name[:40], CATALOGUE, n=1)
        guess = f" Did you mean {close[0]}?" if close else ""
        raise InputError(f"There is no method '{name[:40]}'.{guess} The methods are {', '.join(CATALOGUE)}.")
    given: dict[str, str] = {}
    for item in filter(str.strip, rest.split(",")):
        key, equals, value = item.partition("=")
        key = key.strip().lower()
        if not equals:
            raise InputError(f"'{item[:40]}' in {name} is not key=value. Write it like td0:alpha=0.1.")
        if key in given:
            raise InputError(f"{name} is given {key[:40]} twice.")
        given[key] = value.strip()
    method = Method(text, CATALOGUE[name], given)
    for key in given:
        if key not in method.parameters:
            raise InputError(
                f"{name} has no parameter '{key[:40]}'. It takes {', '.join(method.parameters)}."
            )
    if method.values.get("replay") == "summed" and method.values["alpha"].power:
        raise InputError("replay=summed takes a constant alpha, such as 0.05.")
    return method
