import base64
import json
import random
import tracemalloc
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from mcpe_engine.errors import InputError
from mcpe_engine.problems.loading import spec_of
from mcpe_engine.problems.presets import PRESETS
from mcpe_engine.problems.spec import GridSpec
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import SECTIONS, Scene

ROOM_FOR_THE_ADDRESS = 100


class Note(BaseModel):
    format: int = 1
    text: str = "first default"
    number: float = 0


def sealed(content, version="1"):
    """The format as docs/sharing.md gives it."""
    body = f"{version}.{base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}"
    return f"{body}.{zlib.crc32(body.encode()):08x}"


@given(st.text(), st.floats(allow_nan=False, allow_infinity=False))
def test_links_and_files_give_back_what_went_in(text, number):
    note = Note(text=text, number=number)
    assert links.decode(Note, links.encode(note)) == note
    assert links.from_file(Note, links.to_file(note).encode()) == note


@pytest.mark.parametrize("name", PRESETS)
def test_a_written_out_world_comes_back_the_same(name):
    scene = Scene(world=spec_of(name))
    assert links.from_file(Scene, links.to_file(scene).encode()) == scene
    if name not in ("blackjack", "blackjack-dealt"):
        text = links.encode(scene, scene.out_of_sight())
        assert links.decode(Scene, text) == scene
        assert len(text) < links.MAX_LINK_CHARACTERS - ROOM_FOR_THE_ADDRESS


def test_the_largest_painted_grid_fits_in_a_link():
    draw = random.Random(0)
    grid = "\n".join("".join(draw.choices(".#GX", [70, 24, 3, 3], k=30)) for _ in range(30))
    arrows = "\n".join("".join(draw.choices("<>^v", k=30)) for _ in range(30))
    cells = {"G": {"reward": 1, "terminal": True}, "X": {"reward": -1}}
    scene = Scene(world=GridSpec(grid=grid, cells=cells, policy=arrows))
    assert len(links.encode(scene, scene.out_of_sight())) < links.MAX_LINK_CHARACTERS - ROOM_FOR_THE_ADDRESS


def test_a_later_change_of_default_does_not_change_a_link():
    class LaterNote(Note):
        text: str = "second default"

    assert links.decode(LaterNote, links.encode(Note())).text == "first default"


@pytest.mark.parametrize("page", SECTIONS)
def test_a_link_holds_its_own_page_and_no_other(page):
    scene = Scene(page=page)
    linked = links.decode(Scene, links.encode(scene, scene.out_of_sight()))
    assert linked.model_fields_set & set(SECTIONS) == {page}
    assert getattr(linked, page).model_fields_set == set(type(getattr(scene, page)).model_fields)


def test_every_cut_and_every_changed_character_is_refused():
    text = links.encode(Note(text="a lecture"))
    cuts = [text[:end] for end in range(len(text))] + [text[1:], text + ")", text + "é", text.lower()]
    changes = [text[:at] + new + text[at + 1 :] for at in range(len(text)) for new in "A0._ "]
    for damaged in set(cuts + changes) - {text}:
        with pytest.raises(InputError, match="cut off or altered"):
            links.decode(Note, damaged)


@given(st.binary())
def test_any_sealed_content_gives_a_scene_or_a_message(content):
    try:
        scene = links.decode(Scene, sealed(content))
    except InputError as error:
        assert "this link" in str(error).lower()
    else:
        assert isinstance(scene, Scene)


def test_unpacking_is_bounded():
    bomb = sealed(b" " * 50_000_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 1,000,000 bytes"):
        links.decode(Scene, bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * links.MAX_UNPACKED_BYTES
    with pytest.raises(InputError):
        links.decode(Scene, sealed(b"[" * 100_000))


def test_a_later_format_says_so():
    with pytest.raises(InputError, match="later release"):
        links.decode(Scene, sealed(b"{}", version="2"))
    with pytest.raises(InputError, match="later release"):
        links.from_file(Scene, b'{"format": 2}')


@pytest.mark.parametrize("world", ["gym:FrozenLake-v1", "pyproject.toml", "../world.yaml"])
def test_a_link_can_name_only_a_preset(world):
    with pytest.raises(InputError, match="no preset"):
        links.decode(Scene, sealed(json.dumps({"world": world}).encode()))


@pytest.mark.parametrize("content", [b"", b"{}", b"[1]", b"gamma: 1", b'{"format": 1, "page": "st', b"\xff"])
def test_another_kind_of_file_is_not_taken_for_a_scene(content):
    with pytest.raises(InputError):
        links.from_file(Scene, content)


def test_a_file_saved_again_by_a_windows_editor_opens():
    scene = Scene(world=spec_of("cliff"), seed=4)
    assert links.from_file(Scene, links.to_file(scene).replace("\n", "\r\n").encode("utf-8-sig")) == scene
