"""From a CSV file or spreadsheet rows to named columns of text, whatever surrounds the table."""

import csv
import io
import mmap
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from mcpe_engine.episodes.assembly import MAX_STEPS, gamma_aside, stated_gamma
from mcpe_engine.episodes.notation import number_in
from mcpe_engine.episodes.questions import quoted
from mcpe_engine.errors import InputError

MAX_TITLE_ROWS = 50
MAX_COLUMNS = 1000
_HEAD_BYTES = 1 << 16
_BATCH_ROWS = 50_000

Data: TypeAlias = bytes | mmap.mmap

# Of two headings with one meaning, the earlier here is used.
HEADINGS = {
    "episode": "episode episodeid episodeno episodenumber episodenum episodeindex episodeidx epsid ep eps "
    "trajectory trajectoryid traj rollout trial",
    "state": "state states currentstate s st observation obs",
    "reward": "reward rewards rew r rt rt1",
    "action": "action actions act a at",
    "next_state": "nextstate statenext newstate snext nexts sprime st1 nextobservation nextobs newobs next",
    "terminated": "terminated terminal isterminal terminations done dones isdone",
    "truncated": "truncated truncations cutoff timeout timeouts",
    "target_prob": "targetprob targetprobability pi π",
    "behaviour_prob": "behaviourprob behaviorprob behaviourprobability behaviorprobability b mu μ",
    "gamma": "gamma γ",
    "step": "step t timestep stepindex stepnumber",
}
_SPELLINGS = {role: spellings.split() for role, spellings in HEADINGS.items()}


class Header(NamedTuple):
    line: int
    width: int
    columns: dict[str, int]  # from role to position
    gammas: list[tuple[int, str]]  # stated above the table
    unused: list[str]


@dataclass
class Cells:
    header: Header
    columns: dict[str, Any]  # from role to an Arrow array of text
    line_of: Callable[[int], int]  # from row to line
    delimiter: str = ""


def find_header(rows: Iterable[tuple[int, Sequence[str]]]) -> Header | None:
    """The row of column names among the first (line, cells), if this is a table."""
    gammas = []
    incomplete = None
    for line, row in islice(rows, MAX_TITLE_ROWS):
        if (gamma := stated_gamma(" ".join(row).strip(), needs_sign=False)) and re.search(r"\d", gamma):
            gammas.append((line, gamma))
        else:
            gammas += ((line, gamma) for gamma in gamma_aside(",".join(row))[1])
        if len(row) > MAX_COLUMNS or any(number_in(cell.strip("()[] ")) is not None for cell in row):
            continue
        keys = list(map(_key, row))
        found = {role: next(filter(keys.__contains__, names), None) for role, names in _SPELLINGS.items()}
        columns = {role: keys.index(key) for role, key in found.items() if key}
        if "state" in columns and "reward" in columns:
            if twice := next((role for role in columns if keys.count(found[role] or "") > 1), None):
                raise InputError(f"Line {line}: two columns are called {twice}. Remove or rename one.")
            unused = [cell.strip() for at, cell in enumerate(row) if at not in columns.values()]
            return Header(line, len(row), columns, gammas, list(filter(None, unused)))
        is_episode = any("," in cell for cell in row)  # cut at a semicolon in a quoted name
        if len(columns) > 1 and {"episode", "state", "reward"} & set(keys) and not (incomplete or is_episode):
            missing = " or ".join(role for role in ("state", "reward") if role not in columns)
            incomplete = (
                f"Line {line}: the table has no {missing} column. It needs episode, state and reward."
            )
    if incomplete:
        raise InputError(incomplete)
    return None


def _key(heading: str) -> str:
    """`Next state`, `next_state` and `NextState (id)` are one heading."""
    bare = re.sub(r"[(\[].*", "", heading.strip().casefold()[:80])
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)['′’]$", "next", bare))


def cells_of_csv(data: Data) -> Cells | None:
    """None if `data`, which is valid UTF-8, is not a table."""
    head = data[:_HEAD_BYTES]
    lines = head.splitlines(keepends=True)[:MAX_TITLE_ROWS]
    for delimiter in ",;\t|":
        rows = (_row(line.decode("utf-8-sig", "ignore"), delimiter) for line in lines)
        if header := find_header(enumerate(rows, 1)):
            return _body(data, sum(map(len, lines[: header.line])), header, delimiter)
    header = find_header(
        enumerate((_spaced_headings(line.decode("utf-8-sig", "ignore")) for line in lines), 1)
    )
    return header and _spaced_body(data, header)


def _spaced_headings(line: str) -> list[str]:
    """Only a line of nothing but headings is split: a sentence too may speak of a state and a reward."""
    words = line.split()
    known = (any(_key(word) in names for names in _SPELLINGS.values()) for word in words)
    return words if len(words) > 2 and all(known) else [line]


def _spaced_body(data: Data, header: Header) -> Cells:
    """Columns lined up with spaces. A printed DataFrame's index has no heading."""
    lines = islice(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig"), header.line - 1, None)
    is_indented = next(lines).startswith(" ")

    def rows() -> Iterator[tuple[int, list[str]]]:
        has_index = None  # the first row settles it, so that a later row cannot lose a cell unnoticed
        for line, row in enumerate(map(str.split, lines), header.line + 1):
            if row and not row[0].startswith(("#", "```")):
                if has_index is None:
                    has_index = is_indented and len(row) > header.width
                if len(row) != header.width + has_index or (has_index and not row[0].isdigit()):
                    raise InputError(
                        f"Line {line} does not have one cell for each of the header's {header.width} names. "
                        "Separate the cells with commas, so that empty ones and spaces in names show."
                    )
                yield line, row[has_index:]

    return cells_of_rows(header, rows())


def _row(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])


def _body(data: Data, start: int, header: Header, delimiter: str) -> Cells:
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    def rows() -> Iterator[tuple[int, list[str]]]:
        text = io.TextIOWrapper(io.BytesIO(data[start:]), "utf-8", newline="")
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
        try:
            yield from ((header.line + reader.line_num, row) for row in reader if row)
        except csv.Error:
            raise InputError(f"Line {header.line + reader.line_num}: a quote is never closed.") from None

    def ragged() -> Cells:
        cells = cells_of_rows(header, rows())
        cells.delimiter = delimiter
        return cells

    has_quotes = data.find(b'"', start) >= 0
    if has_quotes and data.find(f'{delimiter} "'.encode(), start) >= 0:
        return ragged()
    used = {role: str(position) for role, position in header.columns.items()}
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(header.width))), block_size=_block_size(len(data))
            ),
            arrow_csv.ParseOptions(delimiter=delimiter, newlines_in_values=has_quotes),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(used.values(), pa.string()),
                include_columns=list(used.values()),
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:  # Arrow is fast, but takes only rows of one length
        return ragged()
    _check_size(table.num_rows)
    columns = {role: table[name] for role, name in used.items()}
    return Cells(header, columns, lambda row: next(islice(rows(), row, None), (header.line,))[0], delimiter)


def _block_size(size: int) -> int:
    """Each block costs a little in Python later, but there must be enough to share among the cores."""
    return min(max(size // 8 + 1, 1 << 20), 1 << 22)


def cells_of_rows(header: Header, rows: Iterable[tuple[int, Sequence[str]]]) -> Cells:
    """`rows` are the (line, cells) below the header, of any length."""
    import pyarrow as pa

    lines: list[int] = []
    chunks: dict[str, list[Any]] = {role: [] for role in header.columns}
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        kept = [(line, row) for line, row in batch if _is_step(line, row, header)]
        lines += (line for line, _ in kept)
        _check_size(len(lines))
        for role, at in header.columns.items():
            chunks[role].append(pa.array([row[at] if at < len(row) else "" for _, row in kept], pa.string()))
    columns = {role: pa.chunked_array(parts, pa.string()) for role, parts in chunks.items()}
    return Cells(header, columns, lines.__getitem__)


def _is_step(line: int, row: Sequence[str], header: Header) -> bool:
    if len(row) == header.width:
        return True
    if not row or row[0].lstrip().startswith(("#", "```")):
        return False
    if extra := next((cell for cell in row[header.width :] if cell.strip()), None):
        raise InputError(
            f"Line {line} has more cells than the header has names: {quoted(extra)} is left over. "
            "Put quotes around a name or number that has a comma in it."
        )
    return True


def _check_size(rows: int) -> None:
    if rows > MAX_STEPS:
        raise InputError(f"A table holds up to {MAX_STEPS:,} steps. Split the file.")
