"""A document as HTML: a fragment for a page, or one printable file that needs nothing else."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from mcpe_engine.worked.document import Block, Document, Heading, Listing, Paragraph, Table, Working

STYLE = Path(__file__).with_name("document.css").read_text(encoding="utf-8")
_PAGE_STYLE = "body{font:16px/1.5 system-ui,sans-serif;max-width:46rem;margin:2rem auto;padding:0 1rem}"


def html_body(document: Document, top_level: int = 2) -> str:
    """The blocks without the title, for STYLE to style. The largest heading is <h`top_level`>."""
    return (
        f'<div class="mcpe-document">{"".join(_block(block, top_level) for block in document.blocks)}</div>'
    )


def as_html(document: Document) -> str:
    title = escape(document.title)
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{_PAGE_STYLE}\n{STYLE}</style>\n</head>\n"
        f"<body>\n<main>\n<h1>{title}</h1>\n{html_body(document)}</main>\n</body>\n</html>\n"
    )


def _each(tag: str, texts: Iterable[str], attributes: str = "") -> str:
    return "".join(f"<{tag}{attributes}>{escape(text)}</{tag}>" for text in texts)


def _block(block: Block, top_level: int) -> str:
    match block:
        case Heading(text, level):
            return _each(f"h{top_level + level - 1}", [text], f' class="level-{level}"')
        case Paragraph(text):
            return _each("p", [text])
        case Listing(lines):
            return f'<div class="listing">{_each("div", lines)}</div>\n'
        case Working(equations, remark):
            return (
                f'<div class="working">{_each("p", filter(None, [remark]))}{_each("div", equations)}</div>\n'
            )
        case Table(header, rows, caption):
            head = _each("th", header, ' scope="col"')
            body = "".join(f"<tr>{_row_name(row[0])}{_each('td', row[1:])}</tr>" for row in rows)
            return (
                f'<div class="table" tabindex="0"><table>{_each("caption", filter(None, [caption]))}'
                f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>\n"
            )
    return '<div class="page-break"></div>\n'


def _row_name(text: str) -> str:
    return _each("th", [text], ' scope="row"')
