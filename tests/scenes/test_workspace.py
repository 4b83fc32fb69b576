import json

import pytest

from mcpe_engine.errors import InputError
from mcpe_engine.problems.spec import GridSpec
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.workspace import MAX_EARLIER_WORLDS, MAX_VALUE_CHARACTERS, Report, Workspace


def painted(name):
    return GridSpec(name=name, grid="S.G", cells={"G": {"terminal": True}})


def opened(shared=None, tab=None):
    work = Workspace()
    work.receive(Report(shared=shared or {}, tab=tab))
    return work


def written(work):
    return {key: text for key, (_, text) in work.unsaved.items()}


def earlier(work):
    return [world.name for world in work.earlier_worlds()]


def test_only_what_changed_is_written_and_it_comes_back():
    work = opened()
    work.edit(work.scene.changed(seed=work.scene.seed))
    work.remember("nothing", None)
    assert written(work) == {}
    work.edit(work.scene.changed(world=painted("maze"), seed=5))
    work.remember("answers", {"q1": "3/4"})
    assert set(written(work)) == {"scene.world", "scene.seed", "answers"}
    again = opened(written(work))
    assert again.scene == work.scene
    assert again.recall("answers") == {"q1": "3/4"}


def test_one_unreadable_field_costs_no_other():
    work = opened({"scene.seed": "7", "scene.step": "{", "scene.world": '"gym:Taxi-v3"', "answers": "}"})
    assert work.scene == Scene(seed=7)
    assert work.recall("answers", "none") == "none"
    assert written(work) == {}


def test_a_report_does_not_undo_a_write_that_is_still_on_its_way():
    work = opened()
    work.remember("a", 1)
    work.remember("b", 1)
    work.receive(Report(shared={"a": "2", "b": "0"}, workspace=work.id, saved=1))
    assert (work.recall("a"), work.recall("b")) == (2, 1)
    work.receive(Report(shared={}, workspace="one from before a restart", saved=99))
    assert work.recall("b") == 1


def test_an_own_world_is_kept_when_replaced_but_not_at_each_stroke():
    work = opened()
    for name in ("sketch", "maze"):
        work.edit(work.scene.changed(world=painted(name)))
    assert earlier(work) == []
    before = work.scene
    work.replace(Scene(world=painted("linked")))
    assert work.scene_before() == before
    work.edit(work.scene.changed(world=painted("linked, then edited")))
    work.edit(work.scene.changed(world="cliff"))
    assert earlier(work) == ["linked, then edited", "maze"]


def test_no_number_of_links_pushes_out_an_own_world():
    work = opened()
    work.edit(work.scene.changed(world=painted("maze")))
    for number in range(30):
        work.replace(Scene(world=painted(str(number))))
    assert earlier(work) == ["maze"]


def test_the_oldest_own_world_is_still_ones_own_when_taken_back():
    work = opened()
    for number in range(MAX_EARLIER_WORLDS + 1):
        work.replace(Scene())
        work.edit(work.scene.changed(world=painted(str(number))))
    work.replace(Scene(world=work.earlier_worlds()[-1]))
    work.replace(Scene())
    assert earlier(work)[0] == "0"


def test_another_tabs_world_is_kept_when_this_tab_paints():
    work = opened({"scene.world": painted("theirs").model_dump_json()}, tab={})
    work.edit(work.scene.changed(world=painted("mine")))
    assert earlier(work) == ["theirs"]


def test_what_is_kept_is_bounded():
    work = opened()
    for number in range(30):
        work.edit(work.scene.changed(world=painted(str(number))))
        work.replace(Scene())
    assert earlier(work) == [str(number) for number in range(29, 29 - MAX_EARLIER_WORLDS, -1)]
    with pytest.raises(InputError, match="too large"):
        work.remember("essay", "x" * MAX_VALUE_CHARACTERS)


def test_a_scene_from_elsewhere_leaves_the_other_pages_alone():
    mine = Scene().changed(solve={"text": "X,1"}, step={"method": "every-visit"}, seed=3)
    shown = mine.showing(Scene(page="step", world="cliff"))
    assert (shown.solve, shown.step, shown.seed) == (mine.solve, Scene().step, 0)
    # A checked copy, a saved lecture and a textbook figure name every section, and still change only one.
    shown = mine.showing(Scene().changed(page="compare"))
    assert (shown.solve, shown.step) == (mine.solve, mine.step)


def test_typed_episodes_from_elsewhere_leave_the_world_and_the_seed():
    mine = Scene(world=painted("maze"), seed=3)
    shown = mine.showing(Scene().changed(step={"episodes": "A,1"}))
    assert (shown.world, shown.seed, shown.step.episodes) == (mine.world, 3, "A,1")


@pytest.mark.parametrize("page", ["learn", "practice", "solve"])
def test_a_link_to_a_page_that_shows_no_world_leaves_the_readers(page):
    sent = Scene(page=page, world="cliff")
    received = links.decode(Scene, links.encode(sent, sent.out_of_sight()))
    assert Scene(world=painted("maze")).showing(received).world == painted("maze")


def test_another_world_starts_at_its_first_episode_unless_told_otherwise():
    scene = Scene().changed(step={"episode": 9, "method": "every-visit"})
    assert scene.changed(world="cliff").step == Scene().changed(step={"method": "every-visit"}).step
    assert scene.changed(world="cliff", step={"episode": 2}).step.episode == 2
    assert scene.changed(world=scene.world).step.episode == 9


def test_what_an_earlier_release_left_in_the_browser_still_opens():
    world = {"format": 1, "gamma": 0.5, "grid": "S.G\n", "cells": {"G": {"terminal": True}}}
    work = opened({"scene.world": json.dumps(world), "scene.notation": '"sutton-barto"'})
    assert (work.scene.world.gamma, work.scene.world.rows, work.scene.notation) == (
        0.5,
        ["S.G"],
        "sutton-barto",
    )
