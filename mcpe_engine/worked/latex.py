"""A document as LaTeX that a basic pdflatex installation compiles, whatever users called their states."""

import re
import unicodedata
from collections.abc import Sequence

from mcpe_engine.worked.document import Block, Document, Heading, Listing, Paragraph, Table, Working

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[a4paper,margin=2.2cm]{geometry}
\usepackage{amsmath,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\LTleft}{1em}
\setlength{\LTpre}{0.2em}
\setlength{\LTpost}{0.2em}
\renewcommand{\arraystretch}{1.25}
\newenvironment{working}{\par\leftskip=2.5em\parindent=-1.5em\parskip=0.25em}{\par}
\raggedright
"""
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi "
    "pi rho sigma tau phi chi psi omega"
)
_MATHS = {
    **{letter: f"\\{name}" for letter, name in zip("αβγδεζηθικλμνξπρστφχψω", _GREEK.split(), strict=True)},
    **{"Δ": r"\Delta", "Σ": r"\Sigma", "Π": r"\Pi", "Γ": r"\Gamma", "Ω": r"\Omega", "Λ": r"\Lambda"},
    **{"←": r"\leftarrow", "→": r"\rightarrow", "↑": r"\uparrow", "↓": r"\downarrow", "×": r"\times"},
    **{"−": "-", "±": r"\pm", "·": r"\cdot", "∞": r"\infty", "√": r"\surd", "′": "'", "≈": r"\approx"},
    **{"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "<": "<", ">": ">", "|": "|", "\\": r"\backslash"},
    **{"{": r"\{", "}": r"\}", "~": r"\sim", "$": r"\$"},
}
_TEXT = {
    **{special: f"\\{special}" for special in "&%#_"},
    **{"^": r"\^{}", '"': "''", "`": r"\`{}", "[": "{[}", "*": "{*}", "-": "-{}", "…": r"\ldots{}"},
    **{"‘": "`", "’": "'", "“": "``", "”": "''", "–": "--", "—": "---"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "œ": r"\oe{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_PIECE = re.compile(r"(?P<low>[₀-₉ₜₙₖ₊₋]+)|(?P<high>[⁰¹²³⁴-⁹ⁿ]+)|.", re.DOTALL)
_FRACTION = re.compile(r"(?<![\w.])(\d+)/(\d+)(?![\w.])", re.ASCII)
_LONGEST_LINE = 2000  # characters of one paragraph on one line of the file


def escape(text: str) -> str:
    """`text` as it is, in LaTeX. A letter that the basic fonts lack is shown by its code: [U+72B6]."""
    pieces = [_piece(match) for match in _PIECE.finditer(unicodedata.normalize("NFC", text))]
    return "%\n{}".join(
        "".join(pieces[at : at + _LONGEST_LINE]) for at in range(0, len(pieces), _LONGEST_LINE)
    )


def _piece(match: re.Match[str]) -> str:
    piece = match[0]
    if match.lastgroup:
        level = "_" if match.lastgroup == "low" else "^"
        return f"${{}}{level}{{{unicodedata.normalize('NFKC', piece).replace('−', '-')}}}$"
    if piece in _MATHS:
        return f"${_MATHS[piece]}$"
    if piece in _TEXT:
        return _TEXT[piece]
    if piece.isspace():
        return " "
    base, *accents = list(unicodedata.normalize("NFD", piece))
    if not (base.isascii() and base.isprintable() and all(accent in _ACCENTS for accent in accents)):
        return f"{{[}}U+{ord(piece):04X}]"
    for accent in accents:
        base = f"\\{_ACCENTS[accent]}{{{base}}}"
    return base


def as_latex(document: Document) -> str:
    body = "\n\n".join(map(_block, document.blocks))
    title = f"\\section*{{{escape(document.title)}}}"
    return f"{_PREAMBLE}\\begin{{document}}\n{title}\n\n{body}\n\n\\end{{document}}\n"


def _with_fractions(text: str) -> str:
    plain, *rest = _FRACTION.split(text)
    triples = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return escape(plain) + "".join(
        f"$\\frac{{{top}}}{{{bottom}}}${escape(after)}" for top, bottom, after in triples
    )


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"\\{'sub' * min(level, 2)}section*{{{escape(text)}}}"
        case Paragraph(text):
            return escape(text)
        case Listing(lines):
            return _working(
                [
                    f"\\hspace*{{{(len(line) - len(line.lstrip())) / 2}em}}{escape(line.strip())}"
                    for line in lines
                ]
            )
        case Working(equations, remark):
            return f"{{\\small {escape(remark)}}}\n" * bool(remark) + _working(
                list(map(_with_fractions, equations))
            )
        case Table(header, rows, caption):
            head, *body = (" & ".join(map(_with_fractions, row)) + r" \\" for row in (header, *rows))
            opening = f"\\begin{{longtable}}{{l{'r' * (len(header) - 1)}}}"
            lines = [opening, head, r"\hline\endhead", *body, r"\end{longtable}"]
            return f"{{\\small {escape(caption)}}}\\nopagebreak\n" * bool(caption) + "\n".join(lines)
    return r"\newpage"


def _working(lines: Sequence[str]) -> str:
    return "\\begin{working}\n" + "\\par\n".join(lines) + "\n\\end{working}"
