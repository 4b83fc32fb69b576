"""The one episode type: flat arrays with a row a step, whether sampled, typed or uploaded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mcpe_engine.arrays import Counts, Flags, Floats, Indices
from mcpe_engine.numerals import Number

END = "terminal"


@dataclass(frozen=True, eq=False)
class Episodes:
    """Episode i is the steps `offsets[i]:offsets[i + 1]`, and has at least one.

    The last `next_states` entry of an episode is a terminal state, unless the episode is cut off.
    """

    names: tuple[str, ...]
    terminal: Flags  # by state
    states: Indices
    rewards: Floats
    next_states: Indices
    offsets: Counts
    cut_off: Flags  # by episode
    action_names: tuple[str, ...] = ()
    actions: Indices | None = None
    target_probs: Floats | None = None  # π(a|s) of the action taken
    behaviour_probs: Floats | None = None
    gamma: float | None = None  # if the source states one
    notes: tuple[str, ...] = ()  # what a reader decided, for the user to check

    def __len__(self) -> int:
        return len(self.cut_off)

    @property
    def steps(self) -> int:
        return len(self.states)

    def part(self, start: int, stop: int) -> "Episodes":
        """Episodes `start` to `stop - 1`, over the same states."""
        offsets = self.offsets[start : stop + 1]
        rows = slice(offsets[0], offsets[-1])
        by_step = ("states", "rewards", "next_states", "actions", "target_probs", "behaviour_probs")
        columns = {name: column[rows] for name in by_step if (column := getattr(self, name)) is not None}
        return replace(self, offsets=offsets - offsets[0], cut_off=self.cut_off[start:stop], **columns)

    def pairs(self) -> list[list[tuple[str, float]]]:
        """Each episode as a list of (state, reward paid on leaving it)."""
        steps = list(zip((self.names[s] for s in self.states), self.rewards.tolist(), strict=True))
        return [steps[start:stop] for start, stop in zip(self.offsets[:-1], self.offsets[1:], strict=True)]


def from_pairs(episodes: Iterable[Sequence[tuple[str, Number]]], gamma: float | None = None) -> Episodes:
    """Finished episodes from lists of (state, reward paid on leaving it)."""
    listed = [episode for episode in episodes if episode]
    index: dict[str, int] = {}
    states = np.array([index.setdefault(s, len(index)) for e in listed for s, _ in e], dtype=np.int32)
    offsets = np.cumsum([0, *map(len, listed)], dtype=np.int64)
    next_states = np.roll(states, -1)
    next_states[offsets[1:] - 1] = len(index)
    end = END
    while end in index:
        end += "′"
    return Episodes(
        names=(*index, end),
        terminal=np.arange(len(index) + 1) == len(index),
        states=states,
        rewards=np.array([float(reward) for episode in listed for _, reward in episode]),
        next_states=next_states,
        offsets=offsets,
        cut_off=np.zeros(len(listed), dtype=np.bool_),
        gamma=gamma,
    )
