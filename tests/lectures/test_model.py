import json

import pytest

from mcpe_engine.errors import InputError
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.lectures.model import MOST_SLIDES, Lecture, Slide, ready_lecture
from mcpe_engine.scenes import links
from mcpe_engine.stepping.serving import recording
from tests.stepping.replaying import opened, replayed

SAVED = b"""{"format": 1, "title": "Week 3", "slides": [
 {"title": "Welcome", "caption": "Returns first.", "scene": null, "episodes": 1},
 {"title": "Steered", "caption": "", "episodes": 2,
  "scene": {"format": 1, "page": "step", "world": "random-walk",
  "notation": "cs234", "seed": 3, "horizon": null,
  "step": {"method": "td0:alpha=0.5", "beside": null, "run": 0,
  "episodes": null, "initial": {"D": 0.5}, "fractions": false, "batch": 10, "episode": 0, "frame": 1,
  "steered": [{"episode": 0, "start": "C", "moves": [["right", "D", 0.0]]}],
  "stride": "step", "layer": "value", "selected": null, "guess": false, "revealed": true}}}]}"""


def scene_called(title):
    return next(slide.scene for slide in ready_lecture().slides if slide.title.startswith(title))


def test_a_file_of_format_1_opens_and_is_saved_the_same():
    lecture = links.from_file(Lecture, SAVED)
    assert replayed(lecture.slides[1].scene, 1)["V"][2] == 0.25
    assert links.from_file(Lecture, links.to_file(lecture).encode()) == lecture
    assert "compare" not in json.loads(links.to_file(lecture))["slides"][1]["scene"]


@pytest.mark.parametrize(
    "content", [SAVED[:-40], SAVED.replace(b'"step", "world"', b'"teach", "world"'), b'{"format": 1}', b"{}"]
)
def test_a_file_that_is_not_a_whole_lecture_is_refused(content):
    with pytest.raises(InputError):
        links.from_file(Lecture, content)


def test_scenes_move_and_their_number_is_limited():
    lecture = Lecture(slides=[Slide(title=title) for title in "abc"])
    assert [slide.title for slide in lecture.moved(0, 1).slides] == list("bac")
    assert [slide.title for slide in lecture.moved(2, 1).slides] == list("acb")
    with pytest.raises(InputError, match="up to 100"):
        lecture.spliced(0, 0, *[Slide(title="d")] * MOST_SLIDES)


def test_every_stepped_scene_of_the_ready_lecture_records_whole():
    stepped = [slide for slide in ready_lecture().slides if slide.scene and slide.scene.page == "step"]
    assert len(stepped) > 10
    assert all(recording(slide.scene, slide.episodes)["whole"] for slide in stepped)


def test_the_ready_lecture_s_stepped_scenes_show_what_their_captions_say():
    assert opened(scene_called("The average closes"))["overview"]["sides"][0]["exact"][0][2] == pytest.approx(
        0.5
    )
    assert "refused" in opened(scene_called("A task with no end"))["chunks"][0]["sides"][0]
    assert [replayed(scene_called("Eight episodes"), 8, side)["V"][0] for side in (0, 1)] == [0, 0.75]
    assert replayed(scene_called("Replay finds"), 8 * 25)["V"][0] == pytest.approx(0.75, abs=0.005)


def results_of(title):
    return list(experiment_for(scene_called(title)).run().methods.values())


def test_the_ready_lecture_s_charts_show_what_their_captions_say():
    (mean_of_returns,) = results_of("Value is the expected return")
    assert mean_of_returns.rms[-1] < 1  # a return's spread is about 18, and each state has over 3,000
    td, monte_carlo = results_of("Which learns faster")
    assert td.rms[-1] < monte_carlo.rms[-1]
    average, forgetful = results_of("When the world changes")
    assert abs(forgetful.bias[-1, 2]) < abs(average.bias[-1, 2])
    monte_carlo, td = results_of("When states are not Markov")
    assert (monte_carlo.samples["A"][:, -1] == 1).all() and (td.samples["A"][:, -1] < 1).all()
    ordinary, weighted = (
        next(iter(result.samples.values()))[:, 1] for result in results_of("Unbiased is not")
    )
    assert weighted.var() < ordinary.var()
