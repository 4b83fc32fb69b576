"""Links and files of format 1, as saved by the first release. Add to format-1/, but never change it."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene

PINNED = Path(__file__).parent / "format-1"


def holds(now, saved):
    """A later release may add settings, but every saved one keeps its value."""
    if isinstance(saved, dict):
        return all(key in now and holds(now[key], value) for key, value in saved.items())
    if isinstance(saved, list):
        return len(now) == len(saved) and all(map(holds, now, saved))
    return now == saved


@pytest.mark.parametrize("page", ["build", "step", "compare", "solve", "learn", "practice"])
def test_a_saved_link_and_file_open_as_they_were(page):
    file = (PINNED / f"{page}.json").read_bytes()
    scene = links.decode(Scene, (PINNED / f"{page}.link").read_text().strip())
    assert scene == links.from_file(Scene, file)
    assert scene.page == page
    assert holds(scene.model_dump(mode="json"), json.loads(file))


def fingerprint(preset):
    problem = build_problem(preset)
    numbers = [problem.terminal, problem.start, problem.gamma, *problem.transitions, problem.policy]
    numbers += [
        part for part in (problem.behaviour, problem.seen_as, *(problem.change or ())) if part is not None
    ]
    rounded = [np.rint(np.asarray(part, float) * 1e7).astype(np.int64).tolist() for part in numbers]
    return hashlib.sha256(json.dumps([problem.states, problem.actions, rounded]).encode()).hexdigest()[:16]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_that_links_name_is_the_problem_that_it_was(preset):
    pinned = dict(map(str.split, (PINNED / "presets.txt").read_text().splitlines()))
    assert set(pinned) <= set(PRESETS)
    assert fingerprint(preset) == pinned.get(preset), "A changed or new problem needs a new name and line."
