"""Questions that can be done by hand, their keys, and marking."""
