"""`mcpe lessons`: check a folder of lessons, or start one from those that are shipped."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from mcpe_engine.errors import InputError


def lessons(
    folder: Annotated[Path | None, typer.Argument(help="Default: the lessons that the app shows.")] = None,
    copy: Annotated[
        bool, typer.Option("--copy", help="First copy the shipped lessons to a new folder.")
    ] = False,
    numbers: Annotated[bool, typer.Option("--numbers", help="List what each part's prose can name.")] = False,
) -> None:
    """List and check the lessons of the Learn page."""
    from mcpe_engine.lessons.course import FOLDER_VARIABLE, SHIPPED, check, course
    from mcpe_engine.lessons.prose import shown

    if copy:
        if folder is None or folder.exists():
            raise InputError("--copy needs the name of a folder that does not exist yet.")
        shutil.copytree(SHIPPED, folder)
        print(f"Copied. To show them, start the app with {FOLDER_VARIABLE} set to {folder.resolve()}")
    faults = []
    for key, lesson in course(folder).items():
        try:
            if isinstance(lesson, InputError):
                raise lesson
            check(lesson)
        except InputError as error:
            faults.append(str(error))
            continue
        print(f"{key}: {lesson.title}")
        for part in lesson.parts if numbers else ():
            if part.demonstration:
                facts = part.demonstration.run(part.demonstration.start).facts
                print(f"  {part.key}: {'; '.join(f'{name} = {shown(fact)}' for name, fact in facts.items())}")
    if faults:
        raise InputError("\n".join(faults))
