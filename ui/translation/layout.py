"""The layout of the Translate page."""

import streamlit as st

from seqlens.figures.attention.alignment import Grid, attention_grid
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.server.turns import PAGE_TURNS
from ui.state import current
from ui.translation import views
from ui.translation.explain import show_explanation
from ui.translation.heads import show_heads
from ui.translation.state import TranslateState
from ui.translation.what_if import WhatIf, prefix_box
from ui.widgets.controls import search_controls, sentence_bar
from ui.widgets.outside_models import task_prefix_box
from ui.widgets.paper import offer_trace_figure
from ui.widgets.presenting import controls
from ui.widgets.reading import show_notes, show_reading

# Seconds for the browser to draw the heatmap. It would otherwise lay out the whole page first.
_HEAD_START = 0.08


def show_page() -> None:
    translator, sentences = sentence_bar(with_classics=True)
    # All that comes and goes has one container, so that the pictures below keep their place.
    reading = st.container()
    translation_slot, beside_it = st.columns([3, 2], vertical_alignment="center")
    notes = st.container()
    with notes:
        sentence = views.sentence_picker(sentences)
    with reading:
        task_prefix_box(translator)
        translator = show_reading(translator, sentence)
    state = current(TranslateState)
    what_if = WhatIf(translator, sentence, state.settings)
    left, right = views.panes(len(translator.encode_source(sentence).ids))
    with beside_it:
        view_slot = controls("column", horizontal=True, horizontal_alignment="right")
    with right:
        what_if_slot = controls("what-if", horizontal=True, vertical_alignment="center")
    with notes:
        trace = what_if.apply()
    grid = attention_grid(trace, unit=state.unit)
    view = views.chosen_view(translator)
    with translation_slot:
        views.show_translation(translator, trace, grid, view, what_if.chosen_steps(trace))
    if view in ("heatmap", "lines"):  # ahead of what stands above it: the user is waiting for it
        with left:
            _show_attention(translator, trace, grid)
    with notes:
        show_notes(translator, trace)
    with view_slot:
        views.view_controls(translator)
    with what_if_slot:
        _what_if_controls()
    if view == "heads":
        show_heads(translator, trace)
    elif view == "explain":
        show_explanation(translator, trace)
    else:
        with right:
            views.show_steps(translator, trace, what_if.opening_step(trace))
    with controls("model"):
        views.show_model(translator)


def _what_if_controls() -> None:
    prefix_box()
    st.space("stretch")
    with st.popover("Search settings"):
        search_controls()


def _show_attention(translator: Translator, trace: Trace, grid: Grid) -> None:
    state = current(TranslateState)
    views.show_attention(translator, trace, grid, state.view)
    PAGE_TURNS.pause(_HEAD_START)
    if grid.weights:
        with controls("paper"):
            offer_trace_figure("heatmap", translator, trace, state.settings, state.unit)
