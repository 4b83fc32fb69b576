"""The exports, read as the course systems' importers read them, and answered without the engine."""

import html
import io
import json
import re
import zipfile
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.errors import InputError
from mcpe_engine.exercises.kinds import KINDS
from mcpe_engine.teaching.assignment import assignment_from_data, parse_assignment
from mcpe_engine.teaching.canvas import spellings
from mcpe_engine.teaching.exports import export_assignment
from mcpe_engine.teaching.moodle import _inside
from mcpe_engine.teaching.variants import Variants
from mcpe_engine.teaching.workers import Workers
from tests.exercises.by_hand import SOLVERS
from tests.teaching.classes import ASSIGNMENT

AWKWARD = "<b>{1:SA:=x} [blank1] ]]> a~b #c &amp; \\"
EVERY_KIND = parse_assignment(json.dumps({"title": "T", "questions": [{"kind": each} for each in KINDS]}))
HOSTILE = assignment_from_data(
    {
        "title": f"a/b {AWKWARD}\x02",
        "questions": [
            {"kind": "returns", "episodes": '"<i>}",1,B,2', "intro": AWKWARD},
            {"ask": AWKWARD, "choices": [AWKWARD, "x"], "answer": "A"},
        ],
    }
)


def moodle(assignment, count=1):
    return ElementTree.fromstring(export_assignment(assignment, "moodle", count)[1])


def gaps(question):
    """Each gap's alternatives as (is right, answer, feedback), by the cloze syntax."""
    found = []
    for body in re.findall(r"\{\d*:[A-Z_]+:(.*?)\}", question.findtext("questiontext/text"), re.S):
        parts = [re.fullmatch(r"(=|%0%)(.+?)(?:(?<!&amp;)#(.*))?", each) for each in body.split("~")]
        found.append([(part[1] == "=", part[2], part[3]) for part in parts])
    return found


def unpacked(assignment, target, count=1):
    archive = zipfile.ZipFile(io.BytesIO(export_assignment(assignment, target, count)[1]))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def canvas(assignment, count=1):
    files = unpacked(assignment, "canvas", count)
    manifest = ElementTree.fromstring(files.pop("imsmanifest.xml"))
    assert {each.get("href") for each in manifest.iterfind(".//{*}file")} == set(files)
    quiz = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    return ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", files[quiz], count=1))


def by_hand(index, kind):
    question = Variants(EVERY_KIND).one(index, "sheet-1")[0]
    answers = SOLVERS[kind](question)
    return [answers[blank] for blank in question.labels]


def test_moodle_has_a_category_of_variants_for_each_question():
    quiz = moodle(parse_assignment("title: a/b\nquestions: [{kind: td0, points: 2}, {ask: Why}]"), 3)
    assert [each.get("type") for each in quiz] == ["category", *["cloze"] * 3, "category", "essay"]
    assert quiz[0].findtext("category/text") == "$course$/top/a∕b/Q01 TD(0) (2 points)"


def test_moodle_gives_the_key_the_mistakes_and_the_solution():
    _, table, _, choice, _, essay = moodle(ASSIGNMENT)
    assert [gap[0][1] for gap in gaps(table)] == [f"{value}:0.01" for value in (1, 7, 7, 1, 6, 6)]
    assert any(answer == "5.5:0.01" and "Every-visit" in why for _, answer, why in gaps(table)[2])
    assert "V(A)" in table.findtext("generalfeedback/text")
    assert [each.get("fraction") for each in choice.iter("answer")] == ["0", "100", "0"]
    assert (essay.findtext("defaultgrade"), "OKAPI" in essay.findtext("graderinfo/text")) == ("3", True)


def test_moodle_marks_every_kind_as_it_is_worked_by_hand():
    for index, (kind, question) in enumerate(zip(KINDS, moodle(EVERY_KIND)[1::2], strict=True)):
        for gap, expected in zip(gaps(question), by_hand(index, kind), strict=True):
            (answer,) = [answer for right, answer, _ in gap if right]
            if isinstance(expected, str):
                assert html.unescape(html.unescape(answer)) == expected
            else:
                assert gap[0][0] and all(re.fullmatch(r"-?[\d.]+:0\.01", each) for _, each, _ in gap)
                assert abs(Fraction(answer.partition(":")[0]) - expected) < 1e-7


@given(st.text(min_size=1))
def test_no_text_can_end_a_moodle_gap_or_become_markup(text):
    inside = _inside(text)
    assert not re.search(r"[{}~\\<]|(?<!&amp;)#", inside)
    once = inside.replace("&amp;", "&")
    assert "<" not in once and html.unescape(once) == text


def test_canvas_draws_one_variant_from_each_group():
    root = canvas(parse_assignment("title: T\nquestions: [{kind: td0, points: 2.5}, {ask: Why}]"), 3)
    groups = root.findall("assessment/section/section")
    assert [(g.findtext(".//selection_number"), g.findtext(".//points_per_item")) for g in groups] == [
        ("1", "2.5"),
        ("1", "1"),
    ]
    assert [len(group.findall("item")) for group in groups] == [3, 1]
    assert len({item.get("ident") for item in root.iter("item")}) == 4


def test_canvas_marks_every_kind_as_it_is_worked_by_hand():
    for index, (kind, item) in enumerate(zip(KINDS, canvas(EVERY_KIND).iter("item"), strict=True)):
        text = item.findtext("presentation/material/mattext")
        for response, expected in zip(item.iter("response_lid"), by_hand(index, kind), strict=True):
            assert text.count(f"[{response.get('ident').removeprefix('response_')}]") == 1
            labels = {
                each.get("ident"): each.findtext(".//mattext") for each in response.iter("response_label")
            }
            if isinstance(expected, str):
                assert labels[item.findtext(f".//varequal[@respident='{response.get('ident')}']")] == expected
            else:
                assert f"{float(expected):.2f}" in labels.values()
                assert all(abs(Fraction(each) - expected) <= Fraction(1, 100) for each in labels.values())
        assert item.find(".//displayfeedback").get("linkrefid") == item.find("itemfeedback").get("ident")


def test_canvas_types():
    single = parse_assignment("title: T\nquestions: [{kind: returns, episodes: 'A,1/3'}]")
    number, table, choice, essay = *canvas(single).iter("item"), *canvas(ASSIGNMENT).iter("item")
    assert [item.findtext(".//fieldentry") for item in (number, table, choice, essay)] == [
        f"{name}_question" for name in ("numerical", "fill_in_multiple_blanks", "multiple_choice", "essay")
    ]
    assert (number.findtext(".//vargte"), number.findtext(".//varlte")) == ("0.32333333", "0.34333333")
    assert choice.findtext(f".//response_label[@ident='{choice.findtext('.//varequal')}']//mattext") == "TD"
    assert "Every-visit in place of first-visit" in table.findtext("itemfeedback//mattext")


def test_canvas_takes_the_usual_spellings():
    assert {"2/3", "0.67", "0.66", ".67", "0.667"} <= set(spellings(Fraction(2, 3), 0.01))
    assert "0.7" not in spellings(Fraction(2, 3), 0.01)
    assert {"-2", "-2.0", "-2.00"} <= set(spellings(Fraction(-2), 0.01))


def test_an_instructors_text_stays_text():
    _, cloze, _, choice = moodle(HOSTILE)
    assert len(gaps(cloze)) == 2
    table, _ = canvas(HOSTILE).iter("item")
    assert table.findtext(".//mattext").count("[blank1]") == 1
    texts = [
        cloze.findtext("questiontext/text"),
        choice.findtext("answer/text"),
        table.findtext(".//mattext"),
    ]
    for text in [*texts, unpacked(HOSTILE, "html")["sheets.html"]]:
        assert "<b>" not in text and "<i>" not in text and AWKWARD in html.unescape(text)


@pytest.mark.parametrize(("target", "suffix"), [("html", "html"), ("latex", "tex")])
def test_sheets_and_their_key_are_separate_files(target, suffix):
    files = unpacked(ASSIGNMENT, target, 2)
    sheets, key = files[f"sheets.{suffix}"], files[f"key.{suffix}"]
    assert "sheet 2" in sheets and "ZEBRA" not in sheets and "x] TD" not in sheets
    assert "sheet 2" in key and "ZEBRA" in key and "x] TD" in key


def test_a_printed_sheet_has_room_for_a_written_answer():
    after = unpacked(ASSIGNMENT, "html")["sheets.html"].partition("Your answer")[2]
    assert len(re.findall("<div>_{40,}</div>", after)) == 8


def test_canvas_finds_the_quiz_and_its_settings_by_the_manifest():
    """By the order that IMS Content Packaging 1.1.3 sets, and the names that Canvas's importer looks for."""
    files = unpacked(ASSIGNMENT, "canvas")
    manifest = ElementTree.fromstring(files["imsmanifest.xml"])
    assert [each.tag.partition("}")[2] for each in manifest] == ["metadata", "organizations", "resources"]
    assert manifest.findtext(".//{*}schema") == "IMS Content"
    quiz, settings = manifest.find("{*}resources")
    names = [each.get("identifier") for each in (manifest, quiz, settings)]
    assert len(set(names)) == 3 and all(re.fullmatch(r"[a-z]\w+", name) for name in names)
    assert quiz.get("type").startswith("imsqti") and quiz[1].get("identifierref") == names[2]
    assert settings.get("type").endswith("learning-application-resource")
    ident = canvas(ASSIGNMENT).find("assessment").get("ident")
    assert settings[0].get("href") == f"{ident}/assessment_meta.xml"


def test_a_variant_that_comes_up_again_is_exported_once():
    world = "{start: A, terminal: [E], transitions: [{from: A, to: E}]}"
    same = f"title: T\nquestions: [{{kind: td0, world: {world}}}]"
    assert [each.get("type") for each in moodle(parse_assignment(same), 5)] == ["category", "cloze"]


@pytest.mark.parametrize(("target", "count"), [("moodle", 15), ("canvas", 15), ("latex", 50)])
def test_several_processes_export_as_one_does(target, count):
    long = assignment_from_data({"title": "T", "questions": [{"kind": "td0"}, *[{"ask": "$x$"}] * 39]})
    alone, shared = (export_assignment(long, target, count, each)[1] for each in (Workers(), Workers(2)))
    if target != "moodle":  # a zip holds the time too
        archives = [zipfile.ZipFile(io.BytesIO(each)) for each in (alone, shared)]
        alone, shared = ([archive.read(name) for name in archive.namelist()] for archive in archives)
    assert alone == shared


@pytest.mark.parametrize("count", [0, 501])
def test_the_number_of_variants_is_bounded(count):
    with pytest.raises(InputError, match="Ask for 1 to 500"):
        export_assignment(ASSIGNMENT, "moodle", count)
