"""What a problem file means, and what is said when it is wrong."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mcpe_engine.errors import InputError
from mcpe_engine.exact import exact_values, value_array
from mcpe_engine.problems.loading import build_problem, dump_spec, load_problem, parse_spec, spec_of
from mcpe_engine.problems.variations import varied

GRID = """\
format: 1
gamma: 1
grid: |
  ...G
  .#.X
  S...
cells:
  G: {reward: 1, terminal: true}
  X: {reward: -1, terminal: true}
step_reward: -0.04
slip: 0.2
policy: |
  >>>G
  ^#^X
  ^<<<
"""
TABLE = """\
format: 1
gamma: 0.9
start: A
terminal: [End]
transitions:
  - {from: A, action: go, to: B, p: 0.5, reward: 1}
  - {from: A, action: go, to: End, p: 0.5, reward: 0}
  - {from: B, action: go, to: End, p: 1, reward: 2}
policy: {A: {go: 1}, B: {go: 1}}
"""


def built(text):
    return build_problem(parse_spec(text))


def outcomes(problem, state, action):
    return {
        (problem.states[to], reward): p
        for s, a, to, p, reward in zip(*problem.transitions, strict=True)
        if (problem.states[s], problem.actions[a]) == (state, action)
    }


def test_format_1_files_keep_their_meaning():
    assert exact_values(built(GRID))["r2c0"] == approx(0.7453, abs=5e-5)
    assert exact_values(built(TABLE)) == approx({"A": 0.5 * (1 + 0.9 * 2), "B": 2, "End": 0})


@pytest.mark.parametrize("text", [GRID, TABLE])
def test_files_as_windows_saves_them(text, tmp_path):
    file = tmp_path / "world.yaml"
    file.write_bytes(text.replace("\n", "  \r\n").replace("-0", "−0").encode("utf-8-sig"))
    assert exact_values(load_problem(file)) == exact_values(built(text))


def test_a_file_pasted_from_a_web_page():
    pasted = "```yaml\n" + GRID.replace(" ", "\xa0") + "behaviour: Uniform\n```\n"
    assert parse_spec(pasted) == parse_spec(GRID + "behaviour: uniform")


@pytest.mark.parametrize("name", ["No", "007", "NA", "1.50", "1e3", "true", "État 1", "null", "None", "0x1F"])
def test_names_stay_as_typed(name):
    spec = parse_spec(TABLE.replace("A", name))
    assert build_problem(spec).states[0] == name
    assert parse_spec(dump_spec(spec)) == spec


def test_rows_to_the_same_state_keep_their_own_rewards():
    text = "terminal: E\ntransitions: [{from: A, to: E, p: 1/3, reward: 3}, {from: A, to: E, p: 2/3}]"
    assert outcomes(built(text), "A", "go") == {("E", 3): 1 / 3, ("E", 0): 2 / 3}


def test_slips_bumps_and_starts():
    problem = built("grid: [SR, S#]\ncells: {R: {reward: 5}}\nslip: 0.2\nstep_reward: -1\nbump_reward: -3")
    assert outcomes(problem, "r0c0", "right") == approx(
        {("r0c1", 5): 0.8, ("r0c0", -3): 0.1, ("r1c0", -1): 0.1}
    )
    assert outcomes(problem, "r0c1", "right") == approx({("r0c1", -3): 1})
    assert problem.start.tolist() == [0.5, 0, 0.5]
    assert built("grid: .G.\ncells: {G: {terminal: true}}").start.tolist() == [0.5, 0, 0.5]


def test_teleports():
    problem = built(
        "grid: [SCS, A..]\ncells: {C: {teleport: S, reward: -9}, A: {teleport: r1c2, when: leaving}}"
    )
    assert outcomes(problem, "r1c1", "up") == {("r0c0", -9): 0.5, ("r0c2", -9): 0.5}
    assert outcomes(problem, "r1c1", "left") == {("r1c0", 0): 1}
    assert outcomes(problem, "r1c0", "up") == {("r1c2", 0): 1}


def test_wind_follows_example_6_5():
    problem = load_problem("windy")
    wind = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
    for name in set(problem.states) - {"r3c7"}:
        row, column = map(int, name[1:].split("c"))
        for action, (down, right) in {
            "up": (-1, 0),
            "down": (1, 0),
            "left": (0, -1),
            "right": (0, 1),
        }.items():
            to = f"r{min(max(row + down - wind[column], 0), 6)}c{min(max(column + right, 0), 9)}"
            assert outcomes(problem, name, action) == {(to, -1): 1}


def test_policies():
    world = "grid: ..G\ncells: {G: {terminal: true}}\npolicy: epsilon-greedy:0.2\n"
    problem = built(world + "behaviour: {r0c0: {left: 1/4, →: 3/4}}")
    assert problem.policy[0] == approx([0.05, 0.05, 0.05, 0.85])
    assert problem.behaviour[:2].tolist() == [[0, 0, 0.25, 0.75], [0.25] * 4]


@pytest.mark.parametrize("world", ["gridworld-4x4", "mars-rover"])
def test_any_world_can_be_aliased_or_changed(world):
    plain = build_problem(world)
    assert build_problem(varied(world, aliased=[plain.states[2:0:-1]])).seen_as[:4].tolist() == [0, 1, 1, 3]
    changed = build_problem(varied(world, change={"after": 5, "scale": -2}))
    assert value_array(changed.at_episode(5)) == approx(-2 * value_array(plain))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "either 'grid' or 'transitions'"),
        (TABLE.replace("p: 1,", "p: 0.9,"), "from 'B' add up to 0.9"),
        (TABLE.replace("p: 1,", "p: -1,"), "item 3, p: it should be greater than or equal to 0"),
        (TABLE.replace("reward: 2", "reward: .nan"), "not a number"),
        (TABLE.replace("reward: 2", "reward: "), "item 3, reward"),
        (TABLE.replace("to: B", "to: b"), "'b', which has no transitions"),
        (TABLE.replace("start: A", "start: End"), "cannot start in 'End'"),
        (TABLE.replace("start: A", "start: {A: 0.5}"), "start states add up to 0.5"),
        (TABLE.replace("[End]", "[End, B]"), "'B' is terminal"),
        (TABLE.replace("B: {go", "B: {run"), "takes 'run' in 'B'"),
        (TABLE.replace("0.9", "1.1"), "gamma"),
        (TABLE.replace("format: 1", "format: 2"), "Update MCPE Lab"),
        (TABLE + "aliased: [[A, End]]", "cannot be aliased"),
        (TABLE + "behavior: uniform", "Did you mean 'behaviour'"),
        (TABLE + "behaviour: greedy", "Use uniform, optimal"),
        (GRID.replace("S...", "S.."), "row 3 has 3 cells"),
        (GRID.replace("S...", "S..Q"), "'Q', which is not under cells"),
        ("grid: ...G .#.X S...", "run into one line"),
        ("grid:\n  - ...\n  - #..", "row 2 is empty. Put quotes"),
        (TABLE + "V[A]: 0.5", "is not a known key"),
        (TABLE + "Gamma: 0.5", "'gamma' is given twice"),
        ("transitions: [{from: A, to: A, reward: 1,5}]", "decimals with a point"),
        ("transitions: [{from: A, to: A, reward:1}]", "a space after its colon"),
        (GRID.replace("  ^<<<\n", ""), "must match the grid"),
        (GRID.replace("-1, terminal: true", "-1, teleport: r1c1"), "teleport leads to 'r1c1'"),
        ("grid: '##'", "no cell to stand on"),
        ("grid: " + "." * 301, "limit is 300"),
    ],
)
def test_a_broken_file_gets_a_message_that_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        built(text)


def test_a_world_name_is_only_ever_a_preset(tmp_path):
    file = tmp_path / "world.yaml"
    file.write_text(TABLE)
    for name in (str(file), "gym:FrozenLake-v1"):
        with pytest.raises(InputError, match="no preset"):
            spec_of(name)


@given(
    st.sampled_from([GRID, TABLE]),
    st.integers(0, 250),
    st.integers(0, 12),
    st.text("AS#.01:[]{},-\n ~", max_size=5),
)
def test_any_typo_gives_a_sound_problem_or_a_message(text, at, cut, typed):
    with contextlib.suppress(InputError):
        problem = built(text[:at] + typed + text[at + cut :])
        assert problem.outcome_chances().sum() == approx((~problem.terminal).sum())


def test_keys_may_be_in_any_case_but_names_stay_as_typed():
    clean = "step_reward: -1\ngrid: gG\ncells: {G: {terminal: true}, g: {reward: 2}}"
    typed = "Step reward: -1\nGRID: gG\nCells: {G: {Terminal: true}, g: {Reward: 2}}"
    assert parse_spec(typed) == parse_spec(clean.replace("_", "-")) == parse_spec(clean)
    assert parse_spec(TABLE.replace("from", "From").replace("gamma", "Gamma")) == parse_spec(TABLE)


@pytest.mark.parametrize("heading", ["grid:", "grid: >"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_grid_typed_without_its_bar_keeps_every_row(heading, ending):
    rows = ["####", "S...", "#..#"]
    text = ending.join([heading, *(f"  {row}" for row in rows), "gamma: 0.5"])
    assert parse_spec(text).rows == rows
    assert parse_spec("grid:\n  # the rows\n  - S.\n  - ..").rows == ["S.", ".."]
