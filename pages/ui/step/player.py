"""The player on a page: it answers the browser's requests, and hears where the cursor has come to rest."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from pydantic import BaseModel

from mcpe_engine.documents import validated
from mcpe_engine.errors import InputError
from mcpe_engine.lectures.model import Slide
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import MOST_STEERED_EPISODES, Steered
from mcpe_engine.stepping.serving import Request, answer, as_json, opening
from pages.ui.components import component
from pages.ui.step import content
from pages.ui.step.files import PLAYER_FILES

# Plotly's styles do not reach into a shadow tree, so the player's classes carry a prefix instead.
_mount = component("mcpe_player", *PLAYER_FILES, "step/channel.js", "step/live.js", isolate_styles=False)


class Message(BaseModel):
    """The browser's side of the channel."""

    key: str = ""
    count: int = 0
    slide: int | None = None
    cursor: dict[str, Any] | None = None
    ask: dict[str, Any] | None = None


@dataclass(frozen=True)
class Player:
    name: str
    slides: Sequence[Slide]
    identity: str  # the browser starts afresh when this changes
    on_rest: Callable[[int, dict[str, Any] | None], None]
    on_steer: Callable[[int, Scene], None]
    lecture: bool = False
    first: int = 0

    @property
    def key(self) -> str:
        return hashlib.sha256(self.identity.encode()).hexdigest()[:16]

    def show(self, autoplay: bool = False) -> None:
        """Call it in a fragment. It raises InputError for a lone scene that cannot be stepped."""
        place, message = st.container(), self._message()
        data: dict[str, object] = {
            "key": self.key,
            "contents": content.contents(self.slides, lecture=self.lecture, first=self.first),
        }
        if message.key == self.key:
            data |= {"heard": message.count, "reply": message.ask and self._reply(message.ask)}
        elif not self.lecture and (scene := self.slides[0].scene):
            data |= {"opening": opening(scene), "autoplay": autoplay}
        with place:
            _mount(key=self.name, data=data, on_message_change=self._heard)

    def _message(self) -> Message:
        return validated(Message, st.session_state.get(self.name, {}).get("message") or {}, "the player")

    def _heard(self) -> None:
        message = self._message()
        if message.key == self.key and message.slide in range(len(self.slides)):
            self.on_rest(message.slide or 0, message.cursor)

    def _reply(self, ask: dict[str, Any]) -> dict[str, Any] | None:
        try:
            text = self._answer(ask)
        except InputError as error:
            return {"id": ask["id"], "error": str(error)}
        return None if text is None else {"id": ask["id"], "text": text}

    def _answer(self, ask: dict[str, Any]) -> str | None:
        """None while an experiment runs: the page is rerun when it ends."""
        if ask["kind"] == "plotly":
            return as_json(content.plotly_script())
        scene = self.slides[ask["slide"]].scene
        assert scene is not None
        if scene.page == "compare":
            return _figures(scene, ahead=bool(ask.get("ahead")))
        if ask["kind"] == "open":
            return opening(scene)
        if ask["kind"] == "steer":
            steered = _with_steered(scene, validated(Steered, ask["steered"], "the steered episode"))
            if steered.step.steered != scene.step.steered:
                opening(steered)  # refuses one that cannot happen
                self.on_steer(ask["slide"], steered)
                st.rerun()
            return "null"
        return answer(scene, validated(Request, ask, "the player"))


def _with_steered(scene: Scene, made: Steered) -> Scene:
    others = [each for each in scene.step.steered if each.episode != made.episode]
    if len(others) == MOST_STEERED_EPISODES:
        raise InputError(
            f"A scene holds up to {MOST_STEERED_EPISODES} steered episodes. Forget them, under Episodes."
        )
    steered = sorted([*others, made], key=lambda each: each.episode)
    return scene.changed(step={"steered": steered, "episode": made.episode, "frame": 0})


def _figures(scene: Scene, *, ahead: bool) -> str | None:
    from mcpe_engine.experiments.views import experiment_for
    from pages.ui.work import LIGHT_WORK, run_work

    heavy = experiment_for(scene).work() > LIGHT_WORK
    if heavy and ahead:
        return "null"  # long work waits until its scene is wanted
    return run_work(
        ("figures", scene.model_dump_json()),
        lambda progress: as_json(content.figures(scene, progress)),
        key="player",
        heavy=heavy,
    )
