"""Worked solutions as documents, and documents as text, HTML and LaTeX."""
