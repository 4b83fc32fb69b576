import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import estimate
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import parse_method
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.variations import varied
from mcpe_engine.stepping.serving import recording
from tests.stepping.replaying import ask, chunks_of, opened, replayed, scene_of

EPISODES, PASSES = 3, 2
METHODS = [
    *(name for name in CATALOGUE if name != "dp"),
    "constant-alpha:visit=first,initial=2",
    "td0:alpha=1/n,initial=-1",
    "n-step:n=2",
    "td-lambda:trace=replacing",
    "weighted-is:visit=every",
    f"dp:sweeps={EPISODES}",
    f"dp:sweep=in-place,sweeps={EPISODES}",
    *(
        f"{name}:replay={replay},alpha=0.01,passes={PASSES}"
        for name in ("batch-mc", "batch-td")
        for replay in ("summed", "resampled")
    ),
]
OFF_POLICY = varied("aima-4x3", policy="epsilon-greedy:0.2", behaviour="epsilon-greedy:0.5")
WORLDS = ["random-walk", "aliased", "ab", OFF_POLICY]


def assert_replay_is_the_untraced_result(world, seed, methods):
    scene = scene_of(world, seed, method=methods[0], beside=(*methods, None)[1], batch=EPISODES)
    overview, problem = opened(scene)["overview"], build_problem(world)
    first, later = overview["strides"]
    passes = overview["unit"] == "pass"
    behaviour = any(parse_method(method).rule.off_policy for method in methods)
    episodes = sample_episodes(problem, EPISODES, seed=seed, behaviour=behaviour)
    for side, method in enumerate(map(parse_method, methods)):
        if method.unit == "sweep":
            expected = estimate(problem, method.with_values(sweeps=PASSES if passes else EPISODES)).values
        else:
            expected = estimate(episodes, method).values
        shown = replayed(scene, first + (PASSES - 1) * later if passes else EPISODES, side)["V"]
        assert shown == [expected[problem.states[s]] for s in overview["sides"][side]["seenAs"]]


@pytest.mark.parametrize("method", METHODS)
def test_replaying_the_frames_gives_exactly_the_untraced_result(method):
    assert_replay_is_the_untraced_result(OFF_POLICY, 1, [method])


@settings(max_examples=60)
@given(
    st.sampled_from(WORLDS), st.integers(0, 999), st.lists(st.sampled_from(METHODS), min_size=2, max_size=2)
)
def test_and_so_it_does_for_any_two_side_by_side(world, seed, methods):
    assert_replay_is_the_untraced_result(world, seed, methods)


@pytest.mark.parametrize("method", ["first-visit", "td-lambda", "n-step:n=30", "certainty-equivalence"])
def test_an_episode_longer_than_a_chunk_is_cut_into_bounded_pieces(method):
    scene = scene_of("random-walk-19", 3, method=method, beside="td0")
    chunks = list(chunks_of(scene, 6))
    assert any(chunk["start"] for chunk in chunks)
    assert max(len(chunk["frames"]) for chunk in chunks) == opened(scene)["overview"]["chunk"]
    episodes = sample_episodes(build_problem("random-walk-19"), 6, seed=3)
    assert replayed(scene, 6)["V"] == list(estimate(episodes, method).values.values())


def test_a_jump_shows_run_k_after_n_episodes():
    scene = scene_of(seed=5, method="td0", run=7, episode=700)
    episodes = sample_episodes(build_problem("random-walk"), 700, seed=5, run=7)
    assert opened(scene)["chunks"][0]["sides"][0]["tables"]["V"] == list(
        estimate(episodes, "td0").values.values()
    )
    assert [chunk["round"] for chunk in ask(scene, round=699, frame=10**9, direction=-1)][:2] == [699, 698]


def test_first_visit_walks_works_back_updates_and_explains_the_skip():
    (chunk,) = opened(scene_of(episodes="A,1,B,2,A,4"))["chunks"]
    side = chunk["sides"][0]
    assert [frame["t"] for frame in chunk["frames"]] == [None, 0, 1, 2, 2, 1, 0, 0, 1, 2]
    assert chunk["frames"][8]["status"] == "update 2 of 3"
    assert side["marks"] == {"0": ["7", 6, None], "1": ["6", 5, None], "2": ["4", 4, 9]}
    assert side["says"][7]["equations"][-1] == "V(A) ← 7 / 1 = 7"
    assert "repeat visit is skipped" in side["says"][9]["sentence"]
    assert side["tables"]["V"][:2] == [None, None]
    assert [(frame["back"], frame["on"]) for frame in chunk["frames"][6:]] == [
        (0, 7),
        (0, 8),
        (7, None),
        (8, None),
    ]


def test_td_learns_during_the_episode_while_monte_carlo_waits():
    (chunk,) = opened(scene_of(episodes="A,1,B,2", beside="td0:alpha=0.5"))["chunks"]
    monte_carlo, td = (side["says"][1] for side in chunk["sides"])
    assert "waits" in monte_carlo["sentence"] and "changes" not in monte_carlo
    assert td["changes"]["V"] == [[0], [0.5]]


def test_typed_episodes_take_gamma_initial_values_fractions_and_the_notation():
    text = "gamma = 0.9\nA,1,B,cut off"
    scene = scene_of(method="td0:alpha=1/3", episodes=text, initial={"B": 10}, fractions=True)
    assert opened(scene)["chunks"][0]["sides"][0]["says"][1]["equations"][-1].endswith("= 10/3")
    other = opened(scene_of(episodes="A,1", notation="sutton-barto"))
    assert other["overview"]["drawing"]["kind"] == "graph"
    assert "R₁" in other["chunks"][0]["sides"][0]["says"][2]["equations"][0]


def test_in_fractions_the_episode_has_the_numbers_that_the_equations_have():
    text = "gamma = 1/3\nA,go,π=1/2,b=3/4,1/6"
    shown = opened(scene_of(method="ordinary-is", episodes=text, fractions=True))
    (chunk,) = shown["chunks"]
    assert (shown["overview"]["gamma"], shown["overview"]["notes"]) == ("1/3", [])
    assert chunk["episode"]["steps"]["0"][3:] == ["1/6", "2/3"]
    assert chunk["sides"][0]["says"][1]["equations"][-1] == "r₀ = 1/6"
    assert chunk["sides"][0]["says"][-1]["equations"][-1].endswith("= 1/9")


@pytest.mark.parametrize(
    ("method", "result"),
    [("td0:alpha=0.1", "= 0.9576"), ("batch-td", "= 1")],  # 1 − 0.9³⁰ has 30 digits over 31
)
def test_where_fractions_give_way_to_decimals_a_note_says_so(method, result):
    shown = opened(scene_of(method=method, episodes="A,1\n" * 30, episode=29, fractions=True))
    assert shown["chunks"][0]["sides"][0]["says"][-1]["equations"][-1].endswith(result)
    assert "in decimals" in shown["overview"]["notes"][-1]


def test_on_the_5x5_monte_carlo_says_why_while_td_runs():
    monte_carlo, td = opened(scene_of("gridworld-5x5", beside="td0"))["chunks"][0]["sides"]
    assert "may never end" in monte_carlo["refused"]
    assert len(td["says"]) == 101


def test_monte_carlo_gives_no_number_from_the_first_cut_off_episode_on():
    chunks = ask(scene_of(episodes="A,1\nA,1,A,cut off\nA,1"), round=0)
    assert ["refused" in chunk["sides"][0] for chunk in chunks] == [False, True, True]


def test_a_backup_marks_the_states_that_it_reads():
    shown = opened(scene_of("gridworld-4x4", method="dp"))
    said, names = shown["chunks"][0]["sides"][0]["says"][1], shown["overview"]["drawing"]["names"]
    assert names[said["state"]] == "r0c1"
    assert [names[s] for s in said["sources"]] == ["r0c0", "r0c1", "r0c2", "r1c1"]


def test_a_two_array_sweep_shows_the_old_values_that_it_reads():
    shown = opened(scene_of("gridworld-4x4", method="dp", episode=1))
    assert shown["overview"]["sides"][0]["companion"] == "V_old"
    assert shown["chunks"][0]["sides"][0]["tables"]["V_old"] == [0, *[-1] * 14, 0]
    assert opened(scene_of(method="dp:sweep=in-place"))["overview"]["sides"][0]["companion"] is None


def test_unlike_pairs_are_explained():
    assert "one sweep after each episode" in opened(scene_of(beside="dp"))["overview"]["notes"][0]
    overview = opened(scene_of(OFF_POLICY, method="weighted-is", beside="td0"))["overview"]
    assert "learns the value of b" in " ".join(overview["notes"])
    assert overview["sides"][0]["exact"] != overview["sides"][1]["exact"]


def test_the_exact_values_follow_a_changing_world():
    before, after = ask(scene_of("changing"), round=99, brief=True)[:2]
    assert (before["era"], after["era"]) == (0, 1)


def test_a_state_s_history_is_the_returns_before_the_frame():
    scene = scene_of(method="every-visit", episodes="A,1,B,2,A,4\nA,5")
    (early,), (late,) = (ask(scene, "history", round=n, frame=f, state=0) for n, f in [(0, 9), (1, 0)])
    assert early["entries"] == {"0": [["episode 1, t = 0", "Gₜ = 7", "7"]]}
    assert late["entries"]["0"][1] == ["episode 1, t = 2", "Gₜ = 4", "5.5"]


def test_a_diverging_replay_is_explained_and_can_still_be_sent():
    text = "A,0,B,0\n" + "B,1\n" * 6 + "B,0"
    shown = opened(scene_of(method="batch-td:replay=summed,alpha=1", episodes=text, episode=8 * 500))
    assert "do not converge" in shown["overview"]["notes"][-1]


def test_too_far_a_jump_is_refused_and_the_end_of_typed_episodes_is_not():
    with pytest.raises(InputError, match="too much work"):
        opened(scene_of("gridworld-4x4", episode=10**7))
    cursor = opened(scene_of(episodes="A,1", episode=5))["cursor"]
    assert (cursor["episode"], cursor["frame"]) == (0, 3)


def test_a_recording_holds_the_rounds_asked_for():
    recorded = recording(scene_of(episode=4), 3)
    assert [chunk["round"] for chunk in recorded["chunks"]] == [4, 5, 6, 7] and recorded["whole"]
    assert recorded["earlier"][0]["entries"]
