"""Imports go one way: from pages to the engine, and within it from later stages to earlier ones."""

import ast
from pathlib import Path

import pytest

ENGINE = Path(__file__).parents[1] / "mcpe_engine"
LATER = {
    "stepping",
    "experiments",
    "worked",
    "mistakes",
    "exercises",
    "teaching",
    "lessons",
    "lectures",
    "scenes",
}


def imported_by(folder):
    names = set()
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return [name.split(".") for name in names]


def test_the_engine_is_headless():
    """Only `mcpe app`, which starts Streamlit, may name it."""
    for part in ENGINE.iterdir():
        if part.is_dir() and part.name != "cli":
            assert not {name[0] for name in imported_by(part)} & {"streamlit", "plotly", "pages"}, part.name


@pytest.mark.parametrize(
    ("stage", "forbidden"),
    [("problems", LATER | {"estimators"}), ("episodes", LATER | {"estimators"}), ("estimators", LATER)],
)
def test_a_stage_knows_nothing_of_later_ones(stage, forbidden):
    assert not {name[1] for name in imported_by(ENGINE / stage) if name[0] == "mcpe_engine"} & forbidden
