"""Assignments: written, handed out, answered, marked and exported, all as links and files."""
