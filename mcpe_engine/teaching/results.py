"""The class as a whole: whose each paper is, which one counts, and what needs the instructor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

from mcpe_engine.errors import InputError
from mcpe_engine.mistakes.catalogue import Mistake
from mcpe_engine.teaching.gradebook import Filled, Gradebook
from mcpe_engine.teaching.identity import student_id
from mcpe_engine.teaching.inbox import Sender
from mcpe_engine.teaching.printing import counted
from mcpe_engine.teaching.scoring import Paper, Problem, Response, Scored
from mcpe_engine.teaching.variants import Variants

_MOST_SUGGESTIONS = 50  # each compares an ID with those of all who are missing


class HandMark(NamedTuple):
    mark: float | None = None
    comment: str = ""


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    row: int | None  # in the gradebook
    paper: Paper
    marks: tuple[float | None, ...]  # by question; None until it is marked by hand

    @property
    def total(self) -> float | None:
        given = [mark for mark in self.marks if mark is not None]
        return round(sum(given), 2) if len(given) == len(self.marks) else None


class ClassResults:
    """`decisions` says, by file name, which student the instructor has chosen to count a file for."""

    def __init__(
        self,
        scored: Scored,
        gradebook: Gradebook | None = None,
        decisions: Mapping[str, str] | None = None,
        by_hand: Mapping[str, HandMark] | None = None,
    ) -> None:
        self.assignment = scored.assignment
        self.variants = Variants(scored.assignment)
        self.gradebook = gradebook
        self.by_hand = by_hand or {}
        self.notes = list(scored.notes)
        self._decisions = decisions or {}
        self.problems = [
            replace(problem, student=self._sender_id(sender) or problem.student)
            for sender, problem in scored.unusable
        ]
        if unknown := sorted(set(self._decisions) - {paper.file for paper in scored.papers}):
            raise InputError(f"No readable submission is called '{unknown[0]}'. Copy its name from the list.")
        self._senders = defaultdict(set)
        for paper in scored.papers:
            if paper.sender and paper.intact:
                self._senders[paper.student].add(paper.sender.number)
        owned = defaultdict(list)
        for paper in scored.papers:
            if owner := self._owner(paper):
                owned[owner].append(paper)
        self.students = [self._student(owner, owned[owner]) for owner in sorted(owned)]
        self.missing = self._compare_with_gradebook(gradebook) if gradebook else []
        self.problems.sort(
            key=lambda problem: (problem.offer is None, problem.kind == "Missing", problem.kind)
        )

    def _listed_id(self, student: str) -> str | None:
        row = self.gradebook.find(student) if self.gradebook else None
        return self.gradebook.id_of(row) if self.gradebook and row is not None else None

    def _sender_id(self, sender: Sender | None) -> str | None:
        row = self.gradebook.find_sender(sender) if self.gradebook and sender else None
        return self.gradebook.id_of(row) if self.gradebook and row is not None else None

    def _owner(self, paper: Paper) -> str | None:
        """None holds the paper back until the instructor decides."""
        if paper.file in self._decisions:
            chosen = student_id(self._decisions[paper.file])
            return self._listed_id(chosen) or chosen
        listed, sender = self._listed_id(paper.student), self._sender_id(paper.sender)
        owner = sender or listed or paper.student
        if not paper.intact:
            kind, detail = "Altered", "The file was changed after it was saved."
        elif sender and sender == listed:
            return owner
        elif sender and listed:
            kind, detail = "Another's ID", f"{sender} uploaded it, but it answers the questions of {listed}."
        elif len(self._senders[paper.student]) > 1:
            kind, detail = "Another's ID", f"Several students uploaded answers under the ID {paper.student}."
        else:
            if sender:
                detail = (
                    f"{sender} typed the ID {paper.student}. It is marked on that ID's questions, and counts."
                )
                self.problems.append(Problem("Mistyped ID", detail, paper.file, sender))
            return owner
        self.problems.append(Problem(kind, f"{detail} It is not counted.", paper.file, owner, offer=owner))
        return None

    def _student(self, owner: str, papers: list[Paper]) -> Student:
        *earlier, paper = sorted(
            papers, key=lambda each: (each.file in self._decisions, each.saved, each.file)
        )
        for other in earlier:
            if [each.typed for each in other.responses] == [each.typed for each in paper.responses]:
                detail, offer = f"It has the same answers as {paper.file}, which counts.", None
            else:
                detail = f"It was saved {other.saved}. Their file saved {paper.saved} counts in its place."
                offer = owner
            self.problems.append(Problem("Duplicate", detail, other.file, owner, offer))
        if not any(each.typed for each in paper.responses):
            self.problems.append(Problem("No answers", "Nothing in it is answered.", paper.file, owner))
        for each in paper.responses:
            if each.marks and "unreadable" in each.marks.verdicts.values():
                blank = next(name for name, verdict in each.marks.verdicts.items() if verdict == "unreadable")
                typed = (each.typed or {}).get(blank, "")[:40]
                detail = f"In question {each.number}, '{typed}' is not a number, so that cell earns nothing."
                self.problems.append(Problem("Not a number", detail, paper.file, owner))
        row = self.gradebook.find(owner) if self.gradebook else None
        name = paper.sender.name if paper.sender else ""
        if self.gradebook and row is not None:
            name = self.gradebook.name_of(row)
        return Student(owner, name, row, paper, tuple(self._mark(owner, each) for each in paper.responses))

    def _mark(self, owner: str, response: Response) -> float | None:
        given = self.by_hand.get(response.reference, HandMark()).mark
        if given is not None and not 0 <= given <= response.points:
            detail = (
                f"{given:g} was given for question {response.number}, which is out of {response.points:g}."
            )
            self.problems.append(Problem("Mark out of range", f"{detail} Mark it again.", student=owner))
            return None
        return response.earned if given is None else given

    def _compare_with_gradebook(self, gradebook: Gradebook) -> list[int]:
        present = {student.row for student in self.students}
        missing = {gradebook.id_of(row): row for row in gradebook.students if row not in present}
        strangers = [student for student in self.students if student.row is None]
        for student in strangers:
            close = get_close_matches(student.id, missing, 1) if len(strangers) <= _MOST_SUGGESTIONS else []
            detail = f"It is marked, but no one in the gradebook has the ID {student.id}."
            detail += f" The nearest without a submission is {close[0]}." if close else ""
            offer = close[0] if close else ""
            self.problems.append(
                Problem("Not in the gradebook", detail, student.paper.file, student.id, offer)
            )
        tried = {problem.student for problem in self.problems}
        for name, row in missing.items():
            what = "has no submission that counts" if name in tried else "handed nothing in"
            detail = f"{gradebook.name_of(row) or name} {what}. Their grade is left as it was."
            self.problems.append(Problem("Missing", detail, student=name))
        return list(missing.values())

    def to_mark_by_hand(self) -> Iterator[tuple[Student, Response]]:
        """By question, marked or not: written answers, and whatever else has or needs a mark by hand."""
        for index in range(len(self.assignment.questions)):
            for student in self.students:
                response = student.paper.responses[index]
                if response.earned is None or response.reference in self.by_hand:
                    yield student, response

    @property
    def unmarked(self) -> int:
        return sum(student.marks.count(None) for student in self.students)

    def common_mistakes(self) -> list[tuple[Mistake, int]]:
        """With the number of students who made each. Where several fit an answer, the likeliest counts."""
        counts: Counter[Mistake] = Counter()
        for student in self.students:
            counts.update(
                {m for each in student.paper.responses if each.marks for m in each.marks.mistakes[:1]}
            )
        return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0].name))

    def filled_gradebook(self, column: str | None = None, out_of: float | None = None) -> Filled:
        if self.gradebook is None:
            raise InputError("Give the gradebook export that is to be filled in.")
        totals = {s.row: s.total for s in self.students if s.row is not None and s.total is not None}
        filled = self.gradebook.filled(totals, self.assignment.points, self.assignment.title, column, out_of)
        # Canvas goes by its own number, but one unknown ID fails the whole of Moodle's import.
        shortened = [s for s in self.students if s.paper.student != s.id == s.paper.student.lstrip("0")]
        if shortened and not self.gradebook.is_canvas:
            filled.notes.append(
                f"The gradebook has {shortened[0].id} for {shortened[0].paper.student}. If a spreadsheet "
                "dropped its zeros, match students by email address when you import, or use a fresh export."
            )
        if waiting := sum(student.total is None for student in self.students):
            filled.notes.append(
                f"No grade yet for {counted(waiting, 'student')} with answers to mark by hand."
            )
        return filled
