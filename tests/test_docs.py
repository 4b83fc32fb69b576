"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mcpe_engine import load_problem
from mcpe_engine.cli import cli
from mcpe_engine.documents import load_document
from mcpe_engine.estimators.catalogue import CATALOGUE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def examples(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(blocks(page, language))
    ]


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    listed = dict(CATALOGUE)
    yield
    CATALOGUE.clear()
    CATALOGUE.update(listed)


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code, capsys):
    Path("example.py").write_text(code, encoding="utf-8")
    runpy.run_path(str(Path("example.py").resolve()))
    assert capsys.readouterr().out or "print(" not in code


@pytest.mark.parametrize("session", examples("console"))
def test_commands_run(session):
    for line in session.splitlines():
        prompt, program, *arguments = shlex.split(line, comments=True)
        assert (prompt, program) == ("$", "mcpe")
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        assert result.output


@pytest.mark.parametrize("text", blocks(ROOT / "docs/problems.md", "yaml"))
def test_problem_examples_load(text):
    assert load_problem(load_document(text)).states


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in headings]
