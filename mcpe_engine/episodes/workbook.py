"""Episodes from an .xlsx workbook: a table, or one episode a row."""

import io
import warnings
import zipfile
from collections.abc import Iterator

import openpyxl

from mcpe_engine.episodes.cells import cells_of_rows, find_header
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.questions import SHEET, Reading, ask
from mcpe_engine.episodes.table import episodes_from_cells
from mcpe_engine.episodes.text import episodes_from_text
from mcpe_engine.errors import InputError

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 2_000_000


def episodes_from_workbook(data: bytes, reading: Reading) -> Episodes:
    sheets = {name: rows for name, rows in _sheets(data).items() if any(map(any, rows))}
    headers, fault = {}, None
    for name, rows in sheets.items():
        try:
            if header := find_header(enumerate(rows, 1)):
                headers[name] = header
        except InputError as error:  # a sheet of totals may stand beside the real table
            fault = error
    if fault and not headers:
        raise fault
    names = list(headers or sheets)
    if not names:
        raise InputError("There are no episodes: the workbook is empty.")
    name = names[0]
    if len(names) > 1:
        answers = [SHEET + name for name in names]
        name = ask("Which sheet holds the episodes?", answers, reading).removeprefix(SHEET)
    if header := headers.get(name):
        below = enumerate(sheets[name][header.line :], header.line + 1)
        return episodes_from_cells(cells_of_rows(header, below), reading)
    return episodes_from_text("\n".join(",".join(row).strip(",") for row in sheets[name]), reading)


def _sheets(data: bytes) -> dict[str, list[list[str]]]:
    sheets: dict[str, list[list[str]]] = {}
    cells = 0
    try:
        for name, row in _rows(data):
            cells += len(row) + 1
            if cells > MAX_CELLS:
                raise InputError(f"A workbook holds up to {MAX_CELLS:,} cells. Save it as CSV.")
            sheets.setdefault(name, []).append(["" if cell is None else str(cell) for cell in row])
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise InputError("This is not a readable .xlsx workbook. Save it again as .xlsx or CSV.") from error
    return sheets


def _rows(data: bytes) -> Iterator[tuple[str, tuple[object, ...]]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Save it as CSV."
            )
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
        yield from ((sheet.title, row) for row in sheet.iter_rows(values_only=True))
