"""What a reader asks when episodes can be read in more than one way."""

from collections.abc import Collection, Iterable
from typing import TypeAlias

from mcpe_engine.arguments import one_or_more
from mcpe_engine.errors import InputError

# The answers given so far. No two questions share an answer, so the answers alone are enough.
Reading: TypeAlias = Collection[str]

SHEET = "sheet:"
ANSWERS = {
    "state-reward": "state, reward",
    "state-action-reward": "state, action, reward",
    "state-reward-next": "state, reward, next state",
    "state-next-reward": "state, next state, reward",
    "state-action-reward-next": "state, action, reward, next state",
    "state-action-next-reward": "state, action, next state, reward",
    "ended": "the episode ended there",
    "cut-off": "the episode was cut off there",
    "steps": "they are steps of one episode",
    "episodes": "they are separate episodes",
    "decimal-comma": "the comma is a decimal point",
    "thousands-comma": "the comma marks thousands",
    "separating-comma": "the comma separates two items",
    "arrow-dash": "the dash is part of the arrow",
    "minus-dash": "the dash is a minus sign",
    "title": "it is a title",
    "not-a-title": "it is an episode",
}


class AmbiguousEpisodes(InputError):
    """Read again with one of the keys of `choices` added to `reading`."""

    def __init__(self, question: str, choices: dict[str, str]) -> None:
        self.question = question
        self.choices = choices
        listed = "; ".join(f"{answer} ({meaning})" for answer, meaning in choices.items())
        super().__init__(f"{question} Choose a reading (--reading, or reading= in Python): {listed}.")


def ask(question: str, answers: Iterable[str], reading: Reading) -> str:
    """The one of `answers` that the user has given."""
    choices = {answer: ANSWERS.get(answer, answer.removeprefix(SHEET)) for answer in answers}
    given = [answer for answer in choices if answer in reading]
    if len(given) != 1:
        raise AmbiguousEpisodes(question, choices)
    return given[0]


def checked_reading(reading: Reading) -> Reading:
    answers = one_or_more("A reading", reading, str, "text")
    for answer in answers:
        if answer not in ANSWERS and not answer.startswith(SHEET):
            raise InputError(f"{quoted(answer)} is not a reading. Choose from: {', '.join(ANSWERS)}.")
    return answers


def quoted(text: str) -> str:
    """A piece of the user's input, short enough for a message."""
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"
