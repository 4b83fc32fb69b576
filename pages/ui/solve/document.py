"""Worked solutions and their tables on a page. The renderer escapes every piece of text."""

import streamlit as st

from mcpe_engine.worked.document import Block, Document
from mcpe_engine.worked.html import STYLE, html_body


def show_document(document: Document, top_level: int = 3) -> None:
    """Everything but the title."""
    st.html(f"<style>{STYLE}</style>{html_body(document, top_level)}")


def show_blocks(*blocks: Block) -> None:
    show_document(Document("", blocks))
