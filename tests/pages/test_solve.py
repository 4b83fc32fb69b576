import re

import pytest

from mcpe_engine.episodes.reading import parse_episodes
from pages.ui.solve.inputs import EXAMPLES


def text_of(app):
    """What the tables and the worked solution say, with a space between cells."""
    bodies = " ".join(element.proto.body for element in app.get("html"))
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", bodies, flags=re.DOTALL).split())


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def scene(app):
    return app.session_state.workspace.scene


def test_it_opens_on_a_solved_example(open_page):
    shown = text_of(open_page("solve"))
    assert "Episode State Reward Next 1 A 1 B" in shown
    assert "First-visit MC 9/2 11/3 Every-visit MC 13/3 11/3" in shown
    assert "V(A) ← 9 / 2 = 9/2" in shown


def test_settings_reach_the_answers(open_page):
    app = open_page("solve", solve={"text": "A,1,B,0", "method": "td0", "numbers": "decimals"})
    app.text_input(key="scene.solve.gamma").set_value("0,9")
    app.text_input(key="scene.solve.alpha").set_value("1")
    app.text_input(key="scene.solve.initial").set_value("B=5").run()
    assert "TD(0), α = 1 5.5 0" in text_of(app)


@pytest.mark.parametrize(("gamma", "answer"), [("0.9", "2.8"), ("9/10", "14/5"), ("0.25", "3/2")])
def test_a_discount_typed_in_tenths_brings_decimals(open_page, gamma, answer):
    app = open_page("solve", solve={"text": "A,1,B,2"})
    app.text_input(key="scene.solve.gamma").set_value(gamma).run()
    assert f"First-visit MC {answer} 2" in text_of(app)
    assert any(each.value.endswith(f"γ = {gamma.replace('0.25', '1/4')}") for each in app.subheader)


@pytest.mark.parametrize("title", EXAMPLES)
def test_an_example_is_solved_and_can_be_undone(open_page, title):
    app = open_page("solve", solve={"text": "Mine,1"})
    press(app, title)
    assert "Answer" in text_of(app)
    assert not app.error
    press(app, "Sample")
    press(app, "Undo")
    assert scene(app).solve.text == "Mine,1"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": "A,1\nB,,C,1"}, "Line 2"),
        ({"text": ""}, "no episodes"),
        ({"gamma": "2"}, "between 0 and 1"),
        ({"alpha": "x"}, "alpha"),
        ({"initial": "Z=1"}, "no such state"),
    ],
)
def test_a_fault_is_named_and_the_input_kept(open_page, fields, cause):
    app = open_page("solve", solve=fields)
    assert cause in app.error[0].value
    assert app.text_area[0].value == scene(app).solve.text


def test_an_ambiguous_reading_is_asked_about(open_page):
    app = open_page("solve", solve={"text": "0,1,5,2,1,7"})
    assert "First-visit" not in text_of(app)
    next(radio for radio in app.radio if radio.label == "Read it as").set_value("state-action-reward").run()
    assert "First-visit MC 12 7" in text_of(app)
    app.text_area[0].set_value("A,3").run()
    assert "First-visit MC 3" in text_of(app)


def test_a_different_answer_is_explained(open_page):
    app = open_page("solve")
    app.text_input(key="solve.mine.A").set_value("4.33")
    press(app, "Explain")
    assert "in place of first" in app.info[0].value
    app.text_input(key="solve.mine.A").set_value("4,5")
    press(app, "Explain")
    assert "right" in app.success[0].value


def test_two_mistakes_or_another_method_may_explain_an_answer(open_page):
    app = open_page("solve", solve={"text": "A,1,B,2,A,4\nB,5", "gamma": "1/2"})

    def explained(a, b):
        app.text_input(key="solve.mine.A").set_value(a)
        app.text_input(key="solve.mine.B").set_value(b)
        press(app, "Explain")
        return app.info[0].value

    assert re.search("two at once.*place of first.*a step early", explained("1.75", "2.25"), re.DOTALL)
    # TD(0) at α = 1/2: A = 1/2, B = 9/8, A = 9/4, B = 49/16.
    assert re.match("That is the answer by another method.* TD", explained("9/4", "49/16"))


@pytest.mark.parametrize("world", ["random-walk", "gridworld-5x5", "blackjack"])
def test_episodes_are_sampled_from_the_world(open_page, world):
    app = open_page("solve", world=world)
    press(app, "Sample")
    assert not app.error
    episodes = parse_episodes(scene(app).solve.text)
    assert len(episodes) == 3
    assert episodes.cut_off.all() == (world == "gridworld-5x5")
    assert (episodes.target_probs is not None) == (world == "blackjack")


def test_open_in_step_carries_the_episodes_and_settings(open_page):
    app = open_page("solve", solve={"text": "A,1,B,2", "gamma": "1/2", "initial": "B=3", "method": "td0"})
    press(app, "Open in Step")
    step = scene(app).step
    assert (step.method, step.episodes) == ("td0:alpha=1/2", "gamma = 0.5\nA,1,B,2\n")
    assert dict(step.initial) == {"B": 3}


def test_a_name_is_no_formula_in_the_table_of_many_states(open_page):
    text = ",".join(['"=1+1",0', *(f"s{i},1" for i in range(12))])
    assert "'=1+1" in list(open_page("solve", solve={"text": text}).dataframe[0].value["State"])


def test_the_fitted_equations_are_in_fractions(open_page):
    shown = text_of(open_page("solve", solve={"method": "batch-td"}))
    assert "V(A) = 7/3 + 1 × ((1/3) × (29/7) + (2/3) × 0) = 26/7" in shown


@pytest.mark.parametrize("page", ["solve", "practice", "learn"])
def test_a_page_that_does_not_use_the_world_does_not_name_it(open_page, page):
    assert "mcpe-world" not in [button.key for button in open_page(page).button]


def test_a_long_fraction_is_rounded_in_the_table_and_whole_in_the_working(open_page):
    shown = text_of(open_page("solve", solve={"text": "A,0,B,0,B,0,B,0,B,0,B,1", "gamma": "0.9"}))
    assert "First-visit MC ≈ 0.5905 " in shown
    assert "59049/100000" in shown
