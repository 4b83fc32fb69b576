"""Each file on its own: read, and marked afresh against the instructor's assignment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from mcpe_engine.errors import InputError
from mcpe_engine.exercises.marking import Marks, mark
from mcpe_engine.exercises.model import Question
from mcpe_engine.teaching.assignment import Assignment, ChoiceQuestion, WrittenQuestion
from mcpe_engine.teaching.identity import digest, student_id
from mcpe_engine.teaching.inbox import HandIn, Sender
from mcpe_engine.teaching.printing import counted
from mcpe_engine.teaching.submission import Answer, Submission, is_for, matched, read_submission
from mcpe_engine.teaching.variants import ANSWER, Variants
from mcpe_engine.teaching.workers import ALONE, Workers

_ELSEWHERE = "Another assignment"
FILES_A_PROCESS = 100


@dataclass(frozen=True)
class Response:
    """One student's go at one question."""

    number: int
    points: float
    question: Question
    right: Mapping[str, str]  # as shown; the key itself, with all its working, is too large to keep
    typed: Mapping[str, str] | None  # None: the student's handout did not have this question
    marks: Marks | None
    earned: float | None  # None: only the instructor can say
    reference: str  # what a mark by hand is filed under; it changes if the answer does


@dataclass(frozen=True)
class Paper:
    file: str
    sender: Sender | None
    student: str  # as typed, which picks the variant
    saved: str
    intact: bool
    responses: tuple[Response, ...]
    reworded: tuple[int, ...]  # the places of the questions whose words have changed since

    @property
    def reference(self) -> str:
        return digest(self.file, self.student, self.saved)


@dataclass(frozen=True)
class Problem:
    kind: str
    detail: str
    file: str = ""
    student: str = ""
    offer: str | None = None  # an ID, where the instructor may decide that the file counts for a student


@dataclass(frozen=True)
class Scored:
    assignment: Assignment
    papers: list[Paper]
    unusable: list[tuple[Sender | None, Problem]]
    notes: list[str]


def score(assignment: Assignment, files: Sequence[HandIn], workers: Workers = ALONE) -> Scored:
    """No file, however broken, stops the others."""
    Variants(assignment).check(1)
    scored = Scored(assignment, [], [], [])
    # Fresh variants, as those that have been used hold keys, which cannot be sent to a process.
    outcomes = workers.map(partial(_outcome, assignment, Variants(assignment)), files, FILES_A_PROCESS)
    for file, outcome in zip(files, outcomes, strict=True):
        if isinstance(outcome, Paper):
            scored.papers.append(outcome)
        else:
            scored.unusable.append((file.sender, outcome))
    reworded = Counter(index for paper in scored.papers for index in paper.reworded)
    if sum(problem.kind == _ELSEWHERE for _, problem in scored.unusable) > len(scored.papers):
        scored.notes.append(
            "Most of these answer another assignment. Use the file of the one that you handed out."
        )
    for index in range(len(assignment.questions)):
        if reworded[index]:
            scored.notes.append(
                f"Question {index + 1} has been reworded since {counted(reworded[index], 'submission')} "
                "answered it. It is marked as it now stands; a reworded choice goes by its place."
            )
        if unseen := sum(paper.responses[index].typed is None for paper in scored.papers):
            scored.notes.append(
                f"Question {index + 1} is missing from {counted(unseen, 'submission')}: it was added, or "
                "its numbers were changed, after handing out. Put it back as it was, give it 0 points, or "
                "mark it by hand."
            )
    return scored


def _outcome(assignment: Assignment, variants: Variants, file: HandIn) -> Paper | Problem:
    kind, student = "Unreadable", ""
    try:
        if file.fault:
            raise InputError(file.fault)
        submission, intact = read_submission(file.content)
        student = student_id(submission.student)
        if not is_for(variants, submission):
            kind = _ELSEWHERE if intact else "Altered"
            raise InputError(_elsewhere(assignment, submission))
        answers = list(enumerate(matched(variants, submission)))
        responses = tuple(_response(assignment, variants, index, student, each) for index, each in answers)
    except InputError as error:
        return Problem(kind, str(error), file.name, student)
    reworded = tuple(index for index, each in answers if each and each.wording != variants.wordings[index])
    return Paper(file.name, file.sender, student, submission.saved, intact, responses, reworded)


def _elsewhere(assignment: Assignment, submission: Submission) -> str:
    if submission.title != assignment.title:
        return f"It answers '{submission.title}', not this assignment."
    return f"It was handed out with seed {submission.seed}, but this assignment has seed {assignment.seed}."


def _response(
    assignment: Assignment, variants: Variants, index: int, student: str, answer: Answer | None
) -> Response:
    item = assignment.questions[index]
    question, key = variants.one(index, student)
    typed, marks, earned = None, None, None
    if answer is not None:
        typed = {blank: text for blank, text in answer.typed.items() if blank in question.labels}
        if isinstance(item, WrittenQuestion):
            earned = None if typed.get(ANSWER, "").strip() else 0.0
        elif isinstance(item, ChoiceQuestion) and typed and typed[ANSWER] not in item.choices:
            if answer.choice is not None and answer.choice < len(item.choices):
                typed = {ANSWER: item.choices[answer.choice]}
                marks = mark(question, key, typed)
        else:
            marks = mark(question, key, typed, follow_through=assignment.follow_through)
    if marks is not None:
        earned = round(marks.score * item.points, 2)
    elif not item.points:
        earned = 0.0
    # The letter keeps a spreadsheet from taking the reference for a number.
    reference = "r" + digest(assignment.seed, student, variants.ids[index], answer and answer.typed)
    return Response(index + 1, item.points, question, key.shown(), typed, marks, earned, reference)
