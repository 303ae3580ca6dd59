"""Showing text that a user wrote, or that quotes them, without reading it as Markdown."""

import html
import re

import streamlit as st


def show_error(message: str) -> None:
    _show(message, "error", "alert")


def show_note(message: str) -> None:
    _show(message, "note", "status")


def show_success(message: str) -> None:
    _show(message, "success", "status")


def literal(text: str) -> str:
    """`text` for a place that takes only Markdown, such as a label or a caption."""
    # Streamlit rewrites ":smile:", "->" and "www." after unescaping; a word joiner beside each
    # mark keeps those from matching.
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    return re.sub(r"(?<=[-:=<>~@])|(?=\\\.)", "\u2060", escaped)


def _show(message: str, kind: str, role: str) -> None:
    st.html(f'<div class="seqlens-message {kind}" role="{role}">{html.escape(message)}</div>')
