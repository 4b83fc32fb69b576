import pytest

from mcpe_engine.errors import InputError
from tests.stepping.replaying import ask, opened, replayed, scene_of

RIGHTWARDS = {
    "episode": 0,
    "start": "C",
    "moves": [("right", "D", 0), ("right", "E", 0), ("right", "Right", 1)],
}


def test_a_steered_episode_is_marked_and_learnt_from_and_the_rest_are_sampled_as_before():
    scene = scene_of(steered=[RIGHTWARDS])
    chunks, names = ask(scene, round=0), opened(scene)["overview"]["drawing"]["names"]
    assert [chunk["origin"] for chunk in chunks[:2]] == ["steered", "sampled"]
    values = dict(zip(names, replayed(scene, 1)["V"], strict=True))
    assert [values[name] for name in "ABCDE"] == [None, None, 1, 1, 1]
    assert chunks[1]["episode"] == ask(scene_of(), round=0)[1]["episode"]


def test_a_jump_past_a_steered_episode_learns_from_it_too():
    scene = scene_of(method="td0", steered=[RIGHTWARDS | {"episode": 3}])
    jumped = ask(scene, round=40)[0]["sides"][0]["tables"]["V"]
    assert jumped == replayed(scene, 40)["V"]
    assert jumped != ask(scene_of(method="td0"), round=40)[0]["sides"][0]["tables"]["V"]


@pytest.mark.parametrize(
    "wrong", [{"start": "A"}, {"moves": [("right", "E", 0)]}, {"moves": [("right", "D", 5)]}]
)
def test_what_cannot_happen_is_refused(wrong):
    with pytest.raises(InputError, match="Steered episode 1"):
        opened(scene_of(steered=[RIGHTWARDS | wrong]))


def test_only_the_policy_s_action_is_offered_and_arrows_reach_its_slips():
    scene = scene_of("aima-4x3")
    drawing = opened(scene)["overview"]["drawing"]
    offered = ask(scene, "moves", round=0)["moves"][drawing["names"].index("r2c0")]
    read = {
        (drawing["actions"][a], drawing["names"][to], arrow, chance) for a, to, _, arrow, _, chance in offered
    }
    assert read == {("up", "r1c0", "up", "0.8"), ("up", "r2c1", "right", "0.1"), ("up", "r2c0", None, "0.1")}
