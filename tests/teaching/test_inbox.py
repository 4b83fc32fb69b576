import io
import zipfile

import pytest

from mcpe_engine.errors import InputError
from mcpe_engine.teaching import inbox
from mcpe_engine.teaching.inbox import HandIn, read_paths, read_uploads
from mcpe_engine.teaching.reports import zipped


def read_zip(files):
    return {each.name: each for each in read_uploads([("class.zip", zipped(files.items()))])}


def test_a_zip_is_read_without_its_clutter_and_with_students_own_zips():
    found = read_zip(
        {
            "a.json": "1",
            "__MACOSX/._a.json": "x",
            "folder/.DS_Store": "x",
            "folder/": "",
            "notes.PDF": "x",
            "own.zip": zipped([("b.json", "2"), ("deeper.zip", zipped([("c.json", "3")]))]),
        }
    )
    assert {name: each.content for name, each in found.items() if not each.fault} == {
        "a.json": b"1",
        "own.zip/b.json": b"2",
    }
    assert [name for name, each in found.items() if each.fault] == ["notes.PDF", "own.zip/deeper.zip"]


def test_nothing_is_unpacked_and_the_instructors_own_files_are_left_out(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped([("../outside.json", "1")]))
    (tmp_path / "key.yaml").write_text("2")
    found = read_paths([tmp_path], leave_out=[tmp_path / "key.yaml"])
    assert [each.content for each in found] == [b"1"]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["class.zip", "key.yaml"]
    assert not (tmp_path.parent / "outside.json").exists()


def test_one_huge_or_damaged_entry_stops_no_other():
    found = read_zip({"huge.json": b" " * 30_000_000, "fine.json": "1"})
    assert "too large" in found["huge.json"].fault
    assert found["fine.json"].content == b"1"

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("damaged.json", "original")
        archive.writestr("fine.json", "1")
        archive.writestr("odd.json", "1", zipfile.ZIP_BZIP2)
    files = read_uploads([("class.zip", buffer.getvalue().replace(b"original", b"modified"))])
    assert [bool(each.fault) for each in files] == [True, False, True]


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_FILES", "more than 5 files"), ("MAX_TOTAL_BYTES", "MB")]
)
def test_too_much_in_all_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(inbox, limit, 5)
    with pytest.raises(InputError, match=message):
        read_zip({f"{number}.json": "1" for number in range(6)})


def test_files_of_one_name_are_told_apart():
    assert [each.name for each in read_uploads([("a", b"1"), ("a", b"2")])] == ["a", "a (copy 2)"]


@pytest.mark.parametrize(
    ("name", "sender"),
    [
        ("studentone_501_9001_week-3-s001-1.json", ("Canvas", "501", "studentone_501_9001_", False)),
        ("zip/stüdent_LATE_502_9_a_1_2_b.json", ("Canvas", "502", "stüdent_LATE_502_9_", True)),
        ("A B_77_assignsubmission_file/w.json", ("Moodle", "77", "A B_77_assignsubmission_file_/", False)),
        ("week-3-s001 (1).json", None),
        ("homework_2030_01_15/week-3-s001.json", None),
    ],
)
def test_the_course_systems_file_names_say_who_uploaded(name, sender):
    found = HandIn(name).sender
    assert (found and (found.system, found.number, found.prefix, found.late)) == sender
