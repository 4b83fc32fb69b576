"""Lectures: scenes in order, with captions."""
