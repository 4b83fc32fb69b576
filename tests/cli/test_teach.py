import json
import sys
from pathlib import Path

import pytest

from mcpe_engine.cli import main
from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import Handout
from tests.teaching.classes import CANVAS, EVERY_VISIT, TEXT, handed_in


@pytest.fixture
def teach(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("week3.yaml").write_text(TEXT)

    def teach(*arguments):
        monkeypatch.setattr(sys, "argv", ["mcpe", "teach", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or capsys.readouterr().out

    return teach


def test_new_preview_handout_and_export(teach):
    teach("new", "mine.yaml", "--example", "bootstrapping")
    assert "already there" in teach("new", "mine.yaml")
    assert "31/8" not in teach("preview", "mine.yaml")
    assert "31/8" in teach("preview", "mine.yaml", "--key")  # 1/4 (−2 − 1/2) + 3/4 × 6
    link = teach("handout", "week3.yaml", "--url", "https://rl.example.edu/lab/").splitlines()[-1]
    address, _, text = link.partition("?assignment=")
    assert address == "https://rl.example.edu/lab/practice"
    assert links.decode(Handout, text) == links.from_file(Handout, Path("week-3-handout.json").read_bytes())
    assert "overwrite your assignment" in teach("handout", "week3.yaml", "--out", "week3.yaml")
    teach("export", "week3.yaml", "--to", "moodle")
    assert b"<quiz>" in Path("week-3-moodle.xml").read_bytes()


def test_mark_then_fill_in_written_answers_and_mark_again(teach):
    Path("a.json").write_bytes(handed_in("s001", written="Because."))
    Path("b.json").write_bytes(handed_in("s0022", EVERY_VISIT))
    Path("grades.csv").write_bytes(CANVAS.encode())
    command = ("mark", "week3.yaml", ".", "--gradebook", "grades.csv")
    said = teach(*command)
    assert "1 answer to mark by hand" in said and "The nearest without a submission is s002" in said

    sheet = Path("marks/by-hand.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b"3.0,,", b"3.0,2,Good"))
    for _ in range(2):  # the marks by hand outlive the run that reads them
        result = json.loads(teach(*command, "--count", "b.json=s002", "--json"))
        assert {student: each["total"] for student, each in result["marks"].items()} == {"s001": 9, "s002": 5}
    assert [(each["kind"], each["student"]) for each in result["problems"]] == [("Missing", "s003")]
    assert b"s001,u1,RL,4.00,9.00" in Path("marks/gradebook-filled.csv").read_bytes()
    assert "no file or folder called 'nowhere'" in teach("mark", "week3.yaml", "nowhere")
