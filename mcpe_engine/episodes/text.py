"""Episodes written one a line, such as `A,0,B,1`: which field is a state, an action or a reward."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcpe_engine.arrays import Floats
from mcpe_engine.episodes.assembly import UNNAMED, Draft, Names, agreed_gamma, assemble
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.notation import Written, number_in, scan
from mcpe_engine.episodes.questions import ANSWERS, Reading, ask, quoted
from mcpe_engine.errors import InputError

MAX_TEXT_CHARACTERS = 10_000_000
ENDING_WORDS = {"terminal", "terminate", "terminated", "terminal state", "end", "done", "stop", "none"}
_NOT_FINITE = {"nan", "inf", "infinity", "∞", "na", "n/a", "null", "none", "?"}
_JSON_RECORD = re.compile(r"""["'](?:rewards?|episodes)["'] ?: ?[-\d\[]""")


class Layout(NamedTuple):
    """Where each part of a step stands, after its state."""

    width: int
    reward: int
    action: int | None = None
    next_state: int | None = None


LAYOUTS = {
    "state-reward": Layout(2, reward=1),
    "state-action-reward": Layout(3, action=1, reward=2),
    "state-reward-next": Layout(3, reward=1, next_state=2),
    "state-next-reward": Layout(3, next_state=1, reward=2),
    "state-action-reward-next": Layout(4, action=1, reward=2, next_state=3),
    "state-action-next-reward": Layout(4, action=1, next_state=2, reward=3),
}
_USUAL = ("state-reward", "state-action-reward")


class Misfit(NamedTuple):
    episode: int
    position: int
    message: str


def episodes_from_text(text: str, reading: Reading) -> Episodes:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"Episodes written one a line go up to {MAX_TEXT_CHARACTERS:,} characters. "
            "For more, use a CSV table with the columns episode, state and reward."
        )
    if _JSON_RECORD.search(text):
        raise InputError(
            "This looks like JSON with named fields. Save it as a CSV table with the columns episode, state "
            "and reward, as pandas.read_json(...).to_csv(...) does."
        )
    sheet = scan(text, reading)
    written = [episode for episode in sheet.episodes if episode.fields]
    if not written:
        raise InputError("There are no episodes. Write one a line, as state, reward, state, reward: A,0,B,1")
    layout = _choose_layout(written, reading)
    if layout not in reading:
        _refuse_a_stray_number(written, LAYOUTS[layout])
    draft = _draft(written, LAYOUTS[layout])
    draft.gamma = agreed_gamma(sheet.gammas)
    draft.notes += sheet.notes
    if layout not in _USUAL or _actions_are_doubtful(draft):
        draft.notes.append(f"Each step is read as {ANSWERS[layout]}.")
    return assemble(draft, reading)


def _choose_layout(written: Sequence[Written], reading: Reading) -> str:
    widths = {episode.width for episode in written} - {None}
    chosen = [name for name in LAYOUTS if name in reading]
    bracketed = [name for name, layout in LAYOUTS.items() if {layout.width} == widths]
    candidates = chosen or bracketed or list(_USUAL)
    misfits = {name: _misfit(written, LAYOUTS[name]) for name in candidates}
    fitting = [name for name in candidates if misfits[name] is None]
    if not fitting and not chosen:
        fitting = [name for name, layout in LAYOUTS.items() if _fits_otherwise(written, layout, widths)]
    if not fitting:
        # The layout that got furthest is the one that was meant.
        misfit = max(filter(None, misfits.values()), key=lambda m: (m.episode, m.position))
        episode = written[misfit.episode]
        item = episode.fields[min(misfit.position, len(episode.fields) - 1)]
        raise InputError(f"Line {getattr(item, 'line', episode.line)}: {misfit.message}")
    if len(fitting) == 1:
        return fitting[0]
    question = (
        f"Line {written[0].line} is ambiguous: in {quoted(','.join(written[0].fields[:20]))} "
        "a number or name could be a state, an action or a reward. What does each step list?"
    )
    return ask(question, fitting, reading)


def _refuse_a_stray_number(written: Sequence[Written], layout: Layout) -> None:
    """In `A,1,B,0,5` the 5 is likelier to follow a decimal comma than to be a terminal state."""
    for episode in written:
        first, last = episode.fields[0], episode.fields[-1]
        is_number = number_in(last) is not None and not getattr(last, "literal", False)
        if len(episode.fields) % layout.width and is_number and number_in(first) is None:
            raise InputError(
                f"Line {episode.line}: the last number, {last}, has no state before it. Write decimals with "
                "a point, or if it names a terminal state, put it in quotes."
            )


def _fits_otherwise(written: Sequence[Written], layout: Layout, widths: set[int | None]) -> bool:
    """Next states that are repeated need no brackets, and a line of four items may be two steps."""
    if layout.next_state is None:
        plausible = widths == {4}
    else:
        plausible = any(len(episode.fields) > layout.width for episode in written)
    return plausible and _misfit(written, layout) is None


def _misfit(written: Sequence[Written], layout: Layout) -> Misfit | None:
    for index, episode in enumerate(written):
        if fault := _fault(episode, layout):
            return Misfit(index, *fault)
    return None


def _fault(episode: Written, layout: Layout) -> tuple[int, str] | None:
    """The first field that does not fit, and why."""
    fields = episode.fields
    for start in range(0, len(fields), layout.width):
        step = fields[start : start + layout.width]
        state = step[0]
        if not state:
            return start, "a state is missing between two commas."
        is_last_state = len(step) == 1 and start and layout.next_state is None
        if is_last_state and (not episode.dangles or state.casefold() in ENDING_WORDS):
            return None
        if len(step) <= layout.reward or number_in(step[layout.reward]) is None:
            return start + _progress(step, layout), _reward_fault(step, layout)
        if layout.action and _is_lost_reward(step[layout.action]):
            return start + 1, _reward_fault(step, LAYOUTS["state-reward"])
        if len(step) < layout.width or not all(step):
            return start + 1, f"the step from {quoted(state)} is incomplete."
        if (
            start
            and layout.next_state
            and (led_to := fields[start - layout.width + layout.next_state]) != state
        ):
            return start, f"a step leads to {quoted(led_to)}, but the next one starts in {quoted(state)}."
    return None


def _progress(step: list[str], layout: Layout) -> int:
    """How far into a faulty step a layout got. A number where its action should be is no progress."""
    has_action = len(step) > 2 and step[1] and number_in(step[1]) is None and not _is_not_finite(step[1])
    return layout.reward if has_action and len(step) > layout.reward and not step[layout.reward] else 1


def _is_not_finite(text: str) -> bool:
    return text.casefold().lstrip("+-−") in _NOT_FINITE


def _is_lost_reward(action: str) -> bool:
    """`A,nan,1` is no action called nan, unless that is in quotes."""
    return action.casefold().lstrip("+-") in ("nan", "inf") and not getattr(action, "literal", False)


def _reward_fault(step: list[str], layout: Layout) -> str:
    state = quoted(step[0])
    found = step[layout.reward] if len(step) > layout.reward else ""
    if not found:
        return f"the reward after {state} is missing. Write each episode like A,0,B,1."
    if found.casefold() in ENDING_WORDS - _NOT_FINITE:
        return f"the reward after {state} is missing. If it is the ending, write (terminal) after it."
    if _is_not_finite(found):
        return f"the reward after {state} is {quoted(found)}, but it must be a finite number."
    return f"the reward after {state} is missing: {quoted(found)} is not a number such as 0.75, -2 or 3/4."


def _draft(written: Sequence[Written], layout: Layout) -> Draft:
    states: list[str] = []
    actions: list[str] = []
    rewards: list[str] = []
    lengths, last_states = [], []
    for episode in written:
        fields, width = episode.fields, layout.width
        stop = len(fields) - len(fields) % width
        states += fields[0:stop:width]
        rewards += fields[layout.reward : stop : width]
        actions += fields[layout.action : stop : width] if layout.action else []
        lengths.append(stop // width)
        last = fields[stop - width + layout.next_state] if layout.next_state else "".join(fields[stop:])
        last_states.append(last)
    names, action_names = Names(), Names()
    offsets = np.cumsum([0, *lengths], dtype=np.int64)
    return Draft(
        names=names,
        states=names.codes(states),
        state_count=len(names.typed),
        rewards=np.array(list(map(number_in, rewards)), np.float64),
        offsets=offsets,
        last_states=np.array([names.code(str(name)) if name else UNNAMED for name in last_states], np.int32),
        marked_ended=np.array([episode.ended for episode in written]),
        marked_cut_off=np.array([episode.cut_off for episode in written]),
        line_of=lambda step: written[int(np.searchsorted(offsets, step, "right")) - 1].line,
        action_names=action_names,
        actions=action_names.codes(actions) if layout.action else None,
        target_probs=_chances(written, lengths, "target_probs", "π"),
        behaviour_probs=_chances(written, lengths, "behaviour_probs", "b"),
    )


def _chances(written: Sequence[Written], lengths: list[int], attribute: str, symbol: str) -> Floats | None:
    if not any(getattr(episode, attribute) for episode in written):
        return None
    chances: list[float | None] = []
    for episode, steps in zip(written, lengths, strict=True):
        numbers = list(map(number_in, getattr(episode, attribute)))
        if len(numbers) != steps or None in numbers:
            raise InputError(f"Line {episode.line}: every step needs one probability, written {symbol}=0.5.")
        chances += numbers
    return np.array(chances, np.float64)


def _actions_are_doubtful(draft: Draft) -> bool:
    return any(name in draft.names or number_in(name) is not None for name in draft.action_names.typed)
