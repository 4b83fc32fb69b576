"""The one renderer of a world, for every page and for offline copies."""
