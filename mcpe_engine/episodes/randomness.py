"""SplitMix64 (Steele, Lea and Flood, 2014): the only source of chance in sampling.

Any stream can be entered directly, so episode i of run k needs none of the episodes before it. Saved links
depend on these bits. The sums are meant to wrap, so uncompiled callers use `np.errstate(over="ignore")`.
"""

import numpy as np

from mcpe_engine.compiled import jitable
from mcpe_engine.errors import InputError

STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@jitable
def mixed(counter: np.uint64) -> np.uint64:
    """The 64 random bits at one position of a stream. The next position is `counter + STRIDE`."""
    bits = (counter ^ (counter >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@jitable
def branch(stream: np.uint64, index: int) -> np.uint64:
    """Output number `index` of a stream, which also serves as the start of a stream of its own."""
    return mixed(stream + np.uint64(index + 1) * STRIDE)


def seed_stream(seed: int) -> np.uint64:
    if not 0 <= seed < 2**64:
        raise InputError(f"The seed must be a whole number from 0 to 2^64 − 1, not {seed}.")
    with np.errstate(over="ignore"):
        return branch(np.uint64(seed), 0)
