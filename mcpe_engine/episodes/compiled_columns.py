"""Two passes over a long column that are too slow in Arrow and NumPy. Only large tables import this."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mcpe_engine.arrays import Counts, Indices

_SHORT = 16  # bytes
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


def encode_short_cells(text: NDArray[np.uint8], starts: Indices, codes: Indices) -> Indices | None:
    """Fill in a code for each cell, and give the first row of each code. None if a cell is not short.

    Cells hold no NUL, so padding them with zeros keeps different cells different.
    """
    if np.diff(starts).max() > _SHORT:
        return None
    padded = np.concatenate([text[: starts[-1]], np.zeros(_SHORT, np.uint8)])
    word_at: NDArray[np.uint64] = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    bits = 16  # a small table stays in the cache
    while not len(first_rows := _encode(word_at, starts, codes, bits)):
        bits += 2
    return first_rows


@njit(cache=True, nogil=True)
def _encode(word_at: NDArray[np.uint64], starts: Indices, codes: Indices, bits: int) -> Indices:
    """A cell is two machine words, so comparing and hashing it takes no loop over its bytes.

    Gives no rows if a table of 2 ** bits slots is too small.
    """
    rows, room = len(codes), 1 << (bits - 1)
    first_rows = np.empty(room, np.int32)
    lows, highs = np.empty(room + 1, np.uint64), np.empty(room + 1, np.uint64)
    slots = np.zeros(1 << bits, np.uint32)  # a code + 1, or 0 while free
    shift, last_slot = np.uint64(64 - bits), np.uint64(len(slots) - 1)
    count = 0
    for row in range(rows):
        start, size = np.uint32(starts[row]), starts[row + 1] - starts[row]
        low = word_at[start] & _MASKS[np.uint32(min(size, 8))]
        high = word_at[start + 8] & _MASKS[size - 8] if size > 8 else np.uint64(0)
        slot = ((low ^ (low >> np.uint64(29)) ^ (high * _GOLDEN)) * _GOLDEN) >> shift
        found = slots[slot]
        while found and (lows[found] != low or highs[found] != high):
            slot = (slot + np.uint64(1)) & last_slot
            found = slots[slot]
        if not found:
            if count == room:
                return first_rows[:0]
            first_rows[count] = row
            count += 1
            found = slots[slot] = np.uint32(count)
            lows[found], highs[found] = low, high
        codes[row] = found - 1
    return first_rows[:count]


@njit(cache=True, nogil=True)
def counting_sort(codes: Indices, count: int) -> tuple[Indices, Counts]:
    """The stable order of `codes`, and where each code starts in it."""
    offsets = np.zeros(count + 1, np.int64)
    for code in codes:
        offsets[code + 1] += 1
    offsets = np.cumsum(offsets)
    order, free = np.empty(len(codes), np.int32), offsets.copy()
    for row, code in enumerate(codes):
        order[free[code]] = row
        free[code] += 1
    return order, offsets
