"""However episodes are written, they read as the clean form does, or are refused with the cause."""

import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from mcpe_engine.episodes import workbook
from mcpe_engine.episodes.columns import LARGE
from mcpe_engine.episodes.questions import AmbiguousEpisodes
from mcpe_engine.episodes.reading import parse_episodes, read_episodes
from mcpe_engine.errors import InputError

CLEAN = [[("A", 0.5), ("B", -1)], [("B", 2)]]
ROWS = [["episode", "state", "reward"], [1, "A", 0.5], [1, "B", -1], [2, "B", 2]]


def last_states(episodes):
    return [episodes.names[state] for state in episodes.next_states[episodes.offsets[1:] - 1]]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "A,0.5,B,-1\nB,2",
        "\ufeffA, 0.5, B, -1\r\n\r\n  B, 2  \r\n",
        "A,0.5,B,-1\rB,2",
        "Episode 1: A, 1/2, B, −1\nEpisode 2: B, +2",
        "Observed episodes:\nEp. 1: A,.5,B,–1.\nEp. 2: B,2.",
        "Episode 1 - A,0.5,B,-1\nEpisode 2 - B,2",
        "τ1 = (A, 0.5, B, -1, terminal)\nτ2 = (B, 2, terminal)",
        "1. A,0.5,B,-1\n2) B,2",
        "(a) A,0.5,B,-1\n(b) B,2",
        "• A,0.5,B,-1\n- B,2",
        "i. A,0.5,B,-1\nii. B,2",
        "a. A,0.5,B,-1\nb. B,2",
        "Ep1 A,0.5,B,-1\nEp 2 - B,2",
        "Episode one: A,0.5,B,-1\nEpisode B: B,2",
        "First episode: A,0.5,B,-1\n2nd trajectory: B,2",
        "$A$, $0.5$, $B$, $-1$\n$B$, 2",
        "A → 0.5 → B → -1 → end\nB -> 2 -> end",
        "A --0.5--> B --(-1)--> T\nB -(+2)-> T",
        "A+0.5→B−1→terminate\nB+2→terminate",
        "A (0.5) → B (−1)\nB (2)",
        r"$A, 0.5 \to B, -1$" + "\n$B, 2$",
        "A,0.5 ->\nB,-1\nB,2",
        "A 0.5 B -1\nB 2",
        "A 0.5, B -1\nB 2",
        "A: 0.5, B: -1\nB: 2",
        "A\t0.5\tB\t-1\nB\t2\t\t",
        "A;0,5;B;-1\nB;2;;",
        "A,0.5,B,-1,\nB,2,,,",
        "s=A, r=0.5, s=B, r = -1\nS_0 = B, R_1 = 2",
        "[('A', 0.5), ('B', -1)]\n[('B', 2)]",
        "episodes = [[('A', 0.5), ('B', -1)], [('B', 2)]]",
        '[\n  [\n    ["A", 0.5],\n    ["B", -1]\n  ],\n  [["B", 2]]\n]',
        "[(‘A’, 0.5), (“B”, -1)]\n⟨B, 2⟩",
        "(A,0.5,B),(B,-1,T)\n(B,2,T)",
        "(A,go,0.5,B),(B,go,-1,T)\n(B,go,2,T)",
        "Episode 1\nA, go, B, 0.5\nB, exit, x, -1\n\nEpisode 2\nB, exit, x, +2",
        "Episode 1:\nA,0.5\nB,-1\nEpisode 2:\nB,2",
        "Episode 1: A,0.5; B,-1\nEpisode 2: B,2",
        "```\n# from the slides\nA,0.5,B,-1  # the long one\nB,2\n```",
        "A,left,0.5,B,right,-1,terminal\nB,left,2",
        "A,½,B,−1\nB,2",
        "Ep1: A,0.5,B,-1 Ep2: B,2",
        "Episode 1: A, 0.5, B, -1. Episode 2: B, 2.",
        "E1: {A, 0.5, B, -1}; E2: {B, 2}",
        "Episode A:\nA,0.5\nB,-1\nEpisode B:\nB,2",
        "Each episode lists a state and a reward:\nA,0.5,B,-1\nB,2",
        "[(np.str_('A'), np.float64(0.5)), ('B', np.int64(-1))]\n[('B', 2)]",
        '"A,0.5,B,-1",,\n"B,2",,',
        "1\tA,0.5,B,-1\n2\tB,2",
        "A,\t0.5,\tB,\t-1\n(B,2)\t",
        "(A,0.5)\t(B,-1)\n(B,2)",
        "episode state reward\n1 A 0.5\n1 B -1\n\n2 B 2",
        "  episode  state  reward\n  1  A  0.5\n  1  B  -1\n  2  B  2",
        pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_string(),
        "episode,state,reward\n1,A,0.5\n1,B,-1\n2,B,2\n",
        "\ufeffEPISODE;State;Reward\r\n1;A;0,5\r\n1;B;−1\r\n2;B;+2\r\n;;\r\n",
        "Rollouts, week 3\n\nreward\tstate\tepisode\n1/2\tA\tx\n-1\tB\tx\n2\tB\ty",
        ",episode,state,reward\n0,1,A,0.5\n1,2,B,2\n2,1,B,-1\n",
        'episode, state, reward\n1, "A", "0,5"\n1 , B, -1\n2, B , 2',
        "sep=;\nepisode;state;reward\n1;A;0.5;\n1;B;-1;\n# checked\n2;B;2;\n",
        "episode,t,state,reward\n1,1,B,-1\n1,0,A,0.5\n2,0,B,2",
        "episode,state,reward\n1,A,0.5\n,B,-1\n2,B,2",
        "episode,state,reward\n1,A,0.5\n1,B,-1\nepisode,state,reward\n2,B,2",
        "obs,reward,done\nA,0.5,False\nB,-1,True\nB,2,1",
        "Episode ID,s,a,r,s'\n1,A,go,0.5,B\n1,B,go,-1,\n2,B,go,2,T",
        "| episode | state | reward |\n|---|---|---|\n| 1 | A | 0.5 |\n| 1 | B | -1 |\n| 2 | B | 2 |",
    ],
)
def test_what_people_write_reads_as_the_clean_form(text):
    episodes = parse_episodes(text)
    assert episodes.pairs() == CLEAN
    assert not episodes.cut_off.any()
    assert episodes.terminal[episodes.next_states[episodes.offsets[1:] - 1]].all()


@pytest.mark.parametrize("body", ["A,0.5,B,-1\nB,2", "A+0.5 → B−1\nB+2", "1) (A,0.5) (B,-1)\n2) (B,2)"])
@pytest.mark.parametrize(
    "title",
    [
        "Example 6.4",
        "Example 6.4: You are the predictor",
        "Sutton & Barto, Example 6.4",
        "Week 5, Lecture 2",
        "Exercise 5.5 (10 points)",
        "Exported 2024-05-01",
        "Part (a)",
        "My episodes",
    ],
)
def test_a_title_is_not_read_as_an_episode(title, body):
    episodes = parse_episodes(f"{title}\n{body}")
    assert (episodes.pairs(), episodes.notes) == (CLEAN, ("Line 1 is read as a title.",))


def test_a_page_number_is_no_episode_but_a_state_that_sounds_like_one_is():
    assert parse_episodes("A,0.5,B,-1\nPage 3\nB,2").pairs() == CLEAN
    assert parse_episodes("Exam 10\nStudy,-2,Exam,10").pairs()[0] == [("Exam", 10)]
    assert parse_episodes("Exam 10\nStudy -2 Exam 10").pairs()[0] == [("Exam", 10)]
    assert parse_episodes("Exam 10").pairs() == [[("Exam", 10)]]


@pytest.mark.parametrize(
    "name",
    ["NA", "No", "007", "1e3", "null", "True", "état", "Class 1", "s'", "状態", "E1", "r", "Ep1", "gamma"],
)
def test_names_stay_as_typed(name):
    expected = [[(name, 1), ("B", 2)]]
    assert parse_episodes(f"{name},1,B,2").pairs() == expected
    assert parse_episodes(f"episode,state,reward\n1,{name},1\n1,B,2").pairs() == expected


@pytest.mark.parametrize(
    "cells", [("1,250.5", "2,000"), ("1.250,5", "2.000"), ("1\u00a0250,5", "2\u00a0000")]
)
def test_thousands_are_read_where_a_cell_shows_the_style(cells):
    text = "episode\tstate\treward\n1\tA\t{}\n1\tB\t{}".format(*cells)
    assert parse_episodes(text).rewards.tolist() == [1250.5, 2000]


def test_an_episode_is_not_taken_for_a_header():
    assert parse_episodes('state,"(",0,";",cut off').pairs() == [[("state", 0)]]


def test_an_accent_is_one_letter_however_it_is_encoded():
    assert parse_episodes("\u00e9,1,e\u0301,2").names == ("\u00e9", "terminal")


def test_names_that_differ_only_in_case_are_pointed_out():
    assert "'A' and 'a'" in parse_episodes("A,1,a,2").notes[0]


def test_coordinates_are_states_and_pairs_of_numbers_are_steps():
    assert parse_episodes("(1,1) -0.04 → (4,3) +1").pairs() == [[("(1,1)", -0.04), ("(4,3)", 1)]]
    assert parse_episodes("[((0, 1), 'up', 2)]").pairs() == [[("(0,1)", 2)]]
    assert parse_episodes("[(3, 0), (2, 1)]").pairs() == [[("3", 0), ("2", 1)]]
    assert parse_episodes("[(3, 1, 0), (2, 0, 1)]").pairs() == [[("3", 0), ("2", 1)]]


@pytest.mark.parametrize("mark", ["×3", "(x3)", "x3", "(3 times)", "(observed 3 times)"])
def test_an_episode_can_be_repeated(mark):
    assert parse_episodes(f"B,1 {mark}").pairs() == [[("B", 1)]] * 3


@pytest.mark.parametrize("mark", ["3×", "3 x ", "3 times: "])
def test_the_repeat_can_come_first(mark):
    assert parse_episodes(f"{mark}B,1").pairs() == [[("B", 1)]] * 3


@pytest.mark.parametrize(
    "line", ["γ=0.9, α=0.5", "Let alpha = 0.5 and gamma = 0.9.", "γ = 0,9; step size α = 0.5"]
)
def test_a_stated_step_size_is_pointed_out(line):
    episodes = parse_episodes(f"{line}\nA,1")
    assert (episodes.pairs(), episodes.gamma) == ([[("A", 1)]], 0.9)
    assert episodes.notes == ("Line 1: α is not read from the episodes. Check that it is set to 0.5.",)


@pytest.mark.parametrize(
    "text",
    [
        "gamma = 0.9\nA,1",
        "A,1\n# γ: 9/10",
        "gamma 0.9\nA,1",
        "A,1 (γ = 0.9)",
        "A,1, gamma=9/10",
        "Quiz 2, γ=9e-1.\nA,1",
        "γ = 0,9: A,1",
        "Episodes (discount factor = 0.9):\nA,1",
        "Example 2, with γ = 0.9\nA,1",
        "Rollouts with gamma = 0.9,,\nepisode,state,reward\n1,A,1",
        "discount factor 0.9\nA,1",
        "Discount factor = 0,9\nA,1",
        "# gamma=0.9\nepisode,state,reward\n1,A,1",
        "gamma;0,9;\nepisode;state;reward\n1;A;1",
        "episode,state,reward,gamma\n1,A,1,0.9",
    ],
)
def test_gamma_is_carried(text):
    episodes = parse_episodes(text)
    assert (episodes.gamma, episodes.pairs(), last_states(episodes)) == (0.9, [[("A", 1)]], ["terminal"])


@pytest.mark.parametrize(
    "text",
    [
        "A,1,B,cut off",
        "A,1,B,...",
        "A → 1 → B → …",
        "A,1,B (truncated)",
        "A,1,B,5,...",
        "episode,state,reward,next_state,truncated\n1,A,1,B,TRUE",
        "episode,state,reward,truncated\n1,A,1,0\n1,B,5,1",
    ],
)
def test_a_cut_off_episode_stops_in_a_state_that_has_a_value(text):
    episodes = parse_episodes(text)
    assert (episodes.pairs(), last_states(episodes)) == ([[("A", 1)]], ["B"])
    assert episodes.cut_off.all()
    assert not episodes.terminal.any()
    assert bool(episodes.notes) == ("5" in text)


def test_a_step_both_terminated_and_truncated_is_an_ending():
    episodes = parse_episodes("episode,state,reward,next_state,terminated,truncated\n1,A,1,A,true,true")
    assert not episodes.cut_off.any()
    assert last_states(episodes) == ["terminal"]


def test_pandas_writes_whole_numbers_with_a_point_beside_an_empty_cell():
    frame = pd.DataFrame({"episode": [0, 0], "state": [3, 4], "reward": [1, 2], "next_state": [4, None]})
    assert parse_episodes(frame.to_csv()).names == ("3", "4", "terminal")


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        (
            "0,1,5,2,1,7",
            {"state-reward": [[("0", 1), ("5", 2), ("1", 7)]], "state-action-reward": [[("0", 5), ("2", 7)]]},
        ),
        ("A,0; B,1", {"steps": [[("A", 0), ("B", 1)]], "episodes": [[("A", 0)], [("B", 1)]]}),
        ("A, 0 B, 1", {"steps": [[("A", 0), ("B", 1)]], "episodes": [[("A", 0)], [("B", 1)]]}),
        ("A, 0\tB, 1", {"steps": [[("A", 0), ("B", 1)]], "episodes": [[("A", 0)], [("B", 1)]]}),
        ("RL 24\nB,1", {"title": [[("B", 1)]], "not-a-title": [[("RL", 24)], [("B", 1)]]}),
        ("Week 5\nB 1", {"title": [[("B", 1)]], "not-a-title": [[("Week", 5)], [("B", 1)]]}),
        ("A -1-> T", {"arrow-dash": [[("A", 1)]], "minus-dash": [[("A", -1)]]}),
        (
            'episode,state,reward\n1,A,"1,250"',
            {"decimal-comma": [[("A", 1.25)]], "thousands-comma": [[("A", 1250)]]},
        ),
    ],
)
def test_an_ambiguous_text_asks(text, readings):
    with pytest.raises(AmbiguousEpisodes) as asked:
        parse_episodes(text)
    assert {answer: parse_episodes(text, [answer]).pairs() for answer in asked.value.choices} == readings


@pytest.mark.parametrize("text", ["A,0,B\nB,1", "episode,state,reward,next_state\n1,A,0,B\n2,B,1,T"])
def test_a_last_state_that_is_left_elsewhere_asks(text):
    with pytest.raises(AmbiguousEpisodes, match="stops in 'B'"):
        parse_episodes(text)
    assert last_states(parse_episodes(text, ["ended"]))[0] == "terminal"
    assert parse_episodes(text, ["cut-off"]).cut_off.tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no episodes"),
        ("episode,state,reward\n", "no episodes"),
        ("A,1\n\nA,,B,1", "Line 3: the reward after 'A' is missing"),
        ("A,1\nA,0,B,C,1", "Line 2: the reward after 'B' is missing"),
        ("A,1\nB", "Line 2: the reward after 'B' is missing"),
        ("A,0,B,terminal", "Line 1: the reward after 'B' is missing"),
        ("A,0,B,", "Line 1: the reward after 'B' is missing"),
        ("[(A,0),(B,)]", "Line 1: the reward after 'B' is missing"),
        ("A,go,1\nA,go,1,B,go", "Line 2: the reward after 'B' is missing"),
        ("Episode 1\nA,0\nB,oops\nC,1", "Line 3: .*'oops'"),
        ("A,nan", "Line 1: .*finite"),
        ("A,nan,1", "Line 1: .*finite"),
        ("A,1\nA,-inf,B,1", "Line 2: .*finite"),
        ("A,1/0", "Line 1"),
        ("C,nan\nB,1", "Line 1: .*finite"),
        ("Start left 0 B left 1\nB,left,1", "Line 1: is .* a title or an episode"),
        ("C\nB,1", "Line 1: is 'C' a title or an episode"),
        ('{"episode": 1, "state": "A", "reward": 0}', "JSON"),
        ("episode state reward\n1 A 0\n1 room 2 0", "Line 3 does not have one cell for each"),
        ("  episode state reward\n0 1 A 0\n1 1   5", "Line 3 does not have one cell for each"),
        ("A,1\nCompute V(A) using first-visit MC.", "Line 2 looks like a sentence"),
        ("A,1,B,0,5", "Line 1: the last number"),
        ("A,1e200", "Line 1: rewards go up to"),
        ("title\nepisode,state,reward\n1,A,1\n\n1,B,", "Line 5: the reward is missing"),
        ("episode,state,reward\n1,A,1\n1,B", "Line 3: the reward is missing"),
        ('episode,state,reward\n1,"A\nB",1\n1,B,NaN', "Line 4: the reward is 'NaN'"),
        ("episode,state,reward\n1,A,1\n2,A,1\n1,B,inf", "Line 4: the reward is 'inf'"),
        ("episode,state,reward\n1,A,0,5", "Line 2 has more cells"),
        ("episode,state,reward\n1,,1", "Line 2: the state is missing"),
        ("episode;state;reward\n1;A;0,5\n1;B;1.250", "Line 3: .*one style"),
        ("episode,state,action\n1,A,go", "no reward column"),
        ("state,reward\nA,1", "no episode column"),
        ("episode,state,reward,done\n1,A,1,yes\n1,B,1,yes", "Line 2: .*its episode has more"),
        ("episode,state,reward,done\n1,A,1,perhaps", "Line 2: terminated must be true or false"),
        ("episode,state,reward,next_state\n1,A,1,B\n1,C,1,T", "Line 2: next_state is 'B'"),
        ("episode,state,reward,target_prob\n1,A,1,1", "behaviour_prob"),
        ("A,go,π=1,b=0,1", "Line 1: the behaviour probability"),
        ("A,go,π=1,b=1,1,B,go,1", "Line 1: every step needs"),
        ("A,1 (γ = 90%)", "Line 1: γ cannot be read"),
        ("gamma = 2\nA,1", "Line 1: γ must be between"),
        ("gamma = 1\ngamma = 0\nA,1", "Line 2: .*one γ"),
        ("[(A,1)", "never closed"),
        ("[" * 10_000, "nested"),
        ("A,1 ×999999999", "up to"),
        ("A" * 300 + ",1", "characters long"),
    ],
    ids=lambda value: value[:40],
)
def test_a_fault_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_episodes(text)


def test_a_file_is_a_path_or_bytes_or_open(tmp_path):
    path = tmp_path / "episodes"
    path.write_text("A,0.5,B,-1\nB,2")
    for file in (path, str(path), path.read_bytes(), io.StringIO(path.read_text())):
        assert read_episodes(file).pairs() == CLEAN
    with pytest.raises(InputError, match="cannot be read"):
        read_episodes(tmp_path / "absent")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_another_encoding_is_named_as_the_cause(encoding):
    with pytest.raises(InputError, match="UTF-8"):
        read_episodes("é,1".encode(encoding))


def test_a_workbook_is_read_from_the_sheet_that_has_the_table():
    assert read_episodes(xlsx(notes=[["Read me"]], data=[["Week 3"], [], *ROWS])).pairs() == CLEAN
    assert read_episodes(xlsx(lines=[["A", 0.5, "B", -1], ["B", 2]])).pairs() == CLEAN
    two = xlsx(old=ROWS[:2], new=ROWS)
    with pytest.raises(AmbiguousEpisodes, match="Which sheet"):
        read_episodes(two)
    assert read_episodes(two, ["sheet:new"]).pairs() == CLEAN


def test_a_damaged_or_huge_workbook_is_refused(monkeypatch):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("notes.txt", "A,1")
    for damaged in (buffer.getvalue(), xlsx(data=ROWS)[:500]):
        with pytest.raises(InputError, match="not a readable"):
            read_episodes(damaged)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks"):
        read_episodes(xlsx(data=ROWS))


def test_a_table_of_many_blocks_keeps_its_names_and_order(tmp_path):
    rows = [(row % 7, "s" * (row // 12_000) + str(row % 11), row) for row in range(LARGE + 10_000)]
    text = "episode,state,reward\n" + "".join(f"{e},{s},{r}\n" for e, s, r in rows)
    (tmp_path / "log.csv").write_text(text + "\n" * 2_000_000)
    expected = [[(s, r) for _, s, r in rows[first::7]] for first in range(7)]
    assert read_episodes(tmp_path / "log.csv").pairs() == expected


def test_a_large_table_of_short_episodes():
    episodes = parse_episodes("episode,state,reward\n" + "".join(f"{e},é,{e % 3}\n" for e in range(LARGE)))
    assert len(episodes) == LARGE
    assert episodes.rewards.tolist() == [e % 3 for e in range(LARGE)]
