import re
import shutil
import subprocess
from fractions import Fraction
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.episodes.model import from_pairs
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.problems.loading import load_problem
from mcpe_engine.solving import applicable_methods
from mcpe_engine.worked.document import Document, Heading, Listing, Paragraph, Table, Working, as_text
from mcpe_engine.worked.html import as_html
from mcpe_engine.worked.latex import as_latex, escape
from mcpe_engine.worked.solution import combined, worked_solution

OFF_POLICY = "A,l,π=1,b=1/2,1,B,l,π=1/4,b=1/2,-2,A,l,π=1,b=1/2,3\nB,r,π=0,b=1/2,5"
NAMES = [r"\input{x}", "50% & $_#^~", "<b>é</b>", "[a]", "*", "状態", "ǖß", "1/2", "^^41"]


def equations(document):
    return [line for block in document.blocks if isinstance(block, Working) for line in block.equations]


def tables(document):
    return [[list(row) for row in block.rows] for block in document.blocks if isinstance(block, Table)]


def every_method():
    episodes = parse_episodes(OFF_POLICY)
    methods = [*applicable_methods(episodes, {"alpha": "1/2"}), "batch-td:replay=summed"]
    return [
        worked_solution(episodes, method, 0.5) for method in [*methods, "batch-mc:replay=resampled,passes=2"]
    ]


def test_every_visit_is_worked_out_in_full():
    document = worked_solution(parse_episodes("A,1,B,2,A,4"), "every-visit", 0.5)
    assert [line.rpartition("= ")[2] for line in equations(document)[:3]] == ["4", "4", "3"]
    assert equations(document)[-3:] == ["N(A) ← 1 + 1 = 2", "G(A) ← 3 + 4 = 7", "V(A) ← 7 / 2 = 7/2"]
    assert tables(document) == [
        [["A", "2", "7", "7/2"], ["B", "1", "4", "4"]],
        [["A", "2", "7/2 = 3.5"], ["B", "1", "4"]],
    ]


def test_a_state_not_yet_seen_has_no_data():
    assert tables(worked_solution(parse_episodes("A,1\nB,2"), "first-visit"))[0][1] == [
        "B",
        "0",
        "0",
        "no data",
    ]


def test_initial_values_by_state_are_stated_and_used():
    document = worked_solution(parse_episodes("A,1,B,cut off"), "td0:alpha=1", 0.9, {"B": 10})
    assert "V(B) = 10" in as_text(document)
    assert tables(document)[-1] == [["A", "1", "10"], ["B", "0", "10"]]


def test_batch_td_shows_its_model():
    model, answer = tables(worked_solution(parse_episodes("A,0,B,0\nB,1 ×6\nB,0"), "batch-td"))
    assert model == [["A", "1", "0", "B: 1"], ["B", "8", "3/4", "terminal: 1"]]
    assert [row[-1] for row in answer] == ["3/4 = 0.75", "3/4 = 0.75"]


def test_a_sweep_is_worked_out():
    # Sutton & Barto, Figure 4.1: beside a corner, the second sweep gives −1.75.
    assert ["r0c1", "−7/4 = −1.75"] in tables(worked_solution(load_problem("gridworld-4x4"), "dp:sweeps=2"))[
        -1
    ]


def test_monte_carlo_says_why_a_cut_off_episode_has_no_solution():
    document = worked_solution(parse_episodes("A,1,B,cut off"), "first-visit")
    assert not equations(document)
    assert "complete returns" in as_text(document)


def test_a_long_listing_stops_but_the_answer_uses_everything():
    document = worked_solution(from_pairs([[("A", k)] for k in range(1001)]), "first-visit", most_events=10)
    assert len(equations(document)) == 5 * 4
    assert tables(document)[-1] == [["A", "1,001", "500"]]
    assert "listing stops" in as_text(document)
    assert "Shown in decimals" in as_text(document)


def test_long_fractions_on_the_way_turn_to_decimals():
    episodes = from_pairs([[("A", 0)] * 40])
    assert "on the way" in as_text(worked_solution(episodes, "td-lambda:lambda=0.99", 0.99))


@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from("AB"), st.integers(-3, 3)), min_size=1, max_size=3),
        min_size=1,
        max_size=2,
    )
)
def test_the_arithmetic_that_is_written_out_is_true(pairs):
    for method in ("every-visit", "incremental", "constant-alpha:alpha=1/3", "td0:alpha=1/2,initial=1"):
        for line in equations(worked_solution(from_pairs(pairs), method, 0.5)):
            *_, written, result = re.split("[=←]", line.replace("−", "-").replace("×", "*"))
            exact = re.sub(r"\d+", r"Fraction(\g<0>)", written)
            assert eval(exact, {"Fraction": Fraction}) == Fraction(result.strip()), line


def test_every_method_has_working_and_an_answer():
    for document in every_method():
        assert equations(document), document.title
        assert [row[0] for row in tables(document)[-1]] == ["A", "B"]


def test_names_stay_text_in_html():
    markup = '<img src="x">'
    blocks = [Heading(markup), Paragraph(markup), Listing([markup]), Working([markup], markup)]
    texts = []

    class Reader(HTMLParser):
        def handle_data(self, data):
            texts.append(data)

    Reader().feed(as_html(Document(markup, [*blocks, Table([markup] * 2, [[markup] * 2], markup)])))
    assert texts.count(markup) == 12


@given(st.text())
def test_escaped_latex_is_ascii_with_balanced_braces(text):
    bare = re.sub(r"\\.", "", escape(text))
    assert bare.isascii()
    assert bare.count("{") == bare.count("}")
    assert not set("%#&") & set(bare)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(tmp_path):
    usual = every_method()
    assert "U+" not in as_latex(combined("", usual))
    awkward = worked_solution(from_pairs([[(name, 0.5) for name in NAMES]]), "first-visit")
    (tmp_path / "all.tex").write_text(as_latex(combined("All & more", [*usual, awkward])))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout[-2000:]
    assert "Missing character" not in (tmp_path / "all.log").read_text(errors="replace")
