"""Showing text that a user wrote, or that quotes them, without reading it as Markdown."""

import html
import re
from collections.abc import Iterable, Sequence

import streamlit as st

from ui.widgets.wording import in_page_words

_LONGEST_CELL = 300


def show_error(message: str | Exception) -> None:
    _show(in_page_words(message), "error", "alert")


def show_note(message: str) -> None:
    _show(in_page_words(message), "note", "status")


def show_success(message: str) -> None:
    _show(message, "success", "status")


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    def line(tag: str, cells: Sequence[str]) -> str:
        short = (c if len(c) <= _LONGEST_CELL else c[:_LONGEST_CELL] + "…" for c in cells)
        inside = "".join(f"<{tag}>{html.escape(c)}</{tag}>" for c in short)
        return f"<tr{' data-part' * (tag == 'td')}>{inside}</tr>"

    body = "".join(line("td", row) for row in rows)
    st.html(f'<div class="seqlens-table"><table>{line("th", header)}{body}</table></div>')


def literal(text: str) -> str:
    """`text`, escaped for a place that takes only Markdown, such as a label or a caption."""
    # Streamlit rewrites ":smile:", "->" and "www." after unescaping; a word joiner beside each
    # mark keeps those from matching.
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    return re.sub(r"(?<=[-:=<>~@])|(?=\\\.)", "\u2060", escaped)


def _show(message: str, kind: str, role: str) -> None:
    st.html(f'<div class="seqlens-message {kind}" role="{role}">{html.escape(message)}</div>')
