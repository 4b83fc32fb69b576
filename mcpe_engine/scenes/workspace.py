"""One browser tab's work: its scene, the values that pages remember, and what is still to be saved.

The browser holds the only lasting copy, as JSON text by key. Each field of the scene has its own key
and only changed keys are written, so that one tab does not undo another's work.
"""

import hashlib
import json
import secrets
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, TypeAdapter

from mcpe_engine.errors import InputError
from mcpe_engine.problems.spec import ProblemSpec
from mcpe_engine.scenes.scene import Scene

MAX_VALUE_CHARACTERS = 1_000_000
MAX_EARLIER_WORLDS = 10

_KEPT_FIELDS = [name for name in Scene.model_fields if name not in ("format", "page")]
_PROBLEM: TypeAdapter[ProblemSpec] = TypeAdapter(ProblemSpec)
_WORLDS = "earlier-worlds"
_BEFORE = "scene-before"
_BORROWED = "borrowed-world"


class Report(BaseModel):
    """What a browser holds."""

    shared: dict[str, str] = {}
    """What all its tabs have saved."""
    tab: dict[str, str] | None = None
    """This tab's own scene; None in a new tab."""
    workspace: str = ""
    saved: int = 0
    """The last version of that workspace that it has saved."""


class Workspace:
    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.loaded = False
        self.scene = Scene()
        self.revision = 0
        """Counts the times that the scene was replaced, rather than edited."""
        self.version = 0
        self.unsaved: dict[str, tuple[int, str]] = {}
        self._values: dict[str, str] = {}

    def receive(self, report: Report) -> None:
        """Take the scene from the first report, and other tabs' saved values from every one."""
        if report.workspace == self.id:
            self.unsaved = {key: write for key, write in self.unsaved.items() if write[0] > report.saved}
        self._values = report.shared | {key: text for key, (_, text) in self.unsaved.items()}
        if not self.loaded:
            self.scene = _scene_from(report.shared if report.tab is None else report.tab)
            self.loaded = True

    def recall(self, key: str, default: Any = None) -> Any:
        try:
            value = json.loads(self._values.get(key, "null"))
        except ValueError:
            return default
        return default if value is None else value

    def remember(self, key: str, value: Any) -> None:
        text = _as_json(value)
        if len(text) > MAX_VALUE_CHARACTERS:
            raise InputError(
                f"This is too large for the browser to keep ({MAX_VALUE_CHARACTERS:,} characters at most). "
                "Save it as a file."
            )
        if text != self._values.get(key, "null"):
            self._write(key, text)

    def edit(self, scene: Scene) -> None:
        """Move on to `scene`. An own world that gives way to a preset, or to this tab's, is kept."""
        changed = {name for name in _KEPT_FIELDS if getattr(scene, name) != getattr(self.scene, name)}
        if "world" in changed:
            saved_world = self.recall("scene.world")
            if saved_world != _dump(self.scene, "world"):
                self._keep_world(saved_world)
            if isinstance(scene.world, str):
                self._keep_world(_dump(self.scene, "world"))
        for name in changed:
            self._write(f"scene.{name}", _as_json(_dump(scene, name)))
        self.scene = scene

    def replace(self, scene: Scene) -> None:
        """Move on to a scene from elsewhere, keeping a way back to the present one."""
        arriving = _dump(scene, "world")
        is_another = scene.world != self.scene.world
        is_borrowed = isinstance(arriving, dict) and arriving not in self.recall(_WORLDS, [])
        if is_another:
            self._keep_world(_dump(self.scene, "world"))
        if any(getattr(scene, name) != getattr(self.scene, name) for name in _KEPT_FIELDS):
            self._write(_BEFORE, self.scene.model_dump_json(by_alias=True))
        self.edit(scene)
        if is_another:
            self.remember(_BORROWED, _digest(arriving) if is_borrowed else None)
        self.revision += 1

    def scene_before(self) -> Scene | None:
        """The scene that was last replaced."""
        with suppress(ValueError):
            return Scene.model_validate(self.recall(_BEFORE))
        return None

    def earlier_worlds(self) -> list[ProblemSpec]:
        """The user's own worlds that were replaced, the latest first."""
        worlds = []
        for world in self.recall(_WORLDS, []):
            with suppress(ValueError):
                worlds.append(_PROBLEM.validate_python(world))
        return worlds

    def _keep_world(self, world: Any) -> None:
        # An unedited world from a link or a lesson must not push the user's own off the list.
        if isinstance(world, dict) and _digest(world) != self.recall(_BORROWED):
            others = [other for other in self.recall(_WORLDS, []) if other != world]
            worlds = [world, *others][:MAX_EARLIER_WORLDS]
            while len(worlds) > 1 and len(_as_json(worlds)) > MAX_VALUE_CHARACTERS:
                worlds.pop()
            self._write(_WORLDS, _as_json(worlds))

    def _write(self, key: str, text: str) -> None:
        self.version += 1
        self._values[key] = text
        self.unsaved[key] = (self.version, text)


def _scene_from(values: dict[str, str]) -> Scene:
    """A field that cannot be read takes its default, and costs the user none of the others."""
    fields = {}
    for name in _KEPT_FIELDS:
        with suppress(KeyError, ValueError):
            fields[name] = getattr(Scene(**{name: json.loads(values[f"scene.{name}"])}), name)
    return Scene(**fields)


def _dump(scene: Scene, name: str) -> Any:
    return scene.model_dump(mode="json", by_alias=True, include={name})[name]


def _digest(value: Any) -> str:
    return hashlib.sha256(_as_json(value).encode()).hexdigest()


def _as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
