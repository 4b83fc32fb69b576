"""The player's files, named from pages/ui, each after those that it imports."""

from pages.ui.world.files import WORLD_FILES

_SCRIPTS = (
    *("parts", "tape", "stepper", "strip", "ledger", "past", "panel"),
    *("controls", "steering", "stepped", "figures", "keys", "deck"),
)
_STYLES = ("controls", "scene", "modes")

PLAYER_FILES = (
    *WORLD_FILES,
    *(f"step/{name}.js" for name in _SCRIPTS),
    *(f"step/{name}.css" for name in _STYLES),
)
