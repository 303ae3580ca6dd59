"""Saying how a sentence was read, and what to distrust in its translation."""

import html

import streamlit as st

from seqlens.search.languages import better_reader
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.tidying import mark_changes
from ui.navigation import page_file
from ui.state import bound, current, edit, query_of
from ui.state.common import SentenceState
from ui.widgets.messages import literal, show_note
from ui.widgets.second_opinion import second_opinion

_ARROW = ":material/arrow_forward:"
_WHY = (
    "The model has seen hardly anything but tidy sentences, so yours gets their case and "
    "punctuation first. Switch this on to see what it makes of your own spelling."
)


def show_reading(translator: Translator, sentence: str) -> Translator:
    """Show what tidying changes, with a switch to turn it off. Return the translator to use."""
    read = translator.read(sentence)
    if read == sentence:
        return translator
    with st.container(horizontal=True, vertical_alignment="center", key="reading"):
        line = st.container(width="content")
        as_typed = st.toggle("Read as typed", help=_WHY, **bound("as_typed"))
    with line:
        show_changes("Tidied, it would be" if as_typed else "Read as", sentence, read)
    return translator.verbatim if as_typed else translator


def show_changes(label: str, typed: str, read: str) -> None:
    runs = ((html.escape(text), changed) for text, changed in mark_changes(typed, read))
    marked = "".join(f"<mark>{text}</mark>" if changed else text for text, changed in runs)
    st.html(f'<div class="seqlens-reading" role="status"><span>{label}</span> “{marked}”</div>')


def show_notes(translator: Translator, trace: Trace, *, can_switch: bool = True) -> None:
    """Show the warnings about a translation.

    `can_switch` says that the page has the model picker. Any other page links to Translate.
    """
    reader = better_reader(translator.model.data, trace.source)
    notes = translator.notes(trace)
    if not notes:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        show_note("\n".join(notes))
        if not reader:
            second_opinion(translator, trace, can_switch=can_switch)
            return
        label = literal(f"Translate it with {reader.name}")
        if can_switch:
            # An example must be named, or it would give way to the new model's own.
            changes = {"model": reader.name, "text": current(SentenceState).text or trace.typed}
            st.button(label, type="primary", on_click=edit, kwargs=changes)
        else:
            query = query_of(model=reader.name, text=trace.typed)
            st.page_link(page_file("translate"), label=label, icon=_ARROW, query_params=query)
