"""The files that a class handed in, from folders and zips. A zip is read in memory and never unpacked."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from mcpe_engine.errors import InputError

MAX_FILES = 10_000
MAX_FILE_BYTES = 1_000_000
MAX_TOTAL_BYTES = 100_000_000
MAX_ZIP_DEPTH = 2  # a student's own zip, inside the course system's

_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$|Thumbs\.db$|desktop\.ini$)")
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".xlsx", ".pptx", ".png", ".jpg", ".jpeg", ".heic", ".ipynb"}
# Canvas: name[_LATE]_user_attachment_file. Moodle: Full Name_participant_assignsubmission_file.
_CANVAS = re.compile(
    r"(?P<name>[^\W\d]\w*?)(?P<late>_LATE)?_(?!20\d\d_\d\d?_)(?P<number>[1-9]\d*)"  # but not a date
    r"_(\d+_(?!\d\d?\b)|(?=text\.html|link\.html))"
)
_MOODLE = re.compile(r"(?P<name>[^_]+)_(?P<number>\d+)_assignsubmission_")

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Sender:
    """Who uploaded a file, by the name that the course system gave it."""

    system: str
    name: str
    number: str  # Canvas's ID for the user; in Moodle it means nothing outside the one assignment
    prefix: str  # how a file's name must start for the course system to hand it back to them
    late: bool = False


@dataclass(frozen=True)
class HandIn:
    name: str
    content: bytes = b""
    fault: str = ""  # why there is no content

    @property
    def sender(self) -> Sender | None:
        for part in self.name.split("/"):
            if found := _MOODLE.match(part):
                return Sender("Moodle", found["name"], found["number"], f"{found[0]}file_/")
            if found := _CANVAS.match(part):
                return Sender("Canvas", found["name"], found["number"], found[0], bool(found["late"]))
        return None


def read_paths(paths: Iterable[Path], leave_out: Iterable[Path] = ()) -> list[HandIn]:
    """Files, zips and whole folders. `leave_out` has the instructor's own files, which may lie among them."""
    own = {file.resolve() for file in leave_out}
    return _Inbox().read(entry for path in paths for entry in _entries_under(path, own))


def read_uploads(files: Iterable[tuple[str, bytes]]) -> list[HandIn]:
    return _Inbox().read((name, partial(io.BytesIO, content), True) for name, content in files)


def _entries_under(path: Path, leave_out: set[Path]) -> Iterator[tuple[str, Opener, bool]]:
    if not path.exists():
        raise InputError(f"There is no file or folder called '{path}'.")
    if not path.is_dir():
        yield path.name, partial(_opened, path), True
        return
    for file in path.resolve().rglob("*"):
        if file.is_file() and file not in leave_out:
            yield file.relative_to(path.resolve()).as_posix(), partial(_opened, file), False


def _opened(file: Path) -> IO[bytes]:
    return file.open("rb")


class _Inbox:
    def __init__(self) -> None:
        self.found: list[HandIn] = []
        self.files = 0
        self.bytes = 0

    def read(self, entries: Iterable[tuple[str, Opener, bool]]) -> list[HandIn]:
        for name, opener, chosen in entries:
            self.add(name, opener, 0, chosen)
        # Decisions refer to files by name, so no two may share one.
        seen: dict[str, int] = {}
        named = []
        for each in sorted(self.found, key=lambda each: (each.name, each.content)):
            seen[each.name] = copy = seen.get(each.name, 0) + 1
            named.append(
                each if copy == 1 else HandIn(f"{each.name} (copy {copy})", each.content, each.fault)
            )
        return named

    def add(self, name: str, opener: Opener, depth: int, chosen: bool = False) -> None:
        """The files in a zip that the instructor `chosen` go by their own names."""
        self.files += 1
        if self.files > MAX_FILES:
            raise InputError(f"There are more than {MAX_FILES:,} files. Mark them in several parts.")
        suffix = PurePosixPath(name).suffix.casefold()
        if _CLUTTER.search(name):
            return
        if suffix in _DOCUMENTS:
            self.refuse(name, f"It is a {suffix} file, not a submission file.")
            return
        try:
            with opener() as file:
                if suffix == ".zip":
                    self.add_zip(name, file, depth, "" if chosen else f"{name}/")
                elif (content := self.bounded(name, file, MAX_FILE_BYTES)) is not None:
                    self.found.append(HandIn(name, content))
        except InputError:
            raise
        except Exception:  # each of zipfile's decompressors has errors of its own
            self.refuse(name, "It cannot be opened: it is damaged, or locked with a password.")

    def add_zip(self, name: str, file: IO[bytes], depth: int, prefix: str) -> None:
        if depth >= MAX_ZIP_DEPTH:
            self.refuse(name, "It is a zip inside too many other zips.")
            return
        if depth:
            if (content := self.bounded(name, file, 10 * MAX_FILE_BYTES)) is None:
                return
            file = io.BytesIO(content)
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                inner = prefix + entry.filename.replace("\\", "/")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    # zipfile does not bound what the other methods unpack at one go.
                    self.refuse(inner, "It is compressed in an unusual way. Zip it again with the defaults.")
                elif not entry.is_dir():
                    self.add(inner, partial(archive.open, entry), depth + 1)

    def bounded(self, name: str, file: IO[bytes], limit: int) -> bytes | None:
        content = file.read(limit + 1)
        self.bytes += len(content)
        if self.bytes > MAX_TOTAL_BYTES:
            raise InputError(
                f"The files come to more than {MAX_TOTAL_BYTES // 10**6} MB. Mark them in several parts."
            )
        if len(content) > limit:
            self.refuse(name, f"It is over {limit // 10**6} MB, too large to be a submission.")
            return None
        return content

    def refuse(self, name: str, fault: str) -> None:
        self.found.append(HandIn(name, fault=fault))
