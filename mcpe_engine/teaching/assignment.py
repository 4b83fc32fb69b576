"""An assignment as its instructor keeps it, and the handout: the same without answers or solutions."""

from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase as LETTERS
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    field_validator,
    model_validator,
)

from mcpe_engine.documents import (
    AnyCaseKeys,
    Format,
    dump_document,
    load_document,
    read_text,
    validated,
    with_plain_keys,
)
from mcpe_engine.errors import InputError
from mcpe_engine.exercises.kinds import KINDS, MOST_TOLERANCE
from mcpe_engine.problems.loading import spec_from_data
from mcpe_engine.problems.names import suggestion
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.problems.spec import Chance, Name, Reward, World
from mcpe_engine.teaching.identity import folded

MAX_QUESTIONS = 40
MAX_CHOICES = 12
MAX_TEXT = 5_000
MAX_POINTS = 1_000

Text: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)]
Points: TypeAlias = Annotated[Reward, Field(ge=0, le=MAX_POINTS)]
Tolerance: TypeAlias = Annotated[Chance, Field(le=MOST_TOLERANCE)]


class Stored(AnyCaseKeys):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


def _world(value: Any) -> Any:
    if isinstance(value, str) and value not in PRESETS:
        raise ValueError(
            f"'{value[:40]}' is not a preset. {suggestion(value, PRESETS)} "
            "For your own world, paste its problem file here, indented"
        )
    return spec_from_data(value) if isinstance(value, dict | list) else value


def _lines(value: Any) -> Any:
    is_list = isinstance(value, list) and all(isinstance(line, str) for line in value)
    return "\n".join(value) if is_list else value


def _lower(value: Any) -> Any:
    return folded(value) if isinstance(value, str) else value


def _shape(value: Any) -> str:
    return "[map]" if isinstance(value, dict) else "[number]"


Initial: TypeAlias = Annotated[
    Annotated[Reward, Tag("[number]")] | Annotated[dict[Name, Reward], Tag("[map]")], Discriminator(_shape)
]


class Exercise(Stored):
    """Worked out by the engine: generated, or on the instructor's own episodes or world."""

    kind: Annotated[str, BeforeValidator(_lower)]
    difficulty: Annotated[Literal["easy", "medium", "hard"], BeforeValidator(_lower)] = "medium"
    intro: Text = ""
    episodes: Annotated[Text, BeforeValidator(_lines)] = ""
    world: Annotated[World | None, BeforeValidator(_world)] = None
    sample: int = Field(2, ge=1, le=7)
    sweeps: int = Field(1, ge=1, le=4)
    gamma: Chance | None = None
    alpha: str = Field("1/2", max_length=20)
    initial: Initial | None = None
    tolerance: Tolerance | None = None
    points: Points = 1

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"'{kind[:40]}' is not a kind of question. Choose from {', '.join(KINDS)}")
        return kind

    @model_validator(mode="after")
    def _nothing_ignored(self) -> Self:
        if self.world and self.episodes:
            raise ValueError("give 'episodes' or 'world', not both")
        for name in unused_fields(self.kind, bool(self.episodes), bool(self.world)):
            if getattr(self, name) != Exercise.model_fields[name].default:
                source = (
                    "on a world" if self.world else "on episodes" if self.episodes else "that is generated"
                )
                raise ValueError(f"'{name}' does not apply to a {self.kind} question {source}. Take it out")
        return self


def unused_fields(kind: str, on_episodes: bool, on_world: bool) -> set[str]:
    """The settings that would have no effect on such an exercise."""
    if not (on_episodes or on_world):
        return {"sample", "sweeps", "gamma", "alpha", "initial"}
    applies = {
        "difficulty": False,
        "sample": on_world and kind not in ("dp", "returns"),
        "sweeps": kind == "dp",
        "alpha": kind in ("constant-alpha", "td0"),
        "initial": kind in ("constant-alpha", "td0", "dp"),
    }
    return {name for name in applies if not applies[name]}


def right_choice(choices: Sequence[str], answer: str) -> str | None:
    """The choice whose text is `answer`, or else whose letter is."""
    answer = " ".join(answer.split())
    return answer if answer in choices else dict(zip(LETTERS, choices, strict=False)).get(answer.upper())


class WrittenPrompt(Stored):
    ask: Text = Field(min_length=1)
    points: Points = 1


class ChoicePrompt(WrittenPrompt):
    choices: tuple[Annotated[Text, Field(min_length=1)], ...] = Field(min_length=2, max_length=MAX_CHOICES)

    @field_validator("choices", mode="before")
    @classmethod
    def _on_one_line_each(cls, choices: Any) -> Any:
        is_list = isinstance(choices, list | tuple)
        return [" ".join(c.split()) if isinstance(c, str) else c for c in choices] if is_list else choices

    @field_validator("choices")
    @classmethod
    def _distinct(cls, choices: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(choices)) < len(choices):
            raise ValueError("two of them are the same")
        return choices


class WrittenQuestion(WrittenPrompt):
    solution: Text = ""


class ChoiceQuestion(ChoicePrompt):
    answer: Text
    solution: Text = ""

    @model_validator(mode="after")
    def _among_the_choices(self) -> Self:
        if not self.answer:
            raise ValueError("say which of the choices is the right answer")
        if right_choice(self.choices, self.answer) is None:
            last = LETTERS[len(self.choices) - 1]
            raise ValueError(f"'answer' must be the text of one of the choices, or its letter, A to {last}")
        return self

    @property
    def right(self) -> str:
        return str(right_choice(self.choices, self.answer))


def form_of(question: Any) -> str | None:
    """Which of the three a question is, whether it is still plain data or not."""
    if not isinstance(question, dict | Stored):
        return None
    keys = with_plain_keys(dict(question))
    if "choices" in keys or "answer" in keys:
        return "choice"
    return "exercise" if "kind" in keys else "written" if "ask" in keys else None


def _tag(question: Any) -> str | None:
    form = form_of(question)
    return form and f"[{form}]"


_BY_FORM = Discriminator(
    _tag, custom_error_type="question", custom_error_message="a question needs 'kind' or 'ask'"
)
_Exercise: TypeAlias = Annotated[Exercise, Tag("[exercise]")]
Prompt: TypeAlias = Annotated[
    _Exercise | Annotated[ChoicePrompt, Tag("[choice]")] | Annotated[WrittenPrompt, Tag("[written]")],
    _BY_FORM,
]
SetQuestion: TypeAlias = Annotated[
    _Exercise | Annotated[ChoiceQuestion, Tag("[choice]")] | Annotated[WrittenQuestion, Tag("[written]")],
    _BY_FORM,
]


class Cover(Stored):
    format: Format = 1
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    instructions: Text = ""
    seed: int = Field(0, ge=0, lt=10**15)
    tolerance: Tolerance = 0.01
    notation: Literal["cs234", "sutton-barto"] = "cs234"

    def tolerance_of(self, question: Stored) -> float:
        own = question.tolerance if isinstance(question, Exercise) else None
        return self.tolerance if own is None else own


class Handout(Cover):
    """All that a student is given. It has no field that could hold an answer."""

    file: Literal["handout"] = "handout"
    questions: tuple[Prompt, ...] = Field(min_length=1, max_length=MAX_QUESTIONS)

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)


class Assignment(Cover):
    follow_through: Chance = 1
    questions: tuple[SetQuestion, ...] = Field(min_length=1, max_length=MAX_QUESTIONS)

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    def handout(self) -> Handout:
        # Fields are copied by the public models' own lists, so one added here later stays private.
        public: dict[type, type[Stored]] = {ChoiceQuestion: ChoicePrompt, WrittenQuestion: WrittenPrompt}
        questions = [_fields(each, public.get(type(each), Exercise)) for each in self.questions]
        return Handout.model_validate(_fields(self, Cover) | {"questions": questions})


def _fields(source: Stored, model: type[Stored]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in model.model_fields}


def read_assignment(source: str | Path | bytes) -> Assignment:
    """From a file's path or bytes."""
    return parse_assignment(read_text(source))


def parse_assignment(text: str) -> Assignment:
    return assignment_from_data(load_document(text, as_text=True))


def assignment_from_data(data: Any) -> Assignment:
    if isinstance(data, dict) and data.get("file") in ("handout", "submission"):
        raise InputError(f"This is a {data['file']}, which holds no key. Use your own assignment file.")
    try:
        return validated(Assignment, data, "the assignment")
    except InputError as error:
        raise InputError(str(error).replace("questions, item", "question")) from None


def assignment_data(assignment: Assignment) -> dict[str, Any]:
    """Plain data without what is at its default. Format 1 fixes those defaults."""
    data = assignment.model_dump(mode="json", exclude_defaults=True, exclude={"questions"})
    questions = [_question_data(question) for question in assignment.questions]
    return {"format": 1} | data | {"questions": questions}


def _question_data(question: Stored) -> dict[str, Any]:
    data = question.model_dump(mode="json", exclude_defaults=True, exclude={"points"})
    points = dict(question)["points"]
    return data | {"points": int(points) if points == int(points) else points}


def dump_assignment(assignment: Assignment) -> str:
    return dump_document(assignment_data(assignment))
