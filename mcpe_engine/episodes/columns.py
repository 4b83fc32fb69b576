"""Whole columns of text turned into numbers by Arrow, a block at a time on every core."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcpe_engine.arrays import Counts, Flags, Floats, Indices

LARGE = 200_000  # rows: from here on, compiled code repays the time to load it
_SAMPLE = 256
_CACHEFUL = 1 << 16
_POOL = ThreadPoolExecutor(pa.cpu_count())


def as_numpy(array: Any) -> Any:
    # Arrow's own to_numpy imports pandas, which would double the time of a small job.
    return np.from_dlpack(array)


def as_flags(array: Any) -> Flags:
    return as_numpy(pc.cast(array, pa.uint8())).view(np.bool_)


def encoded(column: Any) -> tuple[Indices, Any]:
    """A code for each row, and the trimmed text of each code, in order of appearance."""
    blocks, codes = _blocks(column), np.empty(len(column), np.int32)
    parts = np.split(codes, np.cumsum(list(map(len, blocks)))[:-1])
    texts = _each(_encode_block if len(column) < LARGE else _encode_long_block, blocks, parts)
    merged = pc.dictionary_encode(pc.utf8_trim_whitespace(pa.concat_arrays(texts)))
    renumberings = np.split(as_numpy(merged.indices), np.cumsum(list(map(len, texts)))[:-1])
    _each(_look_up, renumberings, parts, parts)
    return codes, merged.dictionary


def floats(column: Any) -> Floats | None:
    """None unless every cell is a plain decimal."""
    try:
        pc.cast(column[:_SAMPLE], pa.float64())  # a cast that fails is slow, so fail early
        return np.concatenate(_each(lambda block: as_numpy(pc.cast(block, pa.float64())), _blocks(column)))
    except pa.ArrowInvalid:
        return None


def looked_up(values: Any, codes: Any, order: Any = None) -> Any:
    """`values[codes][order]`, on every core. None stands for every row in turn."""
    rows, via = (codes, None) if order is None else (order, codes)
    if rows is None:
        return values
    result = np.empty(len(rows), values.dtype)
    cuts = range(LARGE, len(rows), LARGE)
    _each(partial(_look_up, values, via=via), np.split(rows, cuts), np.split(result, cuts))
    return result


def _look_up(values: Any, rows: Any, result: Any, via: Any = None) -> None:
    for start in range(0, len(rows), _CACHEFUL):
        piece = slice(start, start + _CACHEFUL)
        codes = rows[piece] if via is None else via.take(rows[piece], mode="clip")
        values.take(codes.astype(np.intp), out=result[piece], mode="clip")


def is_repetitive(column: Any) -> bool:
    """Whether it looks quicker to read each different cell than each row."""
    return len(pc.unique(column[:_SAMPLE])) < _SAMPLE // 4


def grouped(codes: Indices) -> tuple[Any, Counts]:
    """The order that brings equal codes together (None if they are), and where each starts in it."""
    if not (codes[1:] < codes[:-1]).any():
        return None, np.concatenate([[0], np.flatnonzero(codes[1:] != codes[:-1]) + 1, [len(codes)]])
    if len(codes) < LARGE:
        return np.argsort(codes, kind="stable"), np.append(0, np.cumsum(np.bincount(codes)))
    from mcpe_engine.episodes.compiled_columns import counting_sort

    return counting_sort(codes, int(codes.max()) + 1)


def _encode_block(block: Any, codes: Indices) -> Any:
    """Fill in `codes`, and give the text of each."""
    result = pc.dictionary_encode(block)
    codes[:] = as_numpy(result.indices)
    return result.dictionary


def _encode_long_block(block: Any, codes: Indices) -> Any:
    from mcpe_engine.episodes.compiled_columns import encode_short_cells

    _, offsets, text = block.buffers()
    starts = np.frombuffer(offsets, np.int32, len(block) + 1, 4 * block.offset)
    first_rows = encode_short_cells(np.frombuffer(text, np.uint8), starts, codes)
    if first_rows is None:
        return _encode_block(block, codes)
    return block.take(pa.Array.from_buffers(pa.int32(), len(first_rows), [None, pa.py_buffer(first_rows)]))


def _blocks(column: Any) -> list[Any]:
    return [block for block in column.chunks if len(block)]


def _each(job: Callable[..., Any], *arguments: Sequence[Any]) -> list[Any]:
    return list(_POOL.map(job, *arguments) if len(arguments[0]) > 1 else map(job, *arguments))
