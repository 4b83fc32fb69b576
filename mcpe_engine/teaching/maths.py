"""TeX between dollar signs in an instructor's text. Whatever is not a sound formula stays text."""

import html
import re
import secrets
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

from mcpe_engine.worked import latex
from mcpe_engine.worked.document import Block, Document, Listing, Paragraph
from mcpe_engine.worked.html import as_html

MAX_FORMULA = 500
# Pandoc's rule, by which "$5 and $2" are prices: no space just inside, and no digit just after.
_DOLLARS = re.compile(r"\\\$|\$\$(?P<display>[^$]+)\$\$|\$(?P<inline>(?!\s)[^$]+(?<!\s))\$(?!\d)")
# Either could hide from the converter a command that LaTeX would then run.
_DEFINITION = re.compile(r"\\([egx]?def|let|futurelet|[a-z]*command|DeclareMathOperator)(?![a-zA-Z])")
_COMMENT = re.compile(r"(?<!\\)(\\\\)*%")
_NUMBERED = re.compile(r"\\begin\s*\{(align|alignat|equation|gather|multline)\*?\}")
_REFERENCE = re.compile(r"\\(eqref|ref|label)(?![a-zA-Z])")
_SWALLOWED_BACKSLASH = re.compile(r"\$[^$]*[\a\b\t\v\f\r\x1b][a-z][^$]*\$")
_MATHML_STYLE = "math{font-size:1.2em}math[display=block]{margin:0.4em 0}"
_LATEX_PACKAGES = r"\usepackage{amssymb,bm}"


class Prose(str):
    """A line of an instructor's own, as against a state's name or a student's answer, which hold no maths."""


class Formula(NamedTuple):
    tex: str
    display: bool  # on a line of its own


def prose(text: str) -> tuple[Paragraph, ...]:
    """A paragraph for each line, but a displayed formula may run over several."""
    joined = _DOLLARS.sub(lambda found: " ".join(found[0].split()) if found["display"] else found[0], text)
    return tuple(Paragraph(Prose(line.strip())) for line in joined.splitlines() if line.strip())


def has_maths(text: str) -> bool:
    return isinstance(text, Prose) and bool(_DOLLARS.search(text))


def written(text: str, words: Callable[[str], str], maths: Callable[[Formula], str]) -> str:
    """`text` in some markup, given how that markup escapes words and writes a formula."""
    parts, done = [], 0
    for found in _DOLLARS.finditer(text) if isinstance(text, Prose) else ():
        formula = _formula(found)
        if formula is None or not _fault(formula):
            parts += [words(text[done : found.start()]), maths(formula) if formula else words("$")]
            done = found.end()
    return "".join([*parts, words(text[done:])])


def faults(text: str) -> Iterator[str]:
    """Why something that looks like a formula is not typeset."""
    if _SWALLOWED_BACKSLASH.search(text):
        yield "A formula has lost a backslash. In YAML, put text with maths in single quotes, not double."
        return
    for paragraph in prose(text):
        for found in _DOLLARS.finditer(paragraph.text):
            if (formula := _formula(found)) and (fault := _fault(formula)):
                yield f"{found[0][:60]} is shown as it was typed. {fault}"


def _formula(found: re.Match[str]) -> Formula | None:
    tex = found["display"] or found["inline"]
    return Formula(tex.strip(), bool(found["display"])) if tex else None


@lru_cache(maxsize=1024)
def _fault(formula: Formula) -> str:
    if not 0 < len(formula.tex) <= MAX_FORMULA:
        return f"A formula has 1 to {MAX_FORMULA} characters."
    if not formula.tex.isprintable():
        return "It holds a character that cannot be printed."
    if _DEFINITION.search(formula.tex):
        return "A formula cannot define a command."
    if _COMMENT.search(formula.tex):
        return "Write \\% for a per cent sign."
    if _REFERENCE.search(formula.tex):
        return "Formulas are not numbered, so none can refer to another."
    if _NUMBERED.search(formula.tex):
        return "LaTeX refuses that environment between dollar signs. Use aligned."
    try:
        _as_mathml(formula)
    except LatexError as error:
        return re.sub(r"^\d+: ", "", str(error))
    return ""


def _as_mathml(formula: Formula) -> str:
    """The converter escapes all text and loads nothing. Its only links are references, refused above."""
    converter = LatexToMathML(fancy_error=False)
    return converter.convert_with_local_state(formula.tex, displaystyle=formula.display)


def _as_latex(formula: Formula) -> str:
    tex = re.sub(r"[^ -~]", lambda found: rf"\mbox{{{latex.escape(found[0])}}}", formula.tex)
    return rf"\[{tex}\]" if formula.display else rf"\({tex}\)"


def typeset(document: Document, render: Callable[[Document], str], line: Callable[[str], str]) -> str:
    """`render(document)`, except that each line with maths in it is written by `line`."""
    marker, lines = f"m{secrets.token_hex(12)}", []

    def held(text: str) -> str:
        if not has_maths(text):
            return text
        lines.append(line(text))
        return marker

    def marked(block: Block) -> Block:
        if isinstance(block, Paragraph):
            return Paragraph(held(block.text))
        return Listing(list(map(held, block.lines))) if isinstance(block, Listing) else block

    between = render(Document(document.title, list(map(marked, document.blocks)))).split(marker)
    return "".join(before + each for before, each in zip(between, [*lines, ""], strict=True))


def html_file(document: Document) -> str:
    """With MathML, which a browser shows with no script and no request."""
    text = typeset(document, as_html, lambda text: written(text, html.escape, _as_mathml))
    return text.replace("</style>", f"{_MATHML_STYLE}\n</style>", 1)


def latex_file(document: Document) -> str:
    text = typeset(document, latex.as_latex, lambda text: written(text, latex.escape, _as_latex))
    return text.replace(r"\begin{document}", f"{_LATEX_PACKAGES}\n\\begin{{document}}", 1)
