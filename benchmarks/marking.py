"""Mark a class of 300 by the command line, from a folder and from a Canvas zip, start-up included.

Run: python -m benchmarks.marking [students]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcpe_engine.exercises.model import Key, Question
from mcpe_engine.spreadsheets import csv_text
from mcpe_engine.teaching.assignment import Assignment, read_assignment
from mcpe_engine.teaching.examples import EXAMPLES
from mcpe_engine.teaching.reports import zipped
from mcpe_engine.teaching.submission import submit
from mcpe_engine.teaching.variants import Variants

TARGET_SECONDS = 5
CLASS_SIZE = 300


def answers(question: Question, key: Key, chance: random.Random) -> dict[str, str]:
    """Six in ten are right, three make a known mistake, and one has a slip that fits none."""
    typed = {each.id: "A few sentences of explanation. " * 8 for each in question.written}
    typed |= {each.id: chance.choice(each.options) for each in question.choices}
    numbers = {blank.id: key.right[blank.id] for blank in question.blanks}
    luck = chance.random()
    if luck < 0.3 and (wrong := list(key.wrong().values())):
        numbers = dict(chance.choice(wrong))
    elif luck > 0.9 and numbers:
        numbers[chance.choice(list(numbers))] = chance.uniform(-9, 9)
    return typed | {blank: "no data" if x is None else f"{float(x):.2f}" for blank, x in numbers.items()}


def simulated_class(assignment: Assignment, size: int) -> tuple[dict[str, str], str]:
    """Submissions under the names that Canvas gives them, and the gradebook."""
    variants, chance, files = Variants(assignment), random.Random(0), {}
    rows: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{assignment.title} (77)"],
        ["    Points Possible", "", "", "", "", assignment.points],
    ]
    for number in range(1, size + 1):
        student = f"s{number:03}"
        typed = {name: answers(*variants.one(at, student), chance) for at, name in enumerate(variants.ids)}
        submission = submit(variants, student, typed)
        files[f"student{student}_{5000 + number}_{90000 + number}_{submission.file_name}"] = submission.text()
        rows.append([f"Student, {student}", 5000 + number, student, f"u{number}", "RL", ""])
    return files, csv_text(rows)


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else CLASS_SIZE
    print(
        f"{size} submissions, with feedback, reports and the gradebook. Target for 300: {TARGET_SECONDS} s."
    )
    for name, file in EXAMPLES.items():
        assignment = read_assignment(file)
        files, gradebook = simulated_class(assignment, size)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "folder").mkdir()
            for file_name, text in files.items():
                (folder / "folder" / file_name).write_text(text, encoding="utf-8")
            (folder / "class.zip").write_bytes(zipped(files.items()))
            (folder / "gradebook.csv").write_bytes(gradebook.encode())
            for source in ("folder", "class.zip"):
                command = ["teach", "mark", str(file), source, "--gradebook", "gradebook.csv", "--json"]
                start = time.perf_counter()
                done = subprocess.run(
                    [sys.executable, "-m", "mcpe_engine", *command],
                    cwd=folder,
                    capture_output=True,
                    check=True,
                )
                seconds = time.perf_counter() - start
                marked = len(json.loads(done.stdout)["marks"])
                print(
                    f"{name} ({len(assignment.questions)} questions), {source}: {marked} in {seconds:.2f} s"
                )


if __name__ == "__main__":
    main()
