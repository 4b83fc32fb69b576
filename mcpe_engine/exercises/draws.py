"""The chance in a variant. Assignments that were handed out depend on every draw, and on their order."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeVar

import numpy as np

from mcpe_engine.episodes.randomness import branch, seed_stream

T = TypeVar("T")
_AT_ONCE = 128


def _bits(seed: int, purpose: str) -> Iterator[int]:
    for start in count(0, _AT_ONCE):
        with np.errstate(over="ignore"):
            stream = branch(seed_stream(seed), zlib.crc32(purpose.encode()))
            bits = branch(stream, np.arange(start, start + _AT_ONCE, dtype=np.uint64))  # type: ignore[arg-type]
        yield from np.asarray(bits).tolist()


class Draws:
    def __init__(self, seed: int, purpose: str) -> None:
        self._bits = _bits(seed, purpose)

    def pick(self, options: Sequence[T]) -> T:
        return options[next(self._bits) % len(options)]

    def some(self, options: Sequence[T], how_many: int) -> list[T]:
        """Without repeats, in a random order."""
        left = list(options)
        return [left.pop(self.pick(range(len(left)))) for _ in range(min(how_many, len(left)))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.some(options, len(options))

    def path(self, states: Sequence[str], steps: int, revisit: bool) -> list[str]:
        """The states of an episode. With `revisit` at least one comes twice; without, none does."""
        path = self.some(states, steps - revisit)
        while len(path) < steps:
            path.insert(self.pick(range(len(path) + 1)), self.pick(path))
        return path
