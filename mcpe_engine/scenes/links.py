"""Any Pydantic model as the text of a link, or as a file, and back.

A link's text is `FORMAT.DATA.CHECK`: the format's number, the model's JSON (zlib, then URL-safe
base 64), and the CRC-32 of all that comes before. Defaults are written out like any other value, so
that changing a default never changes what an old link shows.
"""

import base64
import json
import zlib
from typing import TypeVar

from pydantic import BaseModel

from mcpe_engine.documents import read_text, validated
from mcpe_engine.errors import InputError

FORMAT = "1"
MAX_LINK_CHARACTERS = 2_000
"""The longest whole address that is offered as a link; proxies and course sites cut longer ones."""
MAX_UNPACKED_BYTES = 1_000_000

Model = TypeVar("Model", bound=BaseModel)


def encode(model: BaseModel, leave_out: set[str] | None = None) -> str:
    """Text that needs no escaping in an address."""
    packed = zlib.compress(model.model_dump_json(by_alias=True, exclude=leave_out).encode(), 9)
    return _with_check(f"{FORMAT}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}")


def decode(model: type[Model], text: str, what: str = "this link") -> Model:
    """The model that `encode` was given, or an InputError: never a different one."""
    damaged = InputError(
        f"{what.capitalize()} was cut off or altered, so it cannot be opened. "
        "Copy the whole of it, or ask for it again."
    )
    body = text.rpartition(".")[0]
    if not text.isascii() or text != _with_check(body):
        raise damaged
    version, _, data = body.partition(".")
    if version != FORMAT:
        raise _from_a_later_release(what)
    unpacker = zlib.decompressobj()
    try:
        unpacked = unpacker.decompress(base64.urlsafe_b64decode(data + "=="), MAX_UNPACKED_BYTES + 1)
        document = json.loads(unpacked) if unpacker.eof else None
    except (ValueError, RecursionError, zlib.error):
        raise damaged from None
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise InputError(f"{what.capitalize()} holds more than {MAX_UNPACKED_BYTES:,} bytes. Ask for a file.")
    if document is None:
        raise damaged
    return validated(model, document, what)


def to_file(model: BaseModel, leave_out: set[str] | None = None) -> str:
    """The same JSON as in a link, for what is too large to be one."""
    return model.model_dump_json(by_alias=True, exclude=leave_out, indent=1) + "\n"


def from_file(model: type[Model], content: bytes, what: str = "this file") -> Model:
    text = read_text(content)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{what.capitalize()} is cut off, or is not one that MCPE Lab saved.") from None
    # Every field of a scene has a default, so without this an empty file would open as one.
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f"{what.capitalize()} was not saved by MCPE Lab: it has no 'format' entry.")
    if str(document["format"]) != FORMAT:
        raise _from_a_later_release(what)
    return validated(model, document, what)


def _from_a_later_release(what: str) -> InputError:
    return InputError(f"{what.capitalize()} was made by a later release of MCPE Lab. Update to open it.")


def _with_check(body: str) -> str:
    return f"{body}.{zlib.crc32(body.encode()):08x}"
