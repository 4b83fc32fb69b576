import shutil

import pytest

from mcpe_engine.lessons.course import SHIPPED, course

LESSONS = course()


def text(app):
    return "\n".join(element.value for element in app.markdown).replace("\u00a0", " ")


def click(app, key):
    app.button(key=f"learn.{key}").click().run()
    assert not app.exception, app.exception[0].stack_trace
    assert not app.error, app.error[0].value
    return app


def place(app):
    return app.session_state.workspace.scene.learn


def test_it_opens_on_the_list_with_a_way_to_continue(open_page):
    app = open_page("learn", learn={"lesson": "batch", "part": "replay", "position": 0.1, "revealed": True})
    assert [b.key for b in app.button if b.key.startswith("learn.open.")] == [
        f"learn.open.{k}" for k in LESSONS
    ]
    assert place(app).lesson is None
    click(app, "continue")
    assert (app.header[0].value, app.select_slider[0].value) == ("Replaying the batch", 0.1)


@pytest.mark.parametrize("notation", ["cs234", "sutton-barto"])
@pytest.mark.parametrize("key", LESSONS)
def test_every_part_asks_before_it_reveals(open_page, key, notation):
    app = open_page("learn", query={"lesson": key}, notation=notation)
    for part in LESSONS[key].parts:
        assert (place(app).lesson, place(app).part) == (key, part.key)
        if part.prediction:
            assert not app.select_slider and not [b for b in app.button if b.key.startswith("learn.in.")]
            click(app, f"choice.{part.prediction.right}")
            assert app.success[0].value.startswith("You predicted it")
            assert [b for b in app.button if b.key.startswith("learn.in.")]
        assert "[[" not in text(app)
        assert ("R_{" if notation == "cs234" else "r_{") not in text(app)
        if part is not LESSONS[key].parts[-1]:
            click(app, "next")
    assert "✓ Done" in [caption.value for caption in click(app, "list").caption]


def test_the_notation_reaches_formulas_and_tables(open_page):
    shown = text(open_page("learn", query={"lesson": "returns"}, notation="sutton-barto"))
    assert r"G_t = R_{t+1} + \gamma\, R_{t+2}" in shown
    assert "Reward Rₜ₊₁" in shown


def test_a_wrong_prediction_is_answered_and_the_slider_recomputes_the_prose(open_page):
    app = click(open_page("learn", query={"lesson": "returns"}), "choice.2")
    assert app.info[0].value == "You said “3”. The answer: **2**"
    app.select_slider[0].set_value(0.9).run()
    assert "**4.24**" in text(app)
    assert place(app).position == 0.9
    assert not click(app, "hide").select_slider


def test_progress_as_this_release_stores_it(open_page):
    stored = {"format": 1, "answers": {"returns/discounting": 1, "returns/value": 99, "batch/ab": "x"}}
    app = open_page("learn", remembered={"learn.progress": stored, "learn.last": [1]})
    assert [c.value for c in app.caption if "done" in c.value] == ["1 of 3 experiments done"]
    assert place(click(app, "open.returns")).part == "value"
    assert click(app, "back").success
    assert not [c for c in click(click(app, "list"), "forget").caption if "done" in c.value]


def test_each_cell_of_the_table_opens_its_experiment(open_page):
    app, seen = open_page("learn", query={"lesson": "side-by-side"}), set()
    for row, (_, cells) in enumerate(LESSONS["side-by-side"].parts[0].grid.rows):
        for column, cell in enumerate(cells):
            click(app, f"cell.{row}.{column}")
            assert (place(app).part, place(app).position) == (cell.part, ("DP", "MC", "TD")[column])
            seen.add(text(app))
            click(app, "table")
    assert len(seen) == 18


@pytest.mark.parametrize("page", ["step", "compare"])
def test_opening_a_scene_and_coming_back_loses_nothing(open_page, page):
    query, mine = {"lesson": "monte-carlo", "part": "interval"}, {"text": "Mine,1"}
    app = click(open_page("learn", query=query, solve=mine, notation="sutton-barto"), "skip")
    app.select_slider[0].set_value(25).run()
    scene = click(app, f"in.{page}").session_state.workspace.scene
    assert (scene.page, scene.world, scene.notation) == (page, "random-walk", "sutton-barto")
    assert scene.solve.text == "Mine,1"
    app.query_params.clear()
    app.switch_page("pages/learn.py").run()
    assert (app.header[0].value, app.select_slider[0].value) == (r"How sure is the average\?", 25)


def test_a_lesson_ends_with_its_practice(open_page):
    app = click(
        open_page("learn", query={"lesson": "batch", "part": "efficiency"}, world="cliff"), "practise"
    )
    scene = app.session_state.workspace.scene
    assert (scene.page, scene.practice.kind, scene.world) == ("practice", "batch", "cliff")


def test_an_unknown_lesson_gets_the_list_and_stays_text(open_page):
    app = open_page("learn", query={"lesson": "![x](y)"})
    assert r"\!\[x\]\(y\)" in app.error[0].value
    assert app.button(key="learn.open.returns")


def test_a_broken_lesson_is_named_and_the_rest_work(open_page, tmp_path, monkeypatch):
    folder = shutil.copytree(SHIPPED, tmp_path / "mine")
    for name, old, new in ("08-batch.md", "{ab}", "{ba}"), ("01-returns.md", "[[total]]", "[[totl]]"):
        (folder / name).write_text((folder / name).read_text("utf-8").replace(old, new), "utf-8")
    monkeypatch.setenv("MCPE_LESSONS", str(folder))
    app = open_page("learn")
    assert [error.value.replace("\\", "")[:40] for error in app.error] == [
        "08-batch.md, line 5: there is no demonst"
    ]
    app.button(key="learn.open.returns").click().run()
    assert "Did you mean [[total]]?" in app.error[0].value.replace("\\", "")
    assert click(app, "next").header[0].value == "The value"


def scenes():
    for lesson in LESSONS.values():
        for part in lesson.parts:
            if demonstration := part.demonstration:
                for position in part.remarks or [demonstration.start]:
                    yield pytest.param(demonstration, position, id=f"{part.key}-{position}")


@pytest.mark.parametrize(("demonstration", "position"), list(scenes()))
def test_each_scene_opens_on_its_page(open_page, demonstration, position):
    for scene in demonstration.run(position).scenes:
        app = open_page(scene.page, **{name: value for name, value in scene if name != "page"})
        assert not app.error, app.error[0].value


@pytest.mark.parametrize(
    ("lesson", "part", "page", "keeps_the_world"),
    [("monte-carlo", "visits", "step", True), ("monte-carlo", "interval", "compare", False)],
)
def test_opening_a_lessons_scene_keeps_the_readers_work(open_page, lesson, part, page, keeps_the_world):
    place = {"lesson": lesson, "part": part}
    own = {"world": {"grid": "S.T"}, "solve": {"text": "Mine,1"}, "notation": "sutton-barto"}
    app = open_page("learn", query=place, learn=place | {"revealed": True}, **own)
    work = app.session_state.workspace
    world = work.scene.world
    app.button(key=f"learn.in.{page}").click().run()
    assert (work.scene.page, work.scene.solve.text, work.scene.notation) == (page, "Mine,1", "sutton-barto")
    assert work.scene.learn.part == part
    assert work.scene.world == world if keeps_the_world else work.earlier_worlds() == [world]
