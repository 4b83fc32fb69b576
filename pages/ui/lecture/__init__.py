"""The parts of the Lecture page, and the button that adds a scene from another."""
