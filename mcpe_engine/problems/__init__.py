"""Tabular problems, and the ways to write one."""
