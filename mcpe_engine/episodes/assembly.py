"""The rules that text and tables share: names, endings, γ, and the checks on numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from mcpe_engine.arrays import Counts, Flags, Floats, Indices
from mcpe_engine.episodes.model import END, Episodes
from mcpe_engine.episodes.questions import Reading, ask, quoted
from mcpe_engine.errors import InputError
from mcpe_engine.numerals import parse_number

MAX_STEPS = 20_000_000
MAX_NAMES = 1_000_000
MAX_NAME_LENGTH = 200
MAX_REWARD = 1e100  # so that no sum or square of rewards overflows
UNNAMED = -1

_GAMMA = re.compile(
    r"[#%/\s\"($]{0,9}(?:(?:with|let|use|assume) )?"
    r"(?:discount(?:[ _](?:factor|rate))?(?: γ| gamma)?|\\?gamma|γ|𝛾)"
    r"\"?\s{0,9}(?P<sign>[=:])?[\s,;\"]{0,9}(?P<value>[^\s;\"$)]{1,80}?)[.,;\s\"$)]{0,200}",
    re.IGNORECASE,
)
_GAMMA_ASIDE = re.compile(
    r"(?:[,;] ?)?(\()?(?:with )?(?<!\w)(?:discount(?: factor| rate)?(?: γ| gamma)?|\\?gamma|γ|𝛾)"
    r" ?= ?(0,\d{1,60}|[^\s,;:()]{0,60}[^\s,;:().])(?(1)\)?)",
    re.IGNORECASE,
)


class Names:
    """Numbers the names in a file. They stay as typed, but é is one letter however it was encoded."""

    def __init__(self) -> None:
        self.typed: list[str] = []
        self._codes: dict[str, int] = {}

    def code(self, name: str) -> int:
        key = unicodedata.normalize("NFC", name)
        if key not in self._codes:
            if len(name) > MAX_NAME_LENGTH:
                raise InputError(f"The name {quoted(name)} is over {MAX_NAME_LENGTH} characters long.")
            if len(self.typed) == MAX_NAMES:
                raise InputError(f"There are over {MAX_NAMES:,} different names. States must be discrete.")
            self._codes[key] = len(self.typed)
            self.typed.append(name)
        return self._codes[key]

    def codes(self, names: list[str]) -> Indices:
        known = {name: self.code(str(name)) for name in dict.fromkeys(names)}
        return np.fromiter(map(known.__getitem__, names), np.int32)

    def __contains__(self, name: str) -> bool:
        return unicodedata.normalize("NFC", name) in self._codes


@dataclass
class Draft:
    """Steps in order, before it is settled how each episode ends."""

    names: Names
    state_count: int  # the first so many names are those that some step leaves
    states: Indices
    rewards: Floats
    offsets: Counts
    last_states: Indices  # by episode: where its last step led, or UNNAMED
    marked_ended: Flags
    marked_cut_off: Flags
    line_of: Callable[[int], int]  # from a step to its line in the file
    action_names: Names = field(default_factory=Names)
    actions: Indices | None = None
    target_probs: Floats | None = None
    behaviour_probs: Floats | None = None
    gamma: float | None = None
    notes: list[str] = field(default_factory=list)

    def refuse_any(self, wrong: Flags, reason: str) -> None:
        if wrong.any():
            raise InputError(f"Line {self.line_of(int(wrong.argmax()))}: {reason}")


def stated_gamma(line: str, *, needs_sign: bool = True) -> str | None:
    """The value in a line such as `gamma = 0.9` or `# γ: 1/2`."""
    match = _GAMMA.fullmatch(line)
    return match["value"] if match and (match["sign"] or not needs_sign) else None


def gamma_aside(line: str) -> tuple[str, list[str]]:
    """A line without the γ that it mentions in passing, as in `A,1,B,2 (γ = 0.5)`, and each such γ."""
    if "=" not in line:
        return line, []
    return _GAMMA_ASIDE.sub("", line).strip(), [value for _, value in _GAMMA_ASIDE.findall(line)]


def agreed_gamma(statements: Iterable[tuple[int, str]]) -> float | None:
    """The one γ of a file, from each (line, text) that states it."""
    gamma = None
    for line, text in statements:
        try:
            value = float(parse_number(text, decimal_comma=True))
        except InputError as error:
            raise InputError(f"Line {line}: γ cannot be read. {error}") from None
        if not 0 <= value <= 1:
            raise InputError(f"Line {line}: γ must be between 0 and 1, not {text}.")
        if gamma not in (None, value):
            raise InputError(f"Line {line}: γ is {text} here but {gamma:g} earlier. A file has one γ.")
        gamma = value
    return gamma


def assemble(draft: Draft, reading: Reading) -> Episodes:
    _check_numbers(draft)
    cut_off = _cut_off(draft, reading)
    unfinished = cut_off & (draft.last_states == UNNAMED)
    if unfinished.any():
        draft, cut_off = _stop_a_step_early(draft, cut_off, unfinished)
    goes_on = _goes_on(draft, cut_off)

    # An ending is worth 0, so it cannot share a name with a state that has a value.
    last_states = draft.last_states.copy()
    nameless = ~cut_off & ((last_states == UNNAMED) | goes_on[last_states])
    if nameless.any():
        end = END
        while end in draft.names and goes_on[draft.names.code(end)]:
            end += "′"
        last_states[nameless] = draft.names.code(end)
    next_states = np.roll(draft.states, -1)
    next_states[draft.offsets[1:] - 1] = last_states

    names = tuple(draft.names.typed)
    terminal = np.zeros(len(names), np.bool_)
    terminal[last_states[~cut_off]] = True
    return Episodes(
        names=names,
        terminal=terminal,
        states=draft.states,
        rewards=draft.rewards,
        next_states=next_states,
        offsets=draft.offsets,
        cut_off=cut_off,
        action_names=tuple(draft.action_names.typed),
        actions=draft.actions,
        target_probs=draft.target_probs,
        behaviour_probs=draft.behaviour_probs,
        gamma=draft.gamma,
        notes=(*draft.notes, *_lookalikes(names)),
    )


def _check_numbers(draft: Draft) -> None:
    if max(draft.rewards.max(), -draft.rewards.min()) > MAX_REWARD:
        draft.refuse_any(np.abs(draft.rewards) > MAX_REWARD, f"rewards go up to {MAX_REWARD:g} in size.")
    target, behaviour = draft.target_probs, draft.behaviour_probs
    if (target is None) != (behaviour is None):
        missing = "target_prob (π)" if target is None else "behaviour_prob (b)"
        raise InputError(f"Importance sampling needs both policies' probabilities: {missing} is missing.")
    if target is not None and behaviour is not None:
        draft.refuse_any((target < 0) | (target > 1), "the target probability must be between 0 and 1.")
        draft.refuse_any(
            (behaviour <= 0) | (behaviour > 1),
            "the behaviour probability must be above 0, since the action was taken, and at most 1.",
        )


def _goes_on(draft: Draft, cut_off: Flags) -> Flags:
    """By state: whether some episode leaves it or is cut off in it. The extra last entry is UNNAMED's."""
    goes_on = np.zeros(len(draft.names.typed) + 1, np.bool_)
    goes_on[: draft.state_count] = True
    goes_on[draft.last_states[cut_off]] = True
    goes_on[UNNAMED] = False
    return goes_on


def _cut_off(draft: Draft, reading: Reading) -> Flags:
    cut_off = draft.marked_cut_off & ~draft.marked_ended
    doubtful = ~draft.marked_ended & ~cut_off & _goes_on(draft, cut_off)[draft.last_states]
    if not doubtful.any():
        return cut_off
    episode = int(doubtful.argmax())
    name = quoted(draft.names.typed[draft.last_states[episode]])
    question = (
        f"Line {draft.line_of(int(draft.offsets[episode + 1]) - 1)} stops in {name} with no reward after it, "
        f"but elsewhere {name} is not a terminal state. If its reward is missing, add it. "
        "If not, did the episode end there, or was it cut off?"
    )
    if ask(question, ("ended", "cut-off"), reading) == "ended":
        draft.notes.append(f"An episode that stops in a state such as {name} is read as having ended.")
        return cut_off
    draft.notes.append(f"An episode that stops in a state such as {name} is read as cut off.")
    return cut_off | doubtful


def _stop_a_step_early(draft: Draft, cut_off: Flags, unfinished: Flags) -> tuple[Draft, Flags]:
    """A step that leads nobody knows where cannot be learnt from, but its state shows where the last led."""
    dropped = draft.offsets[1:][unfinished] - 1
    where = f"Line {draft.line_of(int(dropped[0]))}"
    lengths = np.diff(draft.offsets) - unfinished
    kept = lengths > 0
    if not kept.any():
        raise InputError(f"{where}: a cut-off episode needs the state that it stopped in. Add that state.")
    last_states = draft.last_states.copy()
    last_states[unfinished] = draft.states[dropped]
    by_step = ("states", "rewards", "actions", "target_probs", "behaviour_probs")
    shorter = replace(draft, offsets=np.append(0, np.cumsum(lengths[kept])), last_states=last_states[kept])
    for name in by_step:
        if (column := getattr(draft, name)) is not None:
            setattr(shorter, name, np.delete(column, dropped))
    shorter.notes.append(
        f"{where}: a cut-off episode does not say where its last step led, so that step and its reward are "
        f"left out ({len(dropped):,} in all). Give the next state to keep it."
    )
    return shorter, cut_off[kept]


def _lookalikes(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        other = spellings.setdefault(name.casefold().removesuffix(".0"), name)
        if other != name and name != END:
            return [f"{quoted(other)} and {quoted(name)} are read as different states."]
    return []
