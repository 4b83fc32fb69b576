import re
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine.errors import InputError
from mcpe_engine.lessons.course import SHIPPED, check, course, explanation, opening
from mcpe_engine.lessons.demos import DEMONSTRATIONS
from mcpe_engine.lessons.figures import Spread
from mcpe_engine.lessons.prose import PLACEHOLDER, Passage, shown
from mcpe_engine.scenes import links
from mcpe_engine.scenes.learn import LearnScene
from mcpe_engine.scenes.scene import Scene

PARTS = [part for lesson in course().values() for part in lesson.parts if part.demonstration]
LESSON = """# Mine

A summary.

## Returns {discounting}

The reward is $[[r_t]]$.

### Predict

What is the return?

- [ ] [[total]]
- [x] [[G0]]

### Explain

It is [[G0]].
"""
TABLE = "\n## Table\n\n| | One |\n|---|---|\n| Claim | [yes](#discounting/0.5) |\n"


def read(folder, text):
    (folder / "01-mine.md").write_bytes(text if isinstance(text, bytes) else text.encode())
    lesson = course(folder)["mine"]
    if isinstance(lesson, InputError):
        raise lesson
    check(lesson)
    return lesson


def test_the_names_in_links_stay_as_they_are():
    assert {key: " ".join(part.key for part in lesson.parts) for key, lesson in course().items()} == {
        "returns": "discounting value endless",
        "dynamic-programming": "sweeps backups",
        "monte-carlo": "visits interval rare-reward",
        "step-sizes": "incremental weights never-settles tracking",
        "bias-variance": "histogram stack overtaking staying-ahead",
        "temporal-difference": "during td-bias reach between",
        "off-policy": "ratios ordinary-weighted infinite-variance",
        "batch": "ab replay efficiency",
        "side-by-side": "the-table no-model continuing aliased converges unbiased before-the-end divergence",
    }


@pytest.mark.parametrize("position", [5, 0.9, "MC", None])
def test_a_place_in_a_lesson_survives_a_link(position):
    scene = Scene(page="learn", learn=LearnScene(lesson="a", part="b", position=position, revealed=True))
    assert links.decode(Scene, links.encode(scene, scene.out_of_sight())) == scene


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.key)
def test_every_position_fills_its_prose_and_opens_a_scene(part):
    demonstration = part.demonstration
    assert demonstration.start in demonstration.positions
    words = opening(part, demonstration.run(demonstration.start), "cs234")
    assert len(set(words.choices)) == len(words.choices)
    for position in demonstration.positions:
        result = demonstration.run(position)
        assert not re.search(r"\[\[|\bnan\b|\binf\b|\de[-+−]\d", explanation(part, position, result, "cs234"))
        pages = [scene.page for scene in result.scenes]
        assert pages and len(set(pages)) == len(pages) and set(pages) <= {"build", "step", "compare"}
        # Any other section that a scene set would replace the reader's work on that page.
        assert all(scene.model_fields_set <= {"page", "world", scene.page} for scene in result.scenes)
        if any(isinstance(figure, Spread) for figure in result.figures):
            assert result.facts.get("runs", result.facts["episodes"]) >= 1000


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.md")), ids=lambda path: path.stem)
def test_no_number_or_reward_symbol_is_typed_into_the_prose(path):
    text = PLACEHOLDER.sub("x", path.read_text(encoding="utf-8"))
    assert not re.search(r"\b[rR]_", text)
    formulas = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.DOTALL)
    assert not re.findall(r"\d\d|\d\.\d+(?!\d*em)", "".join(formulas.findall(text)))
    assert not re.findall(r".{,20}\d", re.sub(r"TD\(0\)|{td0}|\bs\d|1/N|by 1 −", "", formulas.sub("", text)))


def test_the_table_is_the_syllabus_and_each_cell_has_its_own_experiment():
    lesson = course()["side-by-side"]
    grid = lesson.parts[0].grid
    assert [[cell.words.split(",")[0] for cell in cells] for _, cells in grid.rows] == [
        ["no", "yes", "yes"],
        ["yes", "no", "yes"],
        ["no", "yes", "no"],
        ["yes", "yes", "yes"],
        ["not an estimator", "first-visit", "no"],
        ["uses no episodes", "no", "yes"],
    ]
    cells = {(cell.part, cell.position) for _, cells in grid.rows for cell in cells}
    assert len(cells) == 18
    assert all(position in lesson.part(part).remarks for part, position in cells)


def test_one_switch_sets_the_notation():
    passage = Passage("[[r_t]] [[r_t+1]] [[r_T-1]] [[r_t+n-1]] [[r_0]] [[r_t+9]]", "", 1)
    assert passage.filled({}, "cs234") == "r_{t} r_{t+1} r_{T-1} r_{t+n-1} r_{0} r_{t+9}"
    assert passage.filled({}, "sutton-barto") == "R_{t+1} R_{t+2} R_{T} R_{t+n} R_{1} R_{t+10}"


def test_numbers_as_a_reader_sees_them():
    cases = (
        (10000, None),
        (-1.75, None),
        (42.75, "4"),
        (0.946, "%"),
        (6.73e-5, "2"),
        (None, None),
        (-0.0, None),
    )
    assert [shown(*case) for case in cases] == ["10,000", "−1.75", "42.75", "95%", "0.000067", "no data", "0"]


def test_a_number_that_begins_a_line_does_not_begin_a_list():
    assert not re.search(r"^\d+\.", Passage("[[x]]. It is\n[[x]]. So", "", 1).filled({"x": 1}, "cs234"), re.M)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "It is [[G0]]",
            "It is [[G00]]",
            r"line 18: there is no number called \[\[G00\]\]. Did you mean \[\[G0",
        ),
        ("It is [[G0]]", "It is [[G0:x]]", "line 18: cannot read"),
        ("It is [[G0]]", "It is [[G0]", "line 18: a placeholder opens"),
        ("- [ ] [[total]]", "- [ ] [[sum]]", "line 13: there is no number"),
        ("A summary.", "[[G0]]", "line 3: .* Only a part with a demonstration"),
        ("$[[r_t]]$", "$[[r_t]]", "line 7: a formula opens"),
        ("{discounting}", "{discount}", "line 5: there is no demonstration called 'discount'"),
        (" {discounting}", "", "line 5: this part needs a demonstration"),
        ("- [x]", "- [ ]", "line 11: a prediction needs"),
        ("- [ ]", "- [x]", "line 11: a prediction needs"),
        ("### Explain", "### Explan", "line 16: '### Explan' is unknown"),
        ("### Explain", "", "line 5: this part has no '### Explain'"),
        ("# Mine", "# Mine {td}", "line 1: Practice has no topic 'td'"),
        ("# Mine", "Mine", "line 1: a lesson has one title"),
        ("## Table", "## Discounting", "line 20: there is already a part"),
        ("/0.5)", "/0.55)", "line 24: .* is not a link to an experiment"),
        ("#discounting/0.5", "#value/0.5", "the table links to 'value'"),
        ("| Claim |", "| Claim | more |", "line 24: this row has 3 cells"),
        pytest.param("A summary.", "x" * 100_000, "100,000 characters at most", id="long"),
    ],
)
def test_a_broken_edit_names_the_file_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"^01-mine.md.*{message}"):
        read(tmp_path, (LESSON + TABLE).replace(old, new))


def test_a_file_as_windows_saves_it(tmp_path):
    text = LESSON + TABLE
    clean = read(tmp_path, text)
    assert read(tmp_path, text.replace(" ", "\u00a0")) == clean
    assert read(tmp_path, b"\xef\xbb\xbf" + text.replace("\n", " \r\n").encode()) == clean
    with pytest.raises(InputError, match=r"01-mine\.md: The file is not UTF-8"):
        read(tmp_path, text.encode("utf-16"))


def test_an_edit_shows_at_once_and_lessons_go_in_number_order(tmp_path):
    read(tmp_path, LESSON)
    assert read(tmp_path, LESSON.replace("# Mine", "# Still mine")).title == "Still mine"
    for name in "100-last.md", "20-next.md", "21-next.md":
        (tmp_path / name).write_text(LESSON)
    lessons = course(tmp_path)
    assert list(lessons) == ["mine", "next", "21-next.md", "last"]
    assert "another lesson is called 'next'" in str(lessons["21-next.md"])


@given(st.integers(0, 240), st.integers(0, 30), st.text("#[]{}$|-x \n:%r_t+1()/", max_size=8))
def test_any_edit_gives_a_lesson_or_a_message(tmp_path_factory, start, length, inserted):
    text = LESSON + TABLE
    with suppress(InputError):
        assert read(tmp_path_factory.mktemp("edit"), text[:start] + inserted + text[start + length :]).parts


def test_the_command_checks_a_folder(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "mcpe_engine", "lessons", str(tmp_path), *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    read(tmp_path, LESSON)
    assert "discounting: gamma = 0.5;" in run("--numbers").stdout
    assert "does not exist yet" in run("--copy").stderr
    (tmp_path / "02-bad.md").write_text(LESSON.replace("[[total]]", "[[totl]]"))
    failed = run()
    assert failed.returncode and "02-bad.md, line 13" in failed.stderr and "Traceback" not in failed.stderr


def test_every_demonstration_is_in_a_lesson():
    assert {part.key for part in PARTS} == set(DEMONSTRATIONS)
