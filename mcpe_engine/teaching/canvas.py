"""A Canvas quiz as a QTI 1.2 package, in the shape in which Canvas exports its own.

Each question is a group from which one variant is drawn. Canvas has no table of numerical answers, so
a table is a fill-in-the-blanks question, which compares text: each blank lists the ways to write its number.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from string import ascii_uppercase as LETTERS
from xml.etree.ElementTree import Element

from mcpe_engine.numerals import Number, as_fraction
from mcpe_engine.teaching.assignment import Assignment, WrittenQuestion
from mcpe_engine.teaching.identity import digest
from mcpe_engine.teaching.maths import prose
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
from mcpe_engine.teaching.reports import zipped
from mcpe_engine.teaching.workers import Workers
from mcpe_engine.worked.document import Block, Heading, Paragraph, Table

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_MOST_PLACES = 6
_SINGLE = "response1"

Parts = tuple[str, str, list[Element], list[Element]]
"""An item's type, text, responses and scoring conditions."""


def canvas_qti(source: Assignment, count: int, workers: Workers) -> bytes:
    drawn = groups(source, count, _item, workers)
    quiz = "i" + digest(source.title, source.seed, length=32)
    root = node("section", ident="root_section")
    for index, item in enumerate(source.questions):
        points = node("selection_extension", node("points_per_item", decimal(item.points)))
        draw = node("selection_ordering", node("selection", node("selection_number", "1"), points))
        title = f"Q{index + 1} {drawn[index].title}"
        root.append(node("section", draw, place_for_group(), ident=f"{quiz}_{index + 1}", title=title))
    assessment = node("assessment", _metadata(cc_maxattempts="1"), root, ident=quiz, title=source.title)
    settings = node(
        "quiz",
        node("title", source.title),
        node("description", as_markup(prose(source.instructions))),
        node("shuffle_answers", "false"),
        node("quiz_type", "assignment"),
        node("points_possible", decimal(source.points)),
        identifier=quiz,
        xmlns=_CANVAS,
    )
    questions_file, settings_file = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    needs = node("dependency", identifierref=f"{quiz}_meta")
    resources = node(
        "resources",
        node("resource", node("file", href=questions_file), needs, identifier=quiz, type="imsqti_xmlv1p2"),
        node(
            "resource",
            node("file", href=settings_file),
            identifier=f"{quiz}_meta",
            type=_SETTINGS,
            href=settings_file,
        ),
    )
    about = node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3"))
    manifest = node(
        "manifest", about, node("organizations"), resources, identifier=f"{quiz}_package", xmlns=_PACKAGE
    )
    files = {
        "imsmanifest.xml": as_xml(manifest),
        questions_file: as_xml(node("questestinterop", assessment, xmlns=_QTI), drawn),
        settings_file: as_xml(settings),
    }
    return zipped(files.items())


def _metadata(**fields: str) -> Element:
    entries = [
        node("qtimetadatafield", node("fieldlabel", k), node("fieldentry", v)) for k, v in fields.items()
    ]
    return node("qtimetadata", *entries)


def _material(text: str, kind: str = "text/html") -> Element:
    return node("material", node("mattext", text, texttype=kind))


def _condition(test: Element, *effects: Element, go_on: bool) -> Element:
    return node(
        "respcondition", node("conditionvar", test), *effects, **{"continue": "Yes" if go_on else "No"}
    )


def _score(percent: str, action: str) -> Element:
    return node("setvar", percent, action=action, varname="SCORE")


def _item(variant: Variant) -> Element:
    kind, text, responses, conditions = _parts(variant)
    feedback = []
    if explanation := as_markup([*variant.solution(), *_other_answers(variant)]):
        shown = node("displayfeedback", feedbacktype="Response", linkrefid="general_fb")
        conditions.insert(0, _condition(node("other"), shown, go_on=True))
        feedback.append(node("itemfeedback", node("flow_mat", _material(explanation)), ident="general_fb"))
    score = node("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    return node(
        "item",
        node("itemmetadata", _metadata(question_type=kind, points_possible=decimal(variant.item.points))),
        node("presentation", _material(text), *responses),
        node("resprocessing", node("outcomes", score), *conditions),
        *feedback,
        ident=variant.ident,
        title=variant.name,
    )


def _parts(variant: Variant) -> Parts:
    if isinstance(variant.item, WrittenQuestion):
        ending = _condition(node("other"), go_on=False)
        return "essay_question", as_markup(variant.question.prompt), [_typed_response()], [ending]
    (blank, right), *others = variant.key.right.items()
    if others or right is None:
        return _several_blanks(variant)
    if isinstance(right, str):
        options = variant.options[blank]
        labels = [_label(str(at), with_maths(each), "text/html") for at, each in enumerate(options, 1)]
        response = node("response_lid", node("render_choice", *labels), ident=_SINGLE, rcardinality="Single")
        test = node("varequal", str(options.index(right) + 1), respident=_SINGLE)
        kind, text = "multiple_choice_question", variant.with_gaps(lambda _: "")
    else:
        response = _typed_response(fibtype="Decimal")
        low = node("vargte", decimal(right - variant.tolerance), respident=_SINGLE)
        high = node("varlte", decimal(right + variant.tolerance), respident=_SINGLE)
        test = node("or", node("varequal", decimal(right), respident=_SINGLE), node("and", low, high))
        how = Paragraph(f"Answer with a decimal, to at least {variant.places} decimal places.")
        kind, text = "numerical_question", variant.with_gaps(lambda _: "?", [how])
    return kind, text, [response], [_condition(test, _score("100", "Set"), go_on=False)]


def _typed_response(**attributes: str) -> Element:
    box = node("render_fib", node("response_label", ident="answer1", rshuffle="No"), **attributes)
    return node("response_str", box, ident=_SINGLE, rcardinality="Single")


def _label(ident: str, text: str, kind: str = "text/plain") -> Element:
    return node("response_label", _material(text, kind), ident=ident)


def _several_blanks(variant: Variant) -> Parts:
    """Drop-down lists if every answer is a choice; among typed numbers, a choice is typed as its letter."""
    names = {blank: f"blank{at}" for at, blank in enumerate(variant.question.labels, 1)}
    typed = bool(variant.question.tables)
    responses, conditions = [], []
    for at, (blank, name) in enumerate(names.items(), 1):
        right, place = variant.key.right[blank], 0
        if not isinstance(right, str):
            texts = spellings(right, variant.tolerance)
        elif typed:
            texts = [LETTERS[variant.options[blank].index(right)]]
        else:
            texts, place = list(variant.options[blank]), variant.options[blank].index(right)
        labels = node("render_choice", *(_label(str(100 * at + n), text) for n, text in enumerate(texts)))
        responses.append(
            node("response_lid", _material(name, "text/plain"), labels, ident=f"response_{name}")
        )
        test = node("varequal", str(100 * at + place), respident=f"response_{name}")
        conditions.append(_condition(test, _score(f"{100 / len(names):.2f}", "Add"), go_on=True))

    def gap(blank: str) -> str:
        options = variant.options.get(blank, ()) if typed else ()
        lettered = "".join(f"{LETTERS[at]}. {inline(text, '[]')}<br>" for at, text in enumerate(options))
        return f"{lettered}{'Type the letter: ' * bool(options)}[{names[blank]}]"

    how = Paragraph(
        f"Round each answer to {variant.places} decimal places, or give it as a fraction in lowest terms."
    )
    kind = "fill_in_multiple_blanks_question" if typed else "multiple_dropdowns_question"
    return kind, variant.with_gaps(gap, [how] * typed), responses, conditions


@lru_cache(maxsize=4096, typed=True)
def spellings(value: Number | None, tolerance: float) -> Sequence[str]:
    """The usual ways to write a number that are within the tolerance."""
    if value is None:
        return ["no data", "none"]
    exact, within = as_fraction(value), as_fraction(tolerance)
    texts = [str(exact)] * (exact.denominator <= 10**6)
    for places in range(_MOST_PLACES + 1):
        scale = 10**places
        for digits in (math.floor(exact * scale), math.ceil(exact * scale)):
            if abs(digits - exact * scale) <= within * scale:
                texts.append(f"{digits / scale:.{places}f}")
    short = [text.replace("0.", ".", 1) for text in texts if text.startswith(("0.", "-0.")) and len(text) < 6]
    return list(dict.fromkeys(texts + short))


def _other_answers(variant: Variant) -> Iterator[Block]:
    """Canvas would count as right any number that had feedback of its own, so the mistakes are a table."""
    first: dict[str, Sequence[str]] = {}
    labels: Mapping[str, str] = variant.question.labels
    for blank in reversed(list(variant.key.right)):
        for mistake, value in variant.mistakes(blank):
            given = f"{labels[blank]} = {decimal(value, variant.places + 1)}"
            first.setdefault(mistake.key, (given, f"{mistake.name}. {mistake.advice}"))
    if first:
        yield Heading("If your answer was different")
        yield Table(("If you had", "The likely cause"), list(first.values()))
