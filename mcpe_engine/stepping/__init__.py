"""A scene as frames to step through: material → schedule → timeline → windows, which a player only draws."""
