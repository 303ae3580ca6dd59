"""The front door: a translation, where it attended, and each step from the inside."""

import streamlit as st

from seqlens.analysis.anatomy import dissect
from seqlens.figures.attention.alignment import attention_grid
from ui.controls import search_controls, sentence_bar
from ui.navigation import begin_page
from ui.presenting import controls
from ui.reading import show_notes, show_reading
from ui.translation import views
from ui.translation.state import TranslateState
from ui.translation.what_if import WhatIf, prefix_box

state = begin_page(
    "Translate",
    "A real network translates your sentence. Read the heatmap row by row: the blue cell is the "
    "word that it looked at while writing that row's word.",
    TranslateState,
    tour=True,
)
translator, sentences = sentence_bar()
# All that comes and goes has one container, so that the pictures below keep their place.
reading, translation_slot, notes = st.container(), st.container(), st.container()
with notes:
    sentence = views.sentence_picker(sentences)
with reading:
    translator = show_reading(translator, sentence)
what_if = WhatIf(translator, sentence, state.settings)

left, right = views.panes(len(translator.encode_source(sentence).ids))
with left, controls("view", horizontal=True):
    views.view_controls()
with right, controls("what-if", horizontal=True, vertical_alignment="center"):
    prefix_box()
    st.space("stretch")
    with st.popover("Search settings"):
        search_controls()

with notes:
    trace = what_if.apply()
grid = attention_grid(trace, unit=state.unit)

with translation_slot:
    views.show_translation(trace, grid)
with notes:
    show_notes(translator, trace)
with left:
    if grid.weights:
        views.show_attention(grid, state.view)
    anatomy = dissect(translator.model, trace)
    if not grid.weights:
        views.show_context(anatomy)
with right:
    views.show_steps(translator, trace, anatomy, what_if.opening_step(trace))
    with controls("legend"):
        views.show_legend(translator)
with controls("model"):
    views.show_model(translator)
