"""`mcpe teach`: write, preview, hand out, mark and export an assignment."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mcpe_engine.cli.output import JsonOption, print_json
from mcpe_engine.errors import InputError

if TYPE_CHECKING:
    from mcpe_engine.teaching.assignment import Assignment

teach = typer.Typer(help="Set, hand out and mark assignments.", no_args_is_help=True, rich_markup_mode=None)

AssignmentArgument = Annotated[Path, typer.Argument(help="Your assignment file (YAML), with its answers.")]
_MOST_PROBLEMS_SHOWN = 30


class Target(StrEnum):
    MOODLE = "moodle"
    CANVAS = "canvas"
    HTML = "html"
    LATEX = "latex"


@teach.command()
def new(
    file: Annotated[Path, typer.Argument(help="The assignment file to write.")],
    example: Annotated[str, typer.Option(help="The ready assignment to start from.")] = "monte-carlo",
) -> None:
    """Start an assignment from a ready one, with a seed of its own."""
    from mcpe_engine.teaching.examples import example_text

    text = example_text(example)
    if file.exists():
        raise InputError(f"{file} is already there. Choose another name.")
    file.write_text(text, encoding="utf-8")
    print(f"Wrote {file}. Edit it, and keep it to yourself: it holds the answers.")


@teach.command()
def preview(
    assignment: AssignmentArgument,
    student: Annotated[str, typer.Option(help="The student ID whose variant to show.")] = "s001",
    key: Annotated[bool, typer.Option("--key", help="Fill in the answers.")] = False,
) -> None:
    """Show one student's questions."""
    from mcpe_engine.teaching.printing import sheet
    from mcpe_engine.teaching.variants import Variants
    from mcpe_engine.worked.document import Document, as_text

    source = _read(assignment)
    blank, keyed = sheet(Variants(source), student)
    print(as_text(Document(source.title, keyed if key else blank)), end="")


@teach.command()
def handout(
    assignment: AssignmentArgument,
    url: Annotated[str, typer.Option(help="The address at which your class opens the app.")] = "",
    out: Annotated[Path | None, typer.Option(help="The handout file. [default: TITLE-handout.json]")] = None,
) -> None:
    """Write the students' copy, which holds no answers; with --url, print its link too."""
    from mcpe_engine.scenes import links
    from mcpe_engine.teaching.handing_out import checked_handout, handout_file_name, handout_link

    copy = checked_handout(_read(assignment))
    if url and not url.startswith(("http://", "https://")):
        raise InputError("--url must start with http:// or https://.")
    out = _write(out or Path(handout_file_name(copy)), links.to_file(copy).encode(), assignment)
    print(f"Wrote {out}. Students open it on the Practice page.")
    if url:
        link = handout_link(copy, f"{url.rstrip('/').removesuffix('/practice')}/practice")
        print(link or "This assignment is too large for a link: hand out the file.")


@teach.command()
def mark(
    assignment: AssignmentArgument,
    submissions: Annotated[list[Path], typer.Argument(help="Folders, zips or submission files.")],
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("marks"),
    gradebook: Annotated[
        Path | None, typer.Option(help="Your Canvas or Moodle export, or any class list (CSV).")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The column to fill. [default: the title]")] = None,
    id_column: Annotated[str | None, typer.Option(help="The gradebook's column of student IDs.")] = None,
    out_of: Annotated[
        float | None, typer.Option(min=0.01, max=1e6, help="Scale the gradebook's marks.")
    ] = None,
    count: Annotated[
        list[str] | None, typer.Option(metavar="FILE=ID", help="Count a listed file for this student.")
    ] = None,
    solutions: Annotated[bool, typer.Option("--solutions", help="Add worked solutions to feedback.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Mark a class. For written answers, fill in by-hand.csv among the results and run this again."""
    from mcpe_engine.experiments.pool import available_cores
    from mcpe_engine.teaching import reports
    from mcpe_engine.teaching.gradebook import Gradebook
    from mcpe_engine.teaching.hand_marks import read_hand_marks
    from mcpe_engine.teaching.inbox import read_paths
    from mcpe_engine.teaching.results import ClassResults
    from mcpe_engine.teaching.scoring import score
    from mcpe_engine.teaching.workers import Workers
    from mcpe_engine.worked.document import as_text

    if any("=" not in each for each in count or ()):
        raise InputError("Write --count as FILE=ID, such as --count homework-s001.json=s001.")
    decisions = {file: student for file, _, student in (each.rpartition("=") for each in count or ())}
    source = _read(assignment)
    book = Gradebook(gradebook.read_bytes(), id_column) if gradebook else None
    by_hand_file = out / reports.BY_HAND_FILE
    by_hand = read_hand_marks(by_hand_file.read_bytes()) if by_hand_file.exists() else {}
    own = [assignment, *([gradebook] if gradebook else []), *(out / name for name in reports.FILE_NAMES)]
    handed_in = read_paths(submissions, leave_out=own)
    if not handed_in:
        raise InputError("There are no files to mark there.")
    results = ClassResults(score(source, handed_in, Workers(available_cores())), book, decisions, by_hand)
    files, notes = reports.result_files(results, solutions), []
    if book:
        filled = results.filled_gradebook(column, out_of)
        files[reports.GRADEBOOK_FILE] = filled.content
        notes += [f"Grades put in the column '{filled.column}': {filled.count}.", *filled.notes]
    else:
        notes.append("Give --gradebook to list who is missing and to have its column filled in.")
    if results.unmarked:
        notes.append(f"Fill in the 'mark' column of {by_hand_file}, and run this command again.")
    if any(problem.offer is not None for problem in results.problems):
        notes.append("To count a listed file for a student, add --count FILE=ID.")
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (out / name).write_bytes(content)
    if as_json:
        marks = {each.id: {"questions": each.marks, "total": each.total} for each in results.students}
        mistakes = {mistake.key: students for mistake, students in results.common_mistakes()}
        problems = [vars(problem) for problem in results.problems]
        print_json(
            {"marks": marks, "mistakes": mistakes, "problems": problems, "notes": results.notes + notes}
        )
        return
    print(as_text(reports.class_report(results)))
    for problem in results.problems[:_MOST_PROBLEMS_SHOWN]:
        line = f"{problem.kind}: {problem.file or problem.student}: {problem.detail}"
        print("".join(filter(str.isprintable, line)))  # a student chose some of these characters
    if len(results.problems) > _MOST_PROBLEMS_SHOWN:
        print(f"There are {len(results.problems) - _MOST_PROBLEMS_SHOWN} more in problems.csv.")
    print(*(f"Note: {note}" for note in notes), f"Wrote {', '.join(files)} in {out}.", sep="\n")


@teach.command()
def export(
    assignment: AssignmentArgument,
    to: Annotated[Target, typer.Option(help="Moodle XML, Canvas QTI, or printable sheets with a key.")],
    variants: Annotated[int, typer.Option(help="How many variants.")] = 20,
    out: Annotated[Path | None, typer.Option(help="The file to write. [default: by the title]")] = None,
) -> None:
    """Export variants with their feedback, for a course system or for paper."""
    from mcpe_engine.experiments.pool import available_cores
    from mcpe_engine.teaching.exports import EXPORTS, export_assignment
    from mcpe_engine.teaching.workers import Workers

    name, content = export_assignment(_read(assignment), to.value, variants, Workers(available_cores()))
    print(f"Wrote {_write(out or Path(name), content, assignment)}. {EXPORTS[to.value].advice}")


def _read(file: Path) -> "Assignment":
    from mcpe_engine.teaching.assignment import read_assignment
    from mcpe_engine.teaching.handing_out import maths_notes

    assignment = read_assignment(file)
    for note in maths_notes(assignment):
        print("Note:", "".join(filter(str.isprintable, note)), file=sys.stderr)
    return assignment


def _write(file: Path, content: bytes, assignment: Path) -> Path:
    if file.exists() and file.samefile(assignment):
        raise InputError(f"That would overwrite your assignment, {assignment}. Choose another --out.")
    file.write_bytes(content)
    return file
