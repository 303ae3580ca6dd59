"""Choosing one or two systems, and opening a sentence with one of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from seqlens.evaluation.systems import System
from seqlens.search.translator import Translator
from ui.controls import MAX_PAGE_BEAM, as_one_sentence, search_controls, set_state
from ui.models import get_translator, model_labels
from ui.navigation import page_file

_ITSELF, _NOTHING = "the same model", "nothing else"  # no model's name has a space


def system_controls(translator: Translator) -> list[System]:
    """In a horizontal container. The second system differs in its model and its width only."""
    with st.popover("Search settings"):
        settings = search_controls()
    st.caption("against", width="content")
    labels = {_ITSELF: _ITSELF, _NOTHING: _NOTHING, **model_labels()}
    rival = st.selectbox(
        "Second system",
        list(labels),
        format_func=labels.__getitem__,
        key="rival",
        bind="query-params",
        label_visibility="collapsed",
        width=200,
    )
    first = System(translator, settings)
    if rival == _NOTHING:
        return [first]
    st.caption("at beam", width="content")
    usual = 1 if rival == _ITSELF else settings.beam  # so that only one thing differs
    beam = st.number_input(
        "Beam width of the second system",
        1,
        MAX_PAGE_BEAM,
        None,
        placeholder=str(usual),
        key="rival_beam",
        bind="query-params",
        label_visibility="collapsed",
        width=130,
    )
    other = translator if rival == _ITSELF else get_translator(rival)
    return [first, System(other, settings.replace(beam=beam or usual))]


def open_in_translate(systems: Sequence[System], clicked: Mapping[str, Any]) -> None:
    """A callback."""
    system, text = systems[clicked["system"]], clicked["source"]
    set_state(text=text, model=system.translator.name, beam=system.settings.beam, prefix="")
    set_state(as_typed=False)
    # This page has no widget for the sentence, so setting it does not reach the URL.
    st.switch_page(page_file("translate"), query_params=as_one_sentence(text))
