"""The lessons in a folder, and one part of one with its numbers put in."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.lessons.figures import Position, Result
from mcpe_engine.lessons.reading import Lesson, Part, lesson_key, read_lesson
from mcpe_engine.scenes.scene import Notation

SHIPPED = Path(__file__).with_name("text")
FOLDER_VARIABLE = "MCPE_LESSONS"


class Opening(NamedTuple):
    introduction: str
    question: str
    choices: list[str]


def course(folder: Path | None = None) -> dict[str, Lesson | InputError]:
    """Each lesson by its key, in order, or what is wrong with its file. An edit shows at once."""
    folder = folder or Path(os.environ.get(FOLDER_VARIABLE) or SHIPPED)
    lessons: dict[str, Lesson | InputError] = {}
    # By the number, so that 10 follows 9.
    for path in sorted(folder.glob("[!.]*.md"), key=lambda path: (path.name.find("-"), path.name)):
        key, status = lesson_key(path), path.stat()
        if key in lessons:
            lessons[path.name] = InputError(f"{path.name}: another lesson is called '{key}'. Rename one.")
        else:
            lessons[key] = _read(path, status.st_mtime_ns, status.st_size)
    if not lessons:
        raise InputError(f"There are no lessons (.md files) in {folder}.")
    return lessons


@lru_cache(maxsize=64)
def _read(path: Path, *_version: int) -> Lesson | InputError:
    try:
        return read_lesson(path)
    except InputError as error:
        return error


def opening(part: Part, start: Result | None, notation: Notation) -> Opening:
    """All that comes before the reveal. Its numbers are those of the slider's starting position."""
    facts = start.facts if start else {}
    question, choices = (part.prediction[0], part.prediction[1]) if part.prediction else (None, ())
    return Opening(
        part.introduction.filled(facts, notation),
        question.filled(facts, notation) if question else "",
        [choice.filled(facts, notation) for choice in choices],
    )


def explanation(part: Part, position: Position, result: Result, notation: Notation) -> str:
    passages = (part.remarks or {}).get(position), part.explanation
    return "\n\n".join(passage.filled(result.facts, notation) for passage in passages if passage)


def check(lesson: Lesson) -> None:
    """Runs the demonstrations, to find placeholders that they do not fill."""
    lesson.summary.filled({}, "cs234")
    for part in lesson.parts:
        if (demonstration := part.demonstration) is None:
            opening(part, None, "cs234")
            continue
        opening(part, demonstration.run(demonstration.start), "cs234")
        for position in demonstration.start, *(part.remarks or ()):
            explanation(part, position, demonstration.run(position), "cs234")
