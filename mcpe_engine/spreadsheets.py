"""CSV that is safe to open in a spreadsheet: a name such as `=1+1` stays text and is never run."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

# Leading apostrophes count too, so that guarding can be undone without changing a name such as '=x.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?", re.ASCII)


def safe_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def original_cell(text: str) -> str:
    """Undo `safe_cell`."""
    return text[1:] if text.startswith("'") and safe_cell(text[1:]) == text else text


def csv_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """Rows as CSV. Text is made safe; None and NaN are empty cells."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(_cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return safe_cell(value)
    return None if isinstance(value, float) and math.isnan(value) else value
