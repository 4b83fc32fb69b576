"""The renderer's files, named from pages/ui, each after those that it imports."""

WORLD_FILES = (
    "world/svg.js",
    "world/colours.js",
    "world/cells.js",
    "world/labels.js",
    "world/graph.js",
    "world/key.js",
    "world/world.js",
    "world/world.css",
)
