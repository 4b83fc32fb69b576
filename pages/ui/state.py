"""The scene and remembered values, as pages use them. Both outlive a refresh and a server restart."""

import functools
import secrets
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.scenes import links
from mcpe_engine.scenes.scene import Scene
from pages.ui.shell.storage import save_from_fragment, save_now, workspace
from pages.ui.text import input_errors, plain

SCENE_PARAMETER = "scene"


def scene() -> Scene:
    return workspace().scene


def update_scene(**fields: Any) -> None:
    """Change some fields, as in `update_scene(seed=3, step={"frame": 0})`. Does not rerun."""
    work = workspace()
    version = work.version
    work.edit(work.scene.changed(**fields))
    if work.version != version:
        save_now()


def open_scene(new: Scene) -> None:
    """Show `new` on its page, keeping a way back. Call it after a button, not in a callback."""
    take_in(new)
    st.switch_page(script_of(new.page))


def take_in(new: Scene) -> None:
    """Move on to what `new` shows. The user's world and their work on other pages are kept."""
    before, after = scene(), scene().showing(new)
    if not isinstance(before.world, str) and before.world != after.world:
        st.toast("Your own world is kept. Click the world's name, top right, to go back.")
    workspace().replace(after)


def revision() -> int:
    """Changes when a link, a file or another page replaces the scene; put it in the keys that must reset."""
    return workspace().revision


def bind(path: str) -> dict[str, Any]:
    """Arguments that tie a widget to a field of the scene: `st.slider("Runs", **bind("compare.runs"))`."""
    key = f"scene.{path}"
    value = functools.reduce(getattr, path.split("."), scene())
    value = list(value) if isinstance(value, tuple) else value
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def store() -> None:
        name, _, field = path.partition(".")
        try:
            update_scene(**{name: {field: st.session_state[key]} if field else st.session_state[key]})
        except InputError as error:
            st.toast(plain(error), icon=":material/error:", duration="long")

    return {"key": key, "on_change": store}


def recall(key: str, default: Any = None) -> Any:
    """A copy of what was remembered. It comes from the browser, so check it like any other input."""
    return workspace().recall(key, default)


def remember(key: str, value: Any) -> None:
    """Keep a JSON value in this browser; None forgets it."""
    work = workspace()
    version = work.version
    work.remember(key, value)
    if work.version != version:
        save_now()


def fragment(body: Callable[..., None], *, run_every: float | None = None) -> Callable[..., None]:
    """`st.fragment` for code that changes the scene or remembers: what it changes is saved at once."""

    @st.fragment(run_every=run_every)
    @functools.wraps(body)
    def run(name: str, /, *args: Any, **kwargs: Any) -> None:
        with input_errors():
            body(*args, **kwargs)
        save_from_fragment(name)

    return lambda *args, **kwargs: run(secrets.token_hex(4), *args, **kwargs)


def script_of(page: str) -> str:
    """What st.page_link and st.switch_page call a page."""
    return f"pages/{page}.py"


def address_of(page: str) -> str:
    """A page's address as this user's browser sees it, behind any proxy and under any sub-path."""
    here = urlsplit(st.context.url or "http://localhost:8501")
    root = here.path.rstrip("/").removesuffix(f"/{scene().page}")
    return f"{here.scheme}://{here.netloc}{root}/{'' if page == 'home' else page}"


def share_instead(shown: Scene | None) -> None:
    """For a page that shows another page's scene, as a lecture does: what Share should give from here."""
    st.session_state[f"shared.{scene().page}"] = shown


def scene_on_screen() -> Scene:
    return st.session_state.get(f"shared.{scene().page}") or scene()


def link_to(shown: Scene, others: dict[str, str] | None = None) -> str:
    """Compare its length with links.MAX_LINK_CHARACTERS before handing it out."""
    # The scene comes last, so that its check notices a link that was cut short.
    query = (others or {}) | {SCENE_PARAMETER: links.encode(shown, shown.out_of_sight())}
    return f"{address_of(shown.page)}?{urlencode(query)}"
