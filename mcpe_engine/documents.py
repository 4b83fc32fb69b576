"""YAML and JSON documents from users: read within limits, checked against a model, and written."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ValidationError, model_validator

from mcpe_engine.errors import InputError

MAX_CHARACTERS = 10_000_000
MAX_DEPTH = 20
MAX_VALUES = 1_200_000  # with every alias written out

Model = TypeVar("Model", bound=BaseModel)

# libyaml parses, but plain values are typed by YAML 1.2's core schema, in which `No` and `on` are text.
_NULLS = {"", "~", "null", "Null", "NULL"}
_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}\Z")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?\Z")


# Text copied from a page or a slide brings a code fence, and no-break spaces where YAML needs plain ones.
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_PASTED_SPACES = re.compile(r"(?:^|[:,-])[ \xa0]+", re.MULTILINE)
# JSON escapes an emoji as two surrogates, which libyaml refuses.
_JSON_PAIR = re.compile(r"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}")


def _known_format(format: int) -> int:
    if format != 1:
        raise ValueError(f"this release reads format 1, not {format}. Update MCPE Lab to open it")
    return format


Format = Annotated[int, AfterValidator(_known_format)]


class AnyCaseKeys(BaseModel):
    """Part of a file that people type, where `Step reward` and `step-reward` mean `step_reward`."""

    @model_validator(mode="before")
    @classmethod
    def _plain_keys(cls, data: Any) -> Any:
        return with_plain_keys(data) if isinstance(data, dict) else data


def with_plain_keys(data: dict[Any, Any]) -> dict[str, Any]:
    plain = dict(zip(map(_plain_key, data), data.values(), strict=True))
    if len(plain) < len(data):
        twice, _ = Counter(map(_plain_key, data)).most_common(1)[0]
        raise InputError(f"'{twice[:40]}' is given twice. Keep one.")
    return plain


def _plain_key(key: object) -> str:
    return str(key).lower().replace("-", "_").replace(" ", "_")


def read_text(source: str | Path | bytes) -> str:
    """The text of a file, given its path or its bytes."""
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_CHARACTERS + 1)
        except OSError as error:
            raise InputError(f"Cannot read {source!s}: {error.strerror}.") from None
    _check_size(len(source))
    try:
        return source.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8 text. Save it again with the UTF-8 encoding.") from None


def load_document(text: str, *, as_text: bool = False) -> Any:
    """The data in a YAML document. Keys are always text; with `as_text`, so are all values."""
    _check_size(len(text))
    text = _PASTED_SPACES.sub(lambda run: run[0].replace("\xa0", " "), _FENCE.sub("", text))
    text = _JSON_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    try:
        return _Reader(yaml.parse(text, Loader=yaml.CBaseLoader), as_text).document()
    except yaml.MarkedYAMLError as error:
        marks = [mark for mark in (error.context_mark, error.problem_mark) if mark]
        lines = " to ".join(dict.fromkeys(str(mark.line + 1) for mark in marks))
        raise InputError(
            f"Line {lines} is not valid YAML: {error.problem}. "
            "Check the brackets and quotes, and indent with spaces, not tabs."
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("The file holds characters that are not text. Save it as UTF-8.") from None


def dump_document(data: Any) -> str:
    text = yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
    return text.replace("\xa0", r"\_")  # escaped, within the dumper's quotes, it is not taken for pasting


def validated(model: type[Model], data: Any, what: str) -> Model:
    """`data` as a `model`. `what` names it in the message, as in "the problem file"."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = list(dict.fromkeys(_describe(fault, model) for fault in error.errors()[:20]))
        raise InputError(f"In {what}: {' '.join(faults[:3])}") from None


def _describe(fault: Any, model: type[BaseModel]) -> str:
    # Pydantic puts the branches of a union in the path; they mean nothing to the file's author.
    unknown = fault["loc"][-1:] if fault["type"] == "extra_forbidden" else ()
    parts = [part for part in fault["loc"] if "[" not in str(part) or part in unknown]
    place = ", ".join(f"item {part + 1}" if isinstance(part, int) else part[:40] for part in parts)
    if fault["type"] == "missing":
        return f"'{place}' is missing."
    if unknown:
        if str(parts[-1]).isdigit():
            return f"'{place}' stands alone after a comma. Write decimals with a point, as in 0.5."
        if ":" in str(parts[-1]):
            return f"'{place}' needs a space after its colon."
        close = difflib.get_close_matches(place.lower(), model.model_fields, n=1) if len(parts) == 1 else []
        return f"'{place}' is not a known key. " + (
            f"Did you mean '{close[0]}'?" if close else "Check its spelling."
        )
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    if fault["type"] in ("model_type", "dict_type"):
        message = "it should be a set of 'key: value' entries"
    elif fault["type"] == "tuple_type":
        message = "it should be a list"
    elif fault["type"] != "value_error" and isinstance(fault["input"], str | int | float):
        message += f", not '{str(fault['input'])[:40]}'"
    return f"{place}: {message}." if place else f"{message}."


def _check_size(size: int) -> None:
    if size > MAX_CHARACTERS:
        raise InputError(f"The file is too large: the limit is {MAX_CHARACTERS // 10**6} MB.")


class _Reader:
    """Builds data from parser events, so that a limit stops the reading as soon as it is passed."""

    def __init__(self, events: Iterator[Any], as_text: bool) -> None:
        self.events = events
        self.as_text = as_text
        self.values = 0
        self.anchors: dict[str, tuple[Any, int]] = {}

    def document(self) -> Any:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        found = None
        for start in starts:
            data = self.value(next(self.events), 0)
            if found is not None and data is not None:
                raise _at(start, "a second document starts here. Keep one to a file")
            found = found if data is None else data
        return found

    def value(self, event: Any, depth: int, is_key: bool = False) -> Any:
        before = self.values
        self.values += 1
        data: Any
        if isinstance(event, yaml.ScalarEvent):
            data = event.value if is_key or event.style else self.plain(event.value)
            self.values += len(event.value) // 100
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _at(event, f"*{event.anchor} refers to nothing above it. If it is text, quote it")
            data, size = self.anchors[event.anchor]
            self.values += size
        elif depth >= MAX_DEPTH:
            raise _at(event, f"the nesting is too deep: the limit is {MAX_DEPTH} levels")
        elif isinstance(event, yaml.SequenceStartEvent):
            data = [self.value(item, depth + 1) for item in self.items()]
        else:
            data = self.mapping(depth + 1)
        if self.values > MAX_VALUES:
            raise _at(event, f"the file is too large: the limit is {MAX_VALUES:,} values, counting aliases")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self.anchors[event.anchor] = data, self.values - before
        return data

    def items(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, depth: int) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for event in self.items():
            key = self.value(event, depth, is_key=True)
            if not isinstance(key, str):
                raise _at(event, "a key must be plain text")
            if key in data:
                raise _at(event, f"'{key[:40]}' is given twice. Keep one")
            data[key] = self.value(next(self.events), depth)
        return data.pop("<<") | data if isinstance(data.get("<<"), dict) else data

    def plain(self, text: str) -> Any:
        if self.as_text:
            return text or None
        if text in _NULLS:
            return None
        if _INTEGER.match(text):
            return int(text)
        return float(text) if _FLOAT.match(text) else _BOOLEANS.get(text, text)


def _at(event: Any, fault: str) -> InputError:
    return InputError(f"Line {event.start_mark.line + 1}: {fault}.")


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", _FLOAT, list("-+.0123456789"))
_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, '"' if "\xa0" in text else "|" if "\n" in text else None
    ),
)
