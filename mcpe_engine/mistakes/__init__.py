"""The one catalogue of mistakes, the answers that each leads to, and the diagnosis of a typed answer."""
