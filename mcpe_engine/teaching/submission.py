"""The one file that a student hands in: what they typed, and never a mark."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field

from mcpe_engine.documents import read_text, validated
from mcpe_engine.errors import InputError
from mcpe_engine.exercises.model import Question
from mcpe_engine.mistakes.diagnosis import read_typed
from mcpe_engine.teaching.assignment import MAX_QUESTIONS, Stored
from mcpe_engine.teaching.identity import digest, slug, student_id
from mcpe_engine.teaching.variants import ANSWER, Variants

MAX_ANSWER_CHARACTERS = 10_000
MAX_BLANKS = 200

Short = Annotated[str, Field(max_length=200)]
Typed = Mapping[str, Mapping[str, str]]
"""What a student has typed, by question ID and then by blank."""


class Answer(Stored):
    question: Short
    wording: Short = ""
    typed: dict[Short, Annotated[str, Field(max_length=MAX_ANSWER_CHARACTERS)]] = Field(max_length=MAX_BLANKS)
    choice: int | None = Field(None, ge=0)  # its place in the list, in case the choices are reworded


class Submission(Stored):
    format: Literal[1] = 1
    file: Literal["submission"] = "submission"
    title: Short
    seed: int
    student: Short
    saved: str = Field(pattern=r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC$")
    answers: tuple[Answer, ...] = Field(max_length=MAX_QUESTIONS)

    @property
    def file_name(self) -> str:
        return f"{slug(self.title)}-{slug(self.student)}.json"

    def text(self) -> str:
        data = self.model_dump(mode="json", exclude_none=True)
        return json.dumps(data | {"check": _check(data)}, indent=1) + "\n"


def _check(data: object) -> str:
    """It shows damage and editing by hand. It is no signature, and no mark rests on it."""
    return digest(data, length=24)


def submit(variants: Variants, student: str, typed: Typed, now: datetime | None = None) -> Submission:
    answers = []
    for item, name, wording in zip(variants.source.questions, variants.ids, variants.wordings, strict=True):
        given = {blank: text.strip() for blank, text in typed.get(name, {}).items() if text.strip()}
        choices = getattr(item, "choices", ())
        choice = choices.index(given[ANSWER]) if given.get(ANSWER) in choices else None
        answers.append({"question": name, "wording": wording, "typed": given, "choice": choice})
    data = {
        "title": variants.source.title,
        "seed": variants.source.seed,
        "student": student_id(student),
        "saved": f"{(now or datetime.now(UTC)).astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC",
        "answers": answers,
    }
    return validated(Submission, data, "your answers")


def read_submission(content: bytes) -> tuple[Submission, bool]:
    """The submission, and whether it is as it was saved. Anything else in it, such as a mark, is ignored."""
    if not content.strip():
        raise InputError("The file is empty.")
    try:
        data = json.loads(read_text(content))
        json.dumps(
            data, ensure_ascii=False
        ).encode()  # JSON can spell half a character, which nothing can show
    except (ValueError, RecursionError):
        raise InputError("It is not a submission file, or it was cut off or saved in another form.") from None
    kind = data.get("file") if isinstance(data, dict) else None
    if kind == "handout":
        raise InputError("It is the handout, which holds no answers, in place of the submission file.")
    if kind != "submission":
        raise InputError("It is not a submission file.")
    if data.get("format") != 1:
        raise InputError("It was made by a later release of MCPE Lab. Update to open it.")
    intact = data.pop("check", None) == _check(data)
    known = {key: value for key, value in data.items() if key in Submission.model_fields}
    if isinstance(known.get("answers"), list):
        known["answers"] = [
            {key: each[key] for key in Answer.model_fields if key in each} if isinstance(each, dict) else each
            for each in known["answers"]
        ]
    submission = validated(Submission, known, "the file")
    student_id(submission.student)
    return submission, intact


def matched(variants: Variants, submission: Submission) -> list[Answer | None]:
    """The answer to each question as the assignment now stands, or None if the student never saw it."""
    left = list(submission.answers)
    found: list[Answer | None] = []
    for name, wording in zip(variants.ids, variants.wordings, strict=True):
        same = (each for each in left if (each.wording == wording if wording else each.question == name))
        found.append(answer := next(same, None))
        if answer:
            left.remove(answer)
    # What is left of one form was reworded, if there are as many on each side.
    for form in ("choice", "written"):
        places = [at for at, name in enumerate(variants.ids) if name.startswith(form) and found[at] is None]
        answers = [each for each in left if each.question.startswith(form)]
        if len(places) == len(answers):
            for place, answer in zip(places, answers, strict=True):
                found[place] = answer
    return found


def is_for(variants: Variants, submission: Submission) -> bool:
    """Whether it answers this assignment, perhaps as it stood before some mending."""
    source = variants.source
    if submission.seed != source.seed:
        return False
    if submission.title == source.title:
        return True
    known = {wording or name for name, wording in zip(variants.ids, variants.wordings, strict=True)}
    return 2 * sum((each.wording or each.question) in known for each in submission.answers) > len(known)


def recovered(variants: Variants, content: bytes) -> tuple[str, dict[str, dict[str, str]]]:
    """The student and their answers, to carry on from a submission file."""
    submission, _ = read_submission(content)
    if not is_for(variants, submission):
        raise InputError(f"That file answers another assignment, '{submission.title}'.")
    answers = zip(variants.ids, matched(variants, submission), strict=True)
    return student_id(submission.student), {name: each.typed for name, each in answers if each and each.typed}


def loose_ends(questions: Sequence[Question], typed: Sequence[Mapping[str, str]]) -> list[str]:
    """What a student would want to know before handing in. It says nothing of what is right."""
    found = []
    for number, (question, given) in enumerate(zip(questions, typed, strict=True), 1):
        empty = [blank for blank in question.labels if not given.get(blank, "").strip()]
        if len(empty) == len(question.labels):
            found.append(f"Question {number} is not answered.")
        elif empty:
            found.append(f"Question {number} has {len(empty)} of its {len(question.labels)} answers empty.")
        for blank in question.blanks:
            try:
                if blank.id not in empty:
                    read_typed(given[blank.id])
            except InputError as error:
                found.append(f"Question {number}, {blank.label}: {error}")
    return found
