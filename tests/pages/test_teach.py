import json

import plotly.graph_objects as go
import pytest

from mcpe_engine.problems.loading import spec_of
from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import assignment_data, assignment_from_data, read_assignment
from mcpe_engine.teaching.examples import EXAMPLES
from pages.ui import work
from pages.ui.teach.outcome import mistakes_chart
from tests.teaching.classes import ASSIGNMENT, TEXT, edited

DRAFT = {"teach.draft": assignment_data(ASSIGNMENT)}


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def draft_of(app):
    assert not app.exception
    return assignment_from_data(app.session_state.workspace.recall("teach.draft"))


@pytest.mark.parametrize("stage", ["Write", "Preview", "Hand out", "Mark", "Export"])
def test_every_stage_opens_on_a_ready_assignment(open_page, stage):
    app = open_page("teach", remembered={"teach.stage": stage})
    assert app.session_state["teach.stage"] == stage
    assert not app.error
    assert draft_of(app).points == 20


@pytest.mark.parametrize("name", EXAMPLES)
def test_looking_through_the_forms_changes_nothing(open_page, name):
    assignment = read_assignment(EXAMPLES[name])
    app = open_page("teach", remembered={"teach.draft": assignment_data(assignment)})
    for place in range(len(assignment.questions)):
        app.button(f"teach-question-{place}").click().run()
        assert not app.error
        assert draft_of(app) == assignment


def test_forms_edit_move_remove_and_undo(open_page):
    app = open_page("teach", remembered=DRAFT)
    labelled(app.selectbox, "Kind").set_value("td0").run()
    labelled(app.text_input, "α").set_value("1/4").run()
    assert draft_of(app).questions[0].alpha == "1/4"
    labelled(app.selectbox, "Kind").set_value("first-visit").run()
    assert draft_of(app) == ASSIGNMENT
    app.button("teach-question-1").click().run()
    labelled(app.selectbox, "Right answer").set_value("Neither").run()
    labelled(app.button, "Move up").click().run()
    assert draft_of(app).questions[0].right == "Neither"
    labelled(app.button, "Remove").click().run()
    assert len(draft_of(app).questions) == 2
    labelled(app.button, "Undo remove").click().run()
    assert draft_of(app).questions[0].right == "Neither"


def test_the_world_from_build_is_copied_into_a_question(open_page):
    own = spec_of("ab").edited(name="Mine", gamma=0.5)
    draft = {"title": "T", "questions": [{"kind": "td0", "world": "random-walk"}]}
    app = open_page("teach", world=own, remembered={"teach.draft": draft})
    labelled(app.selectbox, "World").set_value("(built)").run()
    assert draft_of(app).questions[0].world == own


@pytest.mark.parametrize("world", ["cliff", spec_of("ab").edited(name="Mine")])
def test_a_new_question_on_a_world_starts_on_the_instructors_own_if_there_is_one(open_page, world):
    app = open_page("teach", world=world, remembered=DRAFT)
    app.menu_button("teach-add").click("On a world").run()
    assert draft_of(app).questions[-1].world == ("random-walk" if world == "cliff" else world)


def test_faulty_yaml_is_kept_and_is_not_handed_out(open_page):
    app = open_page("teach", remembered=DRAFT)
    app.toggle[0].set_value(True).run()
    app.text_area[0].set_value(TEXT + "  - {kind: td}").run()
    assert "not a kind of question" in app.error[0].value
    assert draft_of(app) == ASSIGNMENT
    kept = DRAFT | {"teach.yaml": app.session_state.workspace.recall("teach.yaml")}
    assert open_page("teach", remembered=kept).text_area[0].value.endswith("{kind: td}")
    assert open_page("teach", remembered=kept | {"teach.stage": "Hand out"}).error
    app.text_area[0].set_value(TEXT.replace("Why?", "How?")).run()
    assert draft_of(app) == edited("Why?", "How?")


def test_a_formula_that_will_not_be_typeset_is_pointed_out_until_it_is_mended(open_page):
    app = open_page("teach", remembered={"teach.draft": assignment_data(edited("Why?", r"Why $\gama$?"))})
    assert "Unknown command" in app.warning[0].value
    app.button("teach-question-2").click().run()
    labelled(app.text_area, "Question").set_value(r"Why $\gamma$?").run()
    assert not app.warning
    assert any(r"Why $\gamma$" in each.value for each in app.markdown)


def test_the_server_keeps_no_export_outside_its_session(open_page):
    app = open_page("teach", remembered=DRAFT | {"teach.stage": "Export"})
    _, (token, (content,)) = app.session_state["teach.export"]
    assert b"ZEBRA" in content
    assert work._jobs.find(token, "anyone").result is True


def test_starting_another_keeps_the_last_one(open_page):
    app = open_page("teach", remembered=DRAFT)
    labelled(app.button, "A new assignment").click().run()
    assert draft_of(app).title == "Homework"
    labelled(app.button, "Earlier: Week 3").click().run()
    assert draft_of(app) == ASSIGNMENT


def test_what_share_sends_does_not_depend_on_the_draft(open_page):
    apps = [open_page("teach", remembered=DRAFT), open_page("teach")]
    assert len({links.encode(app.session_state.workspace.scene) for app in apps}) == 1
    assert not any(app.query_params for app in apps)


def test_two_students_on_one_computer_keep_their_own_answers(open_page):
    app = open_page("practice", query={"assignment": links.encode(ASSIGNMENT.handout())})

    def sign_in(student):
        labelled(app.text_input, "Your student ID").set_value(student)
        labelled(app.button, "Start").click().run()

    sign_in("  ")
    assert "Type your student ID" in app.error[0].value
    sign_in("s001")
    labelled(app.text_input, "V(A)").set_value("7").run()
    for student, value in (("s002", ""), (" S001", "7")):
        labelled(app.button, "Not your ID?").click().run()
        sign_in(student)
        assert labelled(app.text_input, "V(A)").value == value


def test_answers_saved_by_another_tab_are_taken_up_and_not_undone(open_page):
    app = open_page("practice", query={"assignment": links.encode(ASSIGNMENT.handout())})
    labelled(app.text_input, "Your student ID").set_value("s001")
    labelled(app.button, "Start").click().run()
    labelled(app.text_input, "V(A)").set_value("7").run()
    kept = app.session_state.workspace
    (name,) = kept.recall("assignments")
    newer = json.loads(json.dumps(kept.recall(f"answers.{name}")).replace('"7"', '"8"'))
    kept.remember(f"answers.{name}", newer)
    assert labelled(app.run().text_input, "V(A)").value == "8"
    assert kept.recall(f"answers.{name}") == newer


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"assignment": links.encode(ASSIGNMENT.handout())[:-9]}, "cut off"),
        ({"handout": "x"}, "another browser"),
    ],
)
def test_an_assignment_that_cannot_be_opened_says_why(open_page, query, message):
    assert message in open_page("practice", query=query).error[0].value


def test_the_chart_of_mistakes_is_a_valid_figure_with_a_table():
    chart = mistakes_chart([("One", 3), ("Two", 1)])
    assert go.Figure(chart.figure).data[0].x == (3, 1)
    assert chart.table() == [["Mistake", "Students"], ["One", 3], ["Two", 1]]
