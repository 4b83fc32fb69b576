"""Moodle XML: a category for each question, holding its variants."""

from xml.etree.ElementTree import Element

from mcpe_engine.teaching.assignment import Assignment, ChoiceQuestion, WrittenQuestion
from mcpe_engine.teaching.printing import points_text
from mcpe_engine.teaching.quiz import (
    Variant,
    as_markup,
    as_xml,
    decimal,
    groups,
    inline,
    node,
    place_for_group,
    with_maths,
)
from mcpe_engine.teaching.workers import Workers
from mcpe_engine.worked.document import Paragraph


def moodle_xml(assignment: Assignment, count: int, workers: Workers) -> bytes:
    quiz, drawn = node("quiz"), groups(assignment, count, _question, workers)
    for number, (item, group) in enumerate(zip(assignment.questions, drawn, strict=True), 1):
        names = (assignment.title, f"Q{number:02} {group.title} ({points_text(item.points)})")
        path = "/".join(["$course$", "top", *(name.replace("/", "∕") for name in names)])
        quiz.append(node("question", node("category", node("text", path)), type="category"))
        quiz.append(place_for_group())
    return as_xml(quiz, drawn)


def _html(tag: str, text: str, *more: Element, **attributes: str) -> Element:
    return node(tag, node("text", text), *more, format="html", **attributes)


def _question(variant: Variant) -> Element:
    item, solution = variant.item, as_markup(variant.solution())
    text, points = as_markup(variant.question.prompt), node("defaultgrade", decimal(item.points))
    if isinstance(item, WrittenQuestion):
        kind, parts = "essay", [points, node("responseformat", "plain"), _html("graderinfo", solution)]
    elif isinstance(item, ChoiceQuestion):
        kind, parts = "multichoice", [points, node("single", "true"), node("shuffleanswers", "false")]
        parts += [
            _html(
                "answer",
                with_maths(each),
                _html("feedback", ""),
                fraction="100" if each == item.right else "0",
            )
            for each in variant.question.choices[0].options
        ]
    else:
        # The importer takes no defaultgrade here: a cloze question is worth the sum of its gaps.
        kind, parts = "cloze", []
        how = Paragraph(f"Answer in decimals, not fractions, to at least {variant.places} decimal places.")
        text = variant.with_gaps(lambda blank: _gap(variant, blank), [how] * bool(variant.question.tables))
    name = node("name", node("text", variant.name))
    return node(
        "question", name, _html("questiontext", text), _html("generalfeedback", solution), *parts, type=kind
    )


def _gap(variant: Variant, blank: str) -> str:
    right = variant.key.right[blank]
    if isinstance(right, str):
        options = [f"{'=' if each == right else '%0%'}{_inside(each)}" for each in variant.options[blank]]
        return f"{{1:MULTICHOICE_V:{'~'.join(options)}}}"
    if right is None:
        return "{1:SHORTANSWER:=no data#Right.~=none#Right.}"
    within = decimal(variant.tolerance)
    wrong: dict[str, str] = {}
    for mistake, value in variant.mistakes(blank):
        wrong.setdefault(decimal(value), _inside(f"{mistake.name}. {mistake.advice}"))
    # Moodle takes the first answer that fits.
    answers = [f"={decimal(right)}:{within}#Right.", *(f"%0%{v}:{within}#{why}" for v, why in wrong.items())]
    return f"{{1:NUMERICAL:{'~'.join(answers)}}}"


def _inside(text: str) -> str:
    """Text within a gap. Moodle undoes one level of entities, and shows what is left as HTML."""
    return inline(text, also="{}~#\\").replace("&", "&amp;")
