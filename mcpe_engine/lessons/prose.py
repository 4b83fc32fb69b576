"""A passage of a lesson, and its placeholders: `[[name]]`, `[[name:4]]`, `[[name:%]]`, `[[r_t+1]]`."""

import difflib
import re
from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from mcpe_engine.errors import InputError
from mcpe_engine.numerals import show_number
from mcpe_engine.scenes.scene import Notation

PLACEHOLDER = re.compile(r"\[\[\s*([^\[\]\n]*?)\s*\]\]")
_REWARD = re.compile(r"r_(?P<time>[A-Za-z](?:\+[A-Za-z])?)?(?P<offset>[+-]?\d{1,3})?")
_FACT = re.compile(r"(?P<name>\w+)(?::(?P<form>%|[1-9]))?")


class Passage(NamedTuple):
    """Markdown, with formulas between dollar signs."""

    text: str
    file: str
    line: int

    def fault(self, cause: str, at: int = 0) -> InputError:
        line = self.line + self.text.count("\n", 0, at)
        return InputError(f"{self.file}, line {line}: {cause}")

    def filled(self, facts: Mapping[str, Any], notation: Notation) -> str:
        def value(found: re.Match[str]) -> str:
            asked = found[1]
            if (reward := _REWARD.fullmatch(asked)) and asked != "r_":
                return _reward(reward["time"] or "", int(reward["offset"] or 0), notation)
            fact = _FACT.fullmatch(asked)
            if fact is None:
                cause = f"cannot read {found[0]}. Write [[name]], [[name:4]] for four digits, or [[name:%]]."
                raise self.fault(cause, found.start())
            if fact["name"] not in facts:
                close = "".join(
                    f" Did you mean [[{name}]]?" for name in difflib.get_close_matches(asked, facts, 1)
                )
                known = (
                    f"This part has {', '.join(facts)}."
                    if facts
                    else "Only a part with a demonstration has numbers."
                )
                raise self.fault(f"there is no number called {found[0]}.{close} {known}", found.start())
            # Markdown would take a number and a full stop at the start of a line for a list.
            listed = self.text[found.start() - 1 : found.start()] in "\n" and self.text.startswith(
                ".", found.end()
            )
            return "\u2060" * listed + shown(facts[fact["name"]], fact["form"])

        return PLACEHOLDER.sub(value, self.text.replace(" = [[", "\u00a0=\u00a0[["))


def _reward(time: str, offset: int, notation: Notation) -> str:
    """LaTeX for the reward of a step: r_t in CS234, and R_{t+1} in Sutton & Barto."""
    letter, offset = ("r", offset) if notation == "cs234" else ("R", offset + 1)
    return f"{letter}_{{{time}{offset:+}}}".replace("+0", "") if time else f"{letter}_{{{offset}}}"


def shown(value: Any, form: str | None = None) -> str:
    """A fact as a reader sees it. `form` is a number of significant digits, or % for a share."""
    if isinstance(value, str):
        return value
    if value is None:
        return show_number(None)
    if form == "%":
        return f"{value:.0%}"
    digits = int(form or 3)
    if isinstance(value, Integral) or 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}".replace("-", "−")
    if 0 < abs(value) < 1e-3:
        return np.format_float_positional(float(value), digits, False, False, "-").replace("-", "−")
    return show_number(float(value), digits)
