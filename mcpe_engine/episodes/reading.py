"""Read episodes from text, a CSV table or an .xlsx workbook. The contents decide which, not the name.

Where there is more than one reading, `AmbiguousEpisodes` is raised, and its answer goes in `reading`.
"""

import mmap
import os
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from mcpe_engine.arguments import require
from mcpe_engine.episodes.cells import Data, cells_of_csv
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.questions import Reading, checked_reading
from mcpe_engine.episodes.text import episodes_from_text
from mcpe_engine.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
_WORTH_MAPPING = 1 << 22  # bytes
_ZIP = b"PK\x03\x04"

File: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


def read_episodes(file: File, reading: Reading = ()) -> Episodes:
    """The episodes in a file, given as a path, as its bytes, or open."""
    reading = checked_reading(reading)
    data = _contents(file)
    if data[:4] == _ZIP:
        from mcpe_engine.episodes.workbook import episodes_from_workbook

        return episodes_from_workbook(bytes(data), reading)
    if np.frombuffer(data, np.int8).min(initial=1) <= 0 and "\0" in _decoded(data):  # ASCII needs no decoding
        raise InputError("The file is not plain text. Save it as UTF-8 text, CSV UTF-8 or .xlsx.")
    if cells := cells_of_csv(data):
        from mcpe_engine.episodes.table import episodes_from_cells

        return episodes_from_cells(cells, reading)
    return episodes_from_text(_decoded(data), reading)


def parse_episodes(text: str, reading: Reading = ()) -> Episodes:
    """The episodes in typed or pasted text: one a line, or a table."""
    require("The episodes", text, str, "text, such as 'A,0,B,1'")
    return read_episodes(text.encode(errors="replace"), reading)


def _contents(file: File) -> Data:
    if isinstance(file, str | os.PathLike):
        try:
            with Path(file).open("rb") as stream:
                _check_size(size := os.fstat(stream.fileno()).st_size)
                if size < _WORTH_MAPPING:
                    return _contents(stream)
                return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise InputError(f"The file {os.fspath(file)[:200]} cannot be read: {error.strerror}.") from None
    if not hasattr(file, "read"):
        require("A file of episodes", file, bytes, "a path, bytes or an open file")
    data = file if isinstance(file, bytes) else file.read()
    _check_size(len(data))
    return data if isinstance(data, bytes) else data.encode(errors="replace")


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"An episode file goes up to {MAX_FILE_BYTES // 10**6:,} MB. Split it.")


def _decoded(data: Data) -> str:
    try:
        return str(data, "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8 text. Save it as UTF-8 text, CSV UTF-8 or .xlsx.") from None
