"""CSV files that have been through an instructor's spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from mcpe_engine.documents import read_text
from mcpe_engine.errors import InputError

MAX_ROWS = 50_000
MAX_CELLS = 5_000_000
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[list[str]]  # each as wide as the header
    lines: list[int]  # of each row, as a spreadsheet numbers them
    delimiter: str


def read_sheet(content: bytes, is_header: Callable[[list[str]], bool], what: str, needs: str) -> Sheet:
    """The table under the first row that `is_header`. `needs` says what such a row has."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{what} is a workbook. Export or save it as CSV (UTF-8), and use that.")
    try:
        text = read_text(content)
    except InputError as error:
        raise InputError(f"{what} cannot be read. {error}") from None
    found = [each for delimiter in ",;\t" if (each := _header(text, delimiter, is_header))]
    if not found:
        raise InputError(f"{what} has no heading row with {needs}.")
    start, header, delimiter = max(found, key=lambda each: len(each[1]))
    while not header[-1].strip():
        header.pop()
    rows: list[list[str]] = []
    lines = []
    try:
        for line, row in islice(enumerate(_rows(text, delimiter, strict=True), 1), start, None):
            if line > MAX_ROWS or len(rows) * len(header) > MAX_CELLS:
                raise InputError(f"{what} is too large: the limit is {MAX_ROWS:,} rows, {MAX_CELLS:,} cells.")
            if "".join(row[len(header) :]).strip():
                raise InputError(f"{what} has more cells in row {line} than it has headings. Check that row.")
            if "".join(row).strip() and row[: len(header)] != header:
                rows.append((row + [""] * len(header))[: len(header)])
                lines.append(line)
    except csv.Error as error:
        raise InputError(f"{what} is not valid CSV ({error}). Export it again.") from None
    return Sheet(header, rows, lines, delimiter)


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)


def _header(
    text: str, delimiter: str, is_header: Callable[[list[str]], bool]
) -> tuple[int, list[str], str] | None:
    try:
        rows = enumerate(islice(_rows(text, delimiter), _MOST_TITLE_ROWS), 1)
        return next(((line, row, delimiter) for line, row in rows if is_header(row)), None)
    except csv.Error:
        return None
