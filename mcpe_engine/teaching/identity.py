"""Student IDs, digests and file names. Saved assignments depend on the first two: never change them."""

import hashlib
import json
import re
import unicodedata
from typing import Any

from mcpe_engine.errors import InputError

MAX_ID_CHARACTERS = 80


def folded(text: str) -> str:
    """Without case, spaces or the invisible characters that pasting brings."""
    if text.isascii() and text.isalnum():
        return text.lower()
    characters = unicodedata.normalize("NFKC", text).casefold()
    return "".join(each for each in characters if unicodedata.category(each) not in _UNSEEN)


_UNSEEN = {"Zs", "Zl", "Zp", "Cc", "Cf", "Cs"}


def student_id(typed: str) -> str:
    """` S 001` and `s001` are the same student, and get the same variant."""
    student = folded(typed)
    if not student:
        raise InputError("Type your student ID.")
    if len(student) > MAX_ID_CHARACTERS:
        raise InputError(f"A student ID has at most {MAX_ID_CHARACTERS} characters.")
    return student


def digest(*parts: Any, length: int = 12) -> str:
    """Hexadecimal digits that stand for some JSON values."""
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def slug(text: str) -> str:
    """`text` as a part of a file's name, on any system."""
    return re.sub(r"[\W_]+", "-", text.casefold())[:50].strip("-") or "untitled"
