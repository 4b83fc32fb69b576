"""Backup diagrams: one tree, with the part that each method reads drawn in full."""

from collections.abc import Sequence

from mcpe_engine.lessons.figures import Backup
from mcpe_engine.lessons.prose import shown
from pages.ui.components import component
from pages.ui.theme import method_colour

_mount = component("mcpe_backups", "world/svg.js", "learn/backups.js", "learn/backups.css")


def show_backups(backups: Sequence[Backup], key: str) -> None:
    _mount(key=f"{key}.backups", data=[_as_data(backup) for backup in backups])


def _as_data(backup: Backup) -> dict[str, object]:
    nodes = [
        node._asdict()
        | {"reward": "" if node.reward is None else shown(node.reward)}
        | {"used": i in backup.used, "guessed": i in backup.guessed}
        for i, node in enumerate(backup.nodes)
    ]
    read = [backup.nodes[i] for i in sorted(backup.used) if backup.nodes[i].reward is not None]
    words = "; ".join(f"reward {shown(node.reward)} into {node.name}" for node in read)
    guesses = ", ".join(backup.nodes[i].name for i in sorted(backup.guessed))
    return {
        "title": backup.title + (f": target {shown(backup.target)}" if backup.method else ""),
        "description": f"It reads: {words}." + (f" It then uses the guess for {guesses}." if guesses else ""),
        "colour": method_colour(backup.method) if backup.method else "currentColor",
        "nodes": nodes,
    }
