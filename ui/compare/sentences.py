"""The sentences of a wall: typed, made by a template, or from a ready set."""

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.evaluation.side_by_side import MAX_CHARACTERS, MAX_SENTENCES
from seqlens.text.sentences import split_sentences
from seqlens.text.templates import expand
from ui.compare.ready_sets import READY_SETS
from ui.state import bound, edit
from ui.widgets.messages import show_note
from ui.widgets.presenting import controls

_SETS = {"\n".join(ready.templates): name for name, ready in READY_SETS.items()}


def typed_sentences() -> list[str]:
    with controls("lines"):
        left, right = st.columns([5, 4])
        text: str = left.text_area(
            "Sentences",
            placeholder="A sentence on each line. The {cat|dog} sleeps. makes two.",
            label_visibility="collapsed",
            height=68,
            **bound("lines", next(iter(_SETS))),
        )
        with right, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("Model-written sets", width="content")
            for lines, name in _SETS.items():
                st.button(name, on_click=edit, kwargs={"lines": lines}, size="small")
    if len(text) > MAX_CHARACTERS:
        raise SeqlensError(
            f"A wall takes {MAX_CHARACTERS:,} characters at most, not {len(text):,}."
        )
    sentences = expand(_templates(text), MAX_SENTENCES)
    with st.container():
        if text in _SETS:
            st.markdown(f"**{_SETS[text]}.** {READY_SETS[_SETS[text]].look_for}")
        if not sentences:
            show_note("Type a sentence on each line above, and press Ctrl+Enter.")
    return sentences


def _templates(text: str) -> list[str]:
    """The templates in `text`: each line with braces, and each sentence of the other lines."""
    lines = text.split("\n")
    return [t for line in lines for t in ([line] if "{" in line else split_sentences(line))]
