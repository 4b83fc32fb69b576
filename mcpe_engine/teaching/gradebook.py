"""An instructor's own Canvas or Moodle gradebook export: who is in it, and one column filled in."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from mcpe_engine.errors import InputError
from mcpe_engine.numerals import parse_number
from mcpe_engine.spreadsheets import safe_cell
from mcpe_engine.teaching.identity import folded
from mcpe_engine.teaching.inbox import Sender
from mcpe_engine.teaching.sheets import read_sheet

# In the order in which a typed ID is looked for. Canvas's own number, which students seldom know, is last.
_ID_HEADINGS = (
    *("sisuserid", "idnumber", "studentid", "studentnumber", "sisloginid", "username"),
    *("emailaddress", "email", "integrationid", "id"),
)
_NAME_HEADINGS = ("student", "name", "fullname", "firstname", "lastname", "surname")
_OTHER_HEADINGS = ("section", "rootaccount", "institution", "department", "lastdownloadedfromthiscourse")
_NOT_A_GRADE = re.compile(
    r"(Current|Final|Override) (Score|Points|Grade)|total \(Real\)$|\((Percentage|Letter|Feedback)\)$", re.I
)
_DECORATION = re.compile(r"^(assignment|quiz):|\((\d+|real)\)$")
# Moodle's "-" means no grade, and behind an apostrophe would fail the whole import.
_HARMLESS = re.compile(r"\s*-[\d.,]*\s?%?\s*")
_MOODLE_MOST = 100
_MOST_POINTS = 10**6


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))


@dataclass(frozen=True)
class Filled:
    content: bytes
    column: str
    count: int
    notes: list[str]


class Gradebook:
    """Students are known by the index of their row."""

    def __init__(self, content: bytes, id_column: str | None = None) -> None:
        wanted = (_letters(id_column),) if id_column else _ID_HEADINGS
        self.sheet = read_sheet(
            content,
            lambda row: any(_letters(cell) in wanted for cell in row if cell.strip()),
            "The gradebook",
            f"a column '{id_column}'"
            if id_column
            else "a column of IDs, such as 'SIS User ID' or 'ID number'. Name the column that holds them",
        )
        self._marked_as_utf8 = content.startswith(b"\xef\xbb\xbf")
        self._headings = headings = list(map(_letters, self.sheet.header))
        self._ids = [headings.index(name) for name in wanted if name in headings]
        self._names = [index for index, name in enumerate(headings) if name in _NAME_HEADINGS]
        self.is_canvas = "id" in headings and "section" in headings
        rows = self.sheet.rows
        self._points = next((row for row in rows[:3] if "pointspossible" in map(_letters, row)), None)
        self.students = [
            index
            for index, row in enumerate(rows)
            if row is not self._points
            and any(row[column].strip() for column in self._ids)  # which a posting or totals row lacks
            and not (self.is_canvas and self.name_of(index) == "Student, Test")  # Canvas's own Student View
        ]
        if not self.students:
            raise InputError("The gradebook lists no students. Export it again with the class in it.")
        # Spreadsheets drop leading zeros, and students leave out their address's domain.
        spellings: list[Callable[[str], str]] = [folded, lambda text: folded(text).split("@")[0].lstrip("0")]
        self._by_id = [
            (spell, self._index(lambda row, c=column, s=spell: {s(row[c])}))  # type: ignore[misc]
            for spell in spellings
            for column in self._ids
        ]
        self._by_name = self._index(self._spellings_of_name)
        self._by_canvas_id = self._index(
            lambda row: {row[headings.index("id")].strip()} if self.is_canvas else set()
        )

    def _index(self, keys: Callable[[list[str]], set[str]]) -> dict[str, int]:
        """A key that two students share stands for neither."""
        rows = defaultdict(list)
        for student in self.students:
            for key in keys(self.sheet.rows[student]):
                rows[key].append(student)
        return {key: found[0] for key, found in rows.items() if key and len(found) == 1}

    def _spellings_of_name(self, row: list[str]) -> set[str]:
        parts = [_letters(row[column]) for column in self._names]
        return {"".join(parts), "".join(reversed(parts))}

    def find(self, student: str) -> int | None:
        found = (index.get(spell(student)) for spell, index in self._by_id)
        return next((row for row in found if row is not None), None)

    def find_sender(self, sender: Sender) -> int | None:
        if sender.system == "Canvas":
            return self._by_canvas_id.get(sender.number)
        return self._by_name.get(_letters(sender.name))

    def id_of(self, student: int) -> str:
        """An ID by which `find` gives this student again, if there is one."""
        cells = (folded(self.sheet.rows[student][column]) for column in self._ids)
        return next(
            (cell for cell in cells if self.find(cell) == student), f"row {self.sheet.lines[student]}"
        )

    def name_of(self, student: int) -> str:
        return " ".join(self.sheet.rows[student][column].strip() for column in self._names)

    def grade_columns(self) -> list[str]:
        known = (*_ID_HEADINGS, *_NAME_HEADINGS, *_OTHER_HEADINGS, "")
        return [
            title
            for index, title in enumerate(self.sheet.header)
            if self._headings[index] not in known
            and index not in self._ids
            and not _NOT_A_GRADE.search(title)
            and not (self._points and "read only" in self._points[index])
        ]

    def columns_named(self, title: str) -> list[str]:
        """The grade columns called `title`, with or without what the course system adds to a title."""
        columns = self.grade_columns()
        return [each for each in columns if each.strip() == title.strip()] or [
            each for each in columns if _letters(_DECORATION.sub("", folded(each))) == _letters(title)
        ]

    def filled(
        self,
        totals: Mapping[int, float],
        points: float,
        title: str,
        column: str | None = None,
        out_of: float | None = None,
    ) -> Filled:
        """The export with `totals` in `column`, or else in the column called `title`, which may be new.

        Every other cell stays as it was.
        """
        header, rows = list(self.sheet.header), [list(row) for row in self.sheet.rows]
        named, notes = self.columns_named(column or title), []
        if len(named) > 1 or (named and header.count(named[0]) > 1) or (column and not named):
            listed = "; ".join((named or self.grade_columns())[:12]) or "none"
            raise InputError(f"No single grade column is called '{column or title}'. Choose from: {listed}.")
        if named:
            place = header.index(named[0])
            out_of = out_of or self._points_possible(place)
        else:
            place = len(header)
            header.append(title)
            for row, original in zip(rows, self.sheet.rows, strict=True):
                row.append(self._written(out_of or points) if original is self._points else "")
            notes.append(f"The gradebook has no column called '{title}', so one is added.")
        scale = out_of / points if out_of and points else 1
        if scale != 1:
            notes.append(f"Marks out of {points:g} are scaled to {out_of:g}.")
        if not self.is_canvas and points * scale > _MOODLE_MOST:
            notes.append(f"By default Moodle refuses a grade above {_MOODLE_MOST}. Scale the marks to 100.")
        elif not out_of and (named or not self._points):
            hint = f" (in Moodle it starts as {_MOODLE_MOST})" * (not self.is_canvas)
            notes.append(
                f"The marks are out of {points:g}. If the column's maximum differs{hint}, scale them to it."
            )
        count = replaced = 0
        for student, total in totals.items():
            before, after = rows[student][place].strip(), self._written(total * scale)
            if before.upper() == "EX":
                notes.append(f"{self.id_of(student)} is excused (EX), and stays so.")
                continue
            replaced += before not in ("", "-") and before.replace(",", ".") != after.replace(",", ".")
            rows[student][place] = after
            count += 1
        if replaced:
            notes.append(f"Grades that the column already had are replaced: {replaced}.")
        return Filled(self._as_csv([header, *rows]), header[place], count, notes)

    def _points_possible(self, place: int) -> float | None:
        """None where the export states no usable maximum."""
        with suppress(InputError):
            if self._points and (most := parse_number(self._points[place], decimal_comma=True)) > 0:
                return float(most) if most <= _MOST_POINTS else None
        return None

    def _written(self, mark: float) -> str:
        # Moodle reads a point in every language, and a comma only in some; Canvas reads both.
        text = f"{mark:.2f}"
        return text.replace(".", ",") if self.is_canvas and self.sheet.delimiter == ";" else text

    def _as_csv(self, rows: list[list[str]]) -> bytes:
        delimiter = "," if self.is_canvas and self.sheet.delimiter == "\t" else self.sheet.delimiter
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=delimiter).writerows(
            [cell if _HARMLESS.fullmatch(cell) else safe_cell(cell) for cell in row] for row in rows
        )
        return buffer.getvalue().encode("utf-8-sig" if self._marked_as_utf8 else "utf-8")
