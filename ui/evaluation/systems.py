"""Choosing one or two systems, and opening a sentence with one of them."""

from urllib.parse import urlencode

import streamlit as st

from seqlens.evaluation.systems import System
from seqlens.search.translator import Translator
from seqlens.text.sentences import split_sentences
from ui.evaluation.state import ITSELF, NOTHING, EvaluateState
from ui.server.models import get_translator, model_labels
from ui.state import bound, current, offered, query_of
from ui.state.common import MAX_PAGE_BEAM
from ui.widgets.controls import search_controls


def system_controls(translator: Translator) -> list[System]:
    """The one or two systems that the user picks. The second differs in model and width only."""
    with st.popover("Search settings"):
        search_controls()
    settings = current(EvaluateState).settings
    st.caption("against", width="content")
    labels = {ITSELF: ITSELF, NOTHING: NOTHING, **model_labels()}
    offered("rival", labels, "model")
    rival = st.selectbox(
        "Second system",
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=200,
        **bound("rival"),
    )
    first = System(translator, settings)
    if rival == NOTHING:
        return [first]
    st.caption("at beam", width="content")
    usual = 1 if rival == ITSELF else settings.beam  # so that only one thing differs
    beam = st.number_input(
        "Beam width of the second system",
        1,
        MAX_PAGE_BEAM,
        None,
        placeholder=str(usual),
        label_visibility="collapsed",
        width=130,
        **bound("rival_beam"),
    )
    other = translator if rival == ITSELF else get_translator(rival)
    return [first, System(other, settings.replace(beam=beam or usual))]


def translate_link(system: System, source: str, **view: object) -> str:
    """The address of a source on the Translate page, with the very settings that scored it."""
    query = query_of(
        text=source,
        whole=len(split_sentences(source)) > 1 or None,
        model=system.translator.name,
        beam=system.settings.beam,
        steps=system.settings.max_steps,
        norm=system.settings.length_norm,
        alpha=system.settings.alpha,
        as_typed=system.translator.as_typed or None,
        **view,
    )
    return f"./?{urlencode(query, doseq=True)}"
