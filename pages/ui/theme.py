"""One colour for each method, on every page. The maps' colour scales are in world/colours.js."""

# The first six are Okabe and Ito's, which stay apart for colour-blind readers.
METHOD_COLOURS = {
    "first-visit": "#0072b2",
    "every-visit": "#56b4e9",
    "constant-alpha": "#009e73",
    "td0": "#d55e00",
    "n-step": "#e69f00",
    "td-lambda": "#cc79a7",
    "incremental": "#7b6fd0",
    "ordinary-is": "#c2456b",
    "weighted-is": "#2a9db0",
    "per-decision-is": "#99992e",
    "off-policy-td0": "#a9714b",
    "batch-mc": "#4f7fe0",
    "batch-td": "#e0703c",
    "certainty-equivalence": "#a855b8",
    "dp": "#7d8590",
}
_OTHER_COLOUR = "#5f9e6e"

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
"""Lines differ by these as well as by colour."""


def method_colour(method: str) -> str:
    """The colour of a method, written with or without its parameters."""
    return METHOD_COLOURS.get(method.partition(":")[0].strip(), _OTHER_COLOUR)
