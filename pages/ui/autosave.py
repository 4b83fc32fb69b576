"""Keeps text that is still being typed through a refresh."""

from pages.ui.components import component

_autosave = component("mcpe_keep_typing", "shell/typing.js", "autosave.js")


def keep_typing(prefix: str) -> None:
    """Watch the text fields whose key, or whose container's, starts so. Write a dot as a dash."""
    _autosave(key="mcpe-keep-typing", data={"prefix": prefix})
