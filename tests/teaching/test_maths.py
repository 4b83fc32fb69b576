"""An instructor's maths is typeset everywhere, and can bring no markup, request or command with it."""

import html
import io
import re
import shutil
import subprocess
import zipfile
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.teaching.assignment import assignment_from_data, parse_assignment
from mcpe_engine.teaching.handing_out import maths_notes
from mcpe_engine.teaching.maths import Prose, html_file, latex_file, prose, written
from mcpe_engine.teaching.reports import feedback_zip
from mcpe_engine.worked.document import Document
from tests.teaching.classes import MATHS, handed_in, marked
from tests.teaching.test_exports import canvas, gaps, moodle, unpacked

G_T = "<math><msub><mi>G</mi><mi>t</mi></msub></math>"
UNSOUND = [
    r"\href{http://example.org}{x}",
    r"\includegraphics{x.png}",
    r"\input{secret}",
    r"x % \input{secret}",
    r"x \\% \input{secret}",
    r"\def\a{\input{secret}}",
    r"\newcommand{\a}{x}\a",
    r"^^5cinput{secret}",
    r"\text{^^5cinput{secret}}",
    r"\text{\input{secret}}",
    r"\color{\input{secret}}x",
    r"\csname input\endcsname{secret}",
    r"\begin{align*}a&=b\end{align*}",
    r"\eqref{a}",
    r"\end{document}",
    r"x\) \(y",
    r"\frac{1",
    "x" * 501,
]


def shown(text):
    return "|".join(
        written(line.text, str, lambda formula: ("⟦{}⟧" if formula.display else "⟨{}⟩").format(formula.tex))
        for line in prose(text)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Give $G_t$, and $V$.", "Give ⟨G_t⟩, and ⟨V⟩."),
        ("It pays $5, or $2.", "It pays $5, or $2."),
        ("From $5-$10 at rate $r$", "From $5-$10 at rate ⟨r⟩"),
        (r"A \$5 fee, in US\$", "A $5 fee, in US$"),
        ("So\n$$\na =\nb\n$$\nholds", "So|⟦a = b⟧|holds"),
        ("$a\nb$", "$a|b$"),
        (r"$$\begin{aligned}a&=b\end{aligned}$$", r"⟦\begin{aligned}a&=b\end{aligned}⟧"),
        (r"$5\%$", r"⟨5\%⟩"),
        (r"$\gama$ and $\gamma$", r"$\gama$ and ⟨\gamma⟩"),
    ],
)
def test_what_is_a_formula(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize("tex", UNSOUND)
def test_an_unsound_formula_stays_text_and_the_instructor_is_told(tex):
    assert shown(f"${tex}$") == f"${tex}$"
    assert not re.search(r"\\(input|def|href)", latex_file(Document("", prose(f"${tex}$"))))
    (note,) = maths_notes(assignment_from_data({"title": "T", "questions": [{"ask": f"${tex}$"}]}))
    assert note.startswith("Question 1: $") and "shown as it was typed" in note


@pytest.mark.parametrize("command", ["alpha", "beta", "tau", "rho", "frac12", "varphi", "epsilon"])
def test_a_backslash_that_yaml_took_is_noticed(command):
    (note,) = maths_notes(parse_assignment(f'title: T\nquestions: [{{ask: "Give $\\{command}$"}}]'))
    assert "single quotes" in note


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes = set(), set()
        self.feed(text.partition("</h1>")[2])

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}


@given(st.lists(st.sampled_from([*'$${}<>"& x', r"\text{", r"\color{", "<img src=x>", r"\mathrm{", "\\"])))
def test_no_text_becomes_a_tag_other_than_mathml(parts):
    found = Tags(html_file(Document("", prose(f"${''.join(parts)}$"))))
    assert all(tag in ("div", "p") or re.fullmatch("m(ath|i|n|o|row|text|space)", tag) for tag in found.tags)
    assert not found.attributes & {"src", "href"}


def test_only_the_instructors_own_words_hold_maths():
    assert written("$x$", str, repr) == "$x$" != written(Prose("$x$"), str, repr)
    sheets = unpacked(MATHS, "html")["sheets.html"]
    assert "$s$, 1, B" in sheets  # a state's name
    results = marked(
        {"a.json": handed_in("s001", choice="$V$", written="$y_t$", assignment=MATHS)}, None, MATHS
    )
    page = zipfile.ZipFile(io.BytesIO(feedback_zip(results))).read("s001-feedback.html").decode()
    assert "Your answer: $y_t$" in page
    assert "Your answer: <math><mi>V</mi></math>" in page and f"Right answer: {G_T}" in page


def test_printed_sheets_hold_mathml():
    files = unpacked(MATHS, "html")
    assert f"Recall {G_T}" in files["sheets.html"] and f"[ ] {G_T}" in files["sheets.html"]
    assert '<math display="block">' in files["sheets.html"] and "costs $5 or $2" in files["sheets.html"]
    assert f"[x] {G_T}" in files["key.html"] and f"Solution: It is {G_T}" in files["key.html"]


def test_the_course_systems_get_the_delimiters_that_they_typeset():
    _, cloze, _, choice, _, _ = moodle(MATHS)
    table, single, _ = canvas(MATHS).iter("item")
    assert len(gaps(cloze)) == 2
    for text in (cloze.findtext("questiontext/text"), table.findtext(".//mattext")):
        assert r"Recall \(G_t\)" in text and r"$$\mathbb{E}[G_{t+1}] < γ$$" in html.unescape(text)
    assert choice.findtext("answer/text") == single.findtext(".//response_label//mattext") == r"\(G_t\)"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_sheets_compile(tmp_path):
    key = unpacked(MATHS, "latex")["key.tex"]
    assert r"x] \(G_t\)" in key and r"\[\mathbb{E}[G_{t+1}] <" in key
    (tmp_path / "key.tex").write_text(key, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "key.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
