"""Reads one lesson file. docs/lessons.md describes the format."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, get_args

from mcpe_engine.documents import read_text
from mcpe_engine.errors import InputError
from mcpe_engine.lessons.demos import DEMONSTRATIONS
from mcpe_engine.lessons.figures import Demonstration, Position
from mcpe_engine.lessons.prose import PLACEHOLDER, Passage
from mcpe_engine.scenes.practice import KindName

MOST_CHARACTERS = 100_000
_NAMED = re.compile(r"(?P<title>.*?)\s?\{(?P<name>[^{}]*)\}")
_CHOICE = re.compile(r"^[-*] \[([ xX])\] ", re.MULTILINE)
_CELL = re.compile(r"\[(?P<words>[^\]]+)\]\(#(?P<part>[\w-]+)/(?P<position>[^)]+)\)")


class Prediction(NamedTuple):
    question: Passage
    choices: tuple[Passage, ...]
    right: int


class Cell(NamedTuple):
    words: str
    part: str
    position: Position


class Grid(NamedTuple):
    """A table in which each cell leads to an experiment."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, tuple[Cell, ...]], ...]


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    introduction: Passage
    demonstration: Demonstration | None = None
    prediction: Prediction | None = None
    explanation: Passage | None = None
    remarks: Mapping[Position, Passage] | None = None  # each for one position of the slider
    grid: Grid | None = None


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    summary: Passage
    parts: tuple[Part, ...]
    practice: str | None  # the kind of question that it prepares for

    def part(self, key: str | None) -> Part:
        return next((part for part in self.parts if part.key == key), self.parts[0])


class _Section(NamedTuple):
    heading: Passage
    body: Passage


def lesson_key(path: Path) -> str:
    """The name in links: that of the file, without the number that puts it in order."""
    return re.sub(r"^\d+-", "", path.stem)


def read_lesson(path: Path) -> Lesson:
    try:
        text = "\n".join(line.rstrip() for line in read_text(path).replace("\u00a0", " ").splitlines())
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    whole = Passage(text, path.name, 1)
    if len(text) > MOST_CHARACTERS:
        raise whole.fault(f"a lesson may have {MOST_CHARACTERS:,} characters at most. Split it in two.")
    before, titled = _split(whole, 1)
    if before.text or len(titled) != 1:
        raise (titled[1].heading if titled[1:] else whole).fault(
            "a lesson has one title, on its first line: '# Title'."
        )
    summary, sections = _split(titled[0].body, 2)
    if not sections:
        raise summary.fault("a lesson needs at least one part, headed '## Title {demonstration}'.")
    parts: dict[str, Part] = {}
    for section in sections:
        part = _part(section)
        if parts.setdefault(part.key, part) is not part:
            raise section.heading.fault(f"there is already a part called '{part.key}' in this lesson.")
    for part in parts.values():
        for cell in (cell for _, cells in (part.grid.rows if part.grid else ()) for cell in cells):
            if cell.part not in parts:
                raise part.introduction.fault(
                    f"the table links to '{cell.part}', which is not in this lesson."
                )
    title, practice = _title(titled[0].heading)
    return Lesson(lesson_key(path), title, _checked(summary), tuple(parts.values()), practice)


def _title(heading: Passage) -> tuple[str, str | None]:
    named = _NAMED.fullmatch(heading.text)
    if named and named["name"] not in get_args(KindName):
        raise heading.fault(
            f"Practice has no topic '{named['name'][:40]}'. It has {', '.join(get_args(KindName))}."
        )
    return (named["title"], named["name"]) if named else (heading.text, None)


def _slice(passage: Passage, start: int, stop: int | None = None) -> Passage:
    text = passage.text[start:stop]
    start += len(text) - len(text.lstrip())
    return Passage(text.strip(), passage.file, passage.line + passage.text.count("\n", 0, start))


def _pieces(passage: Passage, marks: list[re.Match[str]]) -> Iterator[Passage]:
    """The text before the first mark, and then that after each."""
    starts, stops = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), None]
    return (_slice(passage, start, stop) for start, stop in zip(starts, stops, strict=True))


def _split(passage: Passage, level: int) -> tuple[Passage, list[_Section]]:
    headings = list(re.finditer(rf"^#{{{level}}} +(.*)", passage.text, re.MULTILINE))
    before, *bodies = _pieces(passage, headings)
    return before, [
        _Section(_slice(passage, *h.span(1)), body) for h, body in zip(headings, bodies, strict=True)
    ]


def _checked(passage: Passage) -> Passage:
    """Catches the slips that would otherwise show as garbled text."""
    blanked = PLACEHOLDER.sub(lambda found: " " * len(found[0]), passage.text)
    if "[[" in blanked:
        raise passage.fault("a placeholder opens with [[ but does not close with ]].", blanked.index("[["))
    for paragraph in re.finditer(r"(?:.+\n?)+", blanked):
        if len(re.findall(r"(?<!\\)\$", paragraph[0])) % 2 or paragraph[0].count("$$") % 2:
            raise passage.fault(
                "a formula opens with $ but does not close. Write \\$ for money.", paragraph.start()
            )
    return passage


def _part(section: _Section) -> Part:
    heading, (introduction, sections) = section.heading, _split(section.body, 3)
    named = _NAMED.fullmatch(heading.text)
    if named is None:
        if sections:
            raise heading.fault("this part needs a demonstration in its heading: '## Title {name}'.")
        text, grid = _grid(introduction)
        return Part(
            re.sub(r"\W+", "-", heading.text.lower()).strip("-"), heading.text, _checked(text), grid=grid
        )
    if named["name"] not in DEMONSTRATIONS:
        known = ", ".join(sorted(DEMONSTRATIONS))
        raise heading.fault(f"there is no demonstration called '{named['name'][:40]}'. There are: {known}.")
    demonstration = DEMONSTRATIONS[named["name"]]
    allowed = ["Predict", "Explain", *(f"At {position}" for position in demonstration.positions)]
    bodies: dict[str, Passage] = {}
    for title, body in sections:
        if title.text not in allowed or title.text in bodies:
            raise title.fault(f"'### {title.text[:40]}' is unknown or repeated. Use {', '.join(allowed)}.")
        bodies[title.text] = _checked(body)
    for needed in allowed[:2]:
        if needed not in bodies:
            raise heading.fault(f"this part has no '### {needed}'.")
    remarks = {p: bodies[f"At {p}"] for p in demonstration.positions if f"At {p}" in bodies}
    prediction = _prediction(bodies["Predict"])
    return Part(
        named["name"],
        named["title"],
        _checked(introduction),
        demonstration,
        prediction,
        bodies["Explain"],
        remarks,
    )


def _prediction(passage: Passage) -> Prediction:
    marks = list(_CHOICE.finditer(passage.text))
    right = [i for i, mark in enumerate(marks) if mark[1] != " "]
    if len(marks) < 2 or len(right) != 1:
        raise passage.fault(
            "a prediction needs two or more choices, each '- [ ] text', and one marked '- [x]'."
        )
    question, *choices = _pieces(passage, marks)
    return Prediction(question, tuple(choices), right[0])


def _grid(passage: Passage) -> tuple[Passage, Grid | None]:
    """A table that ends the passage and whose cells are links, as in `[yes](#no-model/MC)`."""
    table = re.search(r"^\|.*(?:\n\|.*)+", passage.text, re.MULTILINE)
    if table is None or "](#" not in table[0]:
        return passage, None
    if table.end() < len(passage.text):
        raise passage.fault("a table of experiments must come last in its part.", table.end())
    header, _, *lines = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in table[0].split("\n")
    )
    rows = []
    for number, (claim, *cells) in enumerate(lines, 2):
        row = _slice(passage, table.start())
        row = row._replace(line=row.line + number)
        if len(cells) != len(header) - 1:
            raise row.fault(f"this row has {len(cells) + 1} cells, but the table has {len(header)} columns.")
        rows.append((claim, tuple(_cell(cell, row) for cell in cells)))
    return _slice(passage, 0, table.start()), Grid(tuple(header[1:]), tuple(rows))


def _cell(text: str, row: Passage) -> Cell:
    link = _CELL.fullmatch(text)
    if link and link["part"] in DEMONSTRATIONS:
        for position in DEMONSTRATIONS[link["part"]].positions:
            if str(position) == link["position"]:
                return Cell(link["words"], link["part"], position)
    raise row.fault(f"'{text[:60]}' is not a link to an experiment. Write it like [yes](#no-model/MC).")
