"""Whole columns of text turned into numbers by Arrow, a block at a time on every core."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcpe_engine.arrays import Counts, Flags, Floats, Indices

LARGE = 200_000  # rows: from here on, compiled code repays the time to load it
_SAMPLE = 256
_POOL = ThreadPoolExecutor(pa.cpu_count())


def as_numpy(array: Any) -> Any:
    # Arrow's own to_numpy imports pandas, which would double the time of a small job.
    return np.from_dlpack(array)


def as_flags(array: Any) -> Flags:
    return as_numpy(pc.cast(array, pa.uint8())).view(np.bool_)


def encoded(column: Any) -> tuple[Indices, Any]:
    """A code for each row, and the trimmed text of each code, in order of appearance."""
    blocks = _each(_encoded_block if len(column) < LARGE else _encoded_long_block, _blocks(column))
    merged = pc.dictionary_encode(pc.utf8_trim_whitespace(pa.concat_arrays([texts for _, texts in blocks])))
    renumberings = np.split(as_numpy(merged.indices), np.cumsum([len(texts) for _, texts in blocks])[:-1])
    codes = np.empty(len(column), np.int32)
    parts = np.split(codes, np.cumsum([len(block) for block, _ in blocks])[:-1])
    _each(lambda at: renumberings[at].take(blocks[at][0], out=parts[at], mode="clip"), range(len(blocks)))
    return codes, merged.dictionary


def floats(column: Any) -> Floats | None:
    """None unless every cell is a plain decimal."""
    try:
        pc.cast(column[:_SAMPLE], pa.float64())  # a cast that fails is slow, so fail early
        return np.concatenate(_each(lambda block: as_numpy(pc.cast(block, pa.float64())), _blocks(column)))
    except pa.ArrowInvalid:
        return None


def looked_up(values: Any, codes: Any) -> Any:
    """`values[codes]`, in pieces that fit the processor's cache."""
    result = np.empty(len(codes), values.dtype)
    pieces = [slice(start, start + LARGE) for start in range(0, len(codes), LARGE)]
    _each(lambda piece: values.take(codes[piece], out=result[piece], mode="clip"), pieces)
    return result


def is_repetitive(column: Any) -> bool:
    """Whether it looks quicker to read each different cell than each row."""
    return len(pc.unique(column[:_SAMPLE])) < _SAMPLE // 4


def grouped(codes: Indices) -> tuple[Counts | None, Counts]:
    """The order that brings equal codes together (None if they are), and where each starts in it."""
    if not (codes[1:] < codes[:-1]).any():
        return None, np.concatenate([[0], np.flatnonzero(codes[1:] != codes[:-1]) + 1, [len(codes)]])
    if len(codes) < LARGE:
        return np.argsort(codes, kind="stable"), np.append(0, np.cumsum(np.bincount(codes)))
    from mcpe_engine.episodes.compiled_columns import counting_sort

    return counting_sort(codes, int(codes.max()) + 1)


def _encoded_block(block: Any) -> tuple[Indices, Any]:
    result = pc.dictionary_encode(block)
    return as_numpy(result.indices), result.dictionary


def _encoded_long_block(block: Any) -> tuple[Indices, Any]:
    from mcpe_engine.episodes.compiled_columns import SHORT, encode_short_cells

    _, offsets, text = block.buffers()
    starts = np.frombuffer(offsets, np.int32, len(block) + 1, 4 * block.offset)
    if np.diff(starts).max() > SHORT:
        return _encoded_block(block)
    codes, first_rows = encode_short_cells(np.frombuffer(text, np.uint8), starts)
    return codes, block.take(
        pa.Array.from_buffers(pa.int32(), len(first_rows), [None, pa.py_buffer(first_rows)])
    )


def _blocks(column: Any) -> list[Any]:
    return [block for block in column.chunks if len(block)]


def _each(job: Callable[[Any], Any], blocks: Sequence[Any]) -> list[Any]:
    return list((_POOL.map if len(blocks) > 1 else map)(job, blocks))
