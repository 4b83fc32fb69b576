import pytest

from mcpe_engine.exercises.kinds import KINDS, generate
from tests.exercises import by_hand

NAME = "first-visit-easy-0"


def fill(app, cells, name=NAME):
    for cell, text in by_hand.typed(cells).items():
        widgets = app.radio if cell in ("method", "reason") else app.text_input
        widgets(key=f"{name}.{cell}").set_value(text)


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception, app.exception[0].stack_trace


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def progress(app):
    return app.session_state.workspace.recall("practice.progress")


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_can_be_answered(open_page, kind):
    app = open_page("practice", practice={"kind": kind, "difficulty": "hard", "variant": 7})
    fill(app, by_hand.SOLVERS[kind](generate(kind, "hard", 7).question), f"{kind}-hard-7")
    press(app, "Check")
    assert app.success
    press(app, "Solution")
    assert progress(app)["topics"] == {kind: {"tried": 1, "right": 1}}


def test_a_wrong_answer_has_its_mistake_named_and_a_correction_does_not_count_as_first_time(open_page):
    app, question = open_page("practice"), generate("first-visit", "easy", 0).question
    fill(app, by_hand.table(question, "every"))
    press(app, "Check")
    assert "Likely mistake: Every-visit in place of first-visit" in app.warning[0].value.replace("\\", "")
    assert app.text_input(key=f"{NAME}.N(B)").label == "N(B), wrong"
    fill(app, by_hand.table(question))
    assert app.run().text_input(key=f"{NAME}.N(B)").label == "N(B)"
    press(app, "Check")
    assert app.success
    assert progress(app)["topics"]["first-visit"] == {"tried": 1, "mistakes": {"every-for-first": 1}}


def test_hints_come_one_at_a_time_and_the_solution_only_when_asked(open_page):
    app = open_page("practice")
    for number in (1, 2, 3):
        assert f"Hint {number}" not in html(app)
        press(app, "Hint")
        assert f"Hint {number}" in html(app)
    assert app.button(key="practice-Hint").disabled
    assert "After episode 1" not in html(app)
    press(app, "Solution")
    assert "After episode 1" in html(app)
    assert progress(app)["topics"]["first-visit"] == {"tried": 1}


def test_an_empty_check_costs_nothing(open_page):
    app = open_page("practice")
    press(app, "Check")
    assert "Give an answer first" in app.info[0].value
    assert "topics" not in progress(app)


def test_next_gives_a_fresh_question_and_each_topic_keeps_its_answers(open_page):
    app = open_page("practice")
    app.text_input(key=f"{NAME}.N(A)").set_value("2").run()
    app.selectbox(key="scene.practice.kind").set_value("td0").run()
    app.selectbox(key="scene.practice.kind").set_value("first-visit").run()
    assert app.text_input(key=f"{NAME}.N(A)").value == "2"
    press(app, "Next")
    variant = app.session_state.workspace.scene.practice.variant
    assert variant != 0
    assert app.text_input(key=f"first-visit-easy-{variant}.N(A)").value == ""


def test_the_notation_switch_reaches_the_question(open_page):
    app = open_page("practice", notation="sutton-barto", practice={"kind": "returns"})
    assert "Rₜ₊₁" in [text.value for text in app.text]


def test_progress_saved_by_the_first_release_opens_and_can_be_cleared(open_page):
    saved = {
        "format": 1,
        "topics": {"first-visit": {"tried": 4, "right": 3, "mistakes": {"last-visit": 1}}},
        "attempts": {NAME: {"answers": {"N(A)": "2"}, "checked": {"N(A)": "2"}, "hints": 1, "counted": True}},
    }
    app = open_page("practice", remembered={"practice.progress": saved})
    assert "3 of 4" in html(app)
    assert "Hint 1" in html(app)
    assert any("earliest in time" in caption.value for caption in app.caption)
    assert app.text_input(key=f"{NAME}.N(A)").label == "N(A), right"
    press(app, "Clear my progress")
    assert "3 of 4" not in html(app)


@pytest.mark.parametrize("saved", ["text", {"topics": {"td0": {"tried": "many"}}}])
def test_damaged_progress_does_not_stop_the_page(open_page, saved):
    assert open_page("practice", remembered={"practice.progress": saved}).text_input


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "bias-variance"])
def test_the_replay_opens_in_step_and_keeps_the_question(open_page, kind):
    practice = {"kind": kind, "difficulty": "hard", "variant": 3}
    app = open_page("practice", world="cliff", seed=7, practice=practice, solve={"text": "X,1"})
    press(app, "Solution")
    press(app, "Replay in Step")
    scene = app.session_state.workspace.scene
    assert not app.error
    assert (scene.page, dict(scene.practice), scene.solve.text) == ("step", practice, "X,1")
    assert scene.step.method == generate(kind, "hard", 3).key.replay().step.method
    assert (scene.world, scene.seed) == ("cliff", 7) or kind in ("dp", "which-method")


def test_where_several_mistakes_fit_they_are_alternatives_and_none_is_held_against_the_student(open_page):
    app = open_page("practice")
    app.text_input(key=f"{NAME}.N(A)").set_value("1")
    press(app, "Check")
    feedback = app.warning[0].value.replace("\\", "")
    assert " Or: " in feedback
    assert feedback.endswith("Left empty: 5 cells.")
    assert progress(app)["topics"]["first-visit"] == {"tried": 1}
