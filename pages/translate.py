"""The front door: a translation, where it attended, and each step from the inside."""

from functools import partial

import streamlit as st

from seqlens.analysis.anatomy import dissect
from seqlens.figures.attention.alignment import attention_grid
from ui.controls import search_controls, sentence_bar
from ui.models import get_trace
from ui.navigation import begin_page
from ui.reading import show_notes, show_reading
from ui.translation import views
from ui.translation.what_if import WhatIf

begin_page(
    "Translate",
    "A real recurrent network translates your sentence. Each row of the heatmap shows where it "
    "looked while writing that word: where the languages differ in order, the diagonal breaks.",
)
translator, sentences = sentence_bar()
# All that comes and goes has one container, so that the pictures below keep their place.
reading, translation_slot, notes = st.container(), st.container(), st.container()
with notes:
    sentence = views.sentence_picker(sentences)
with reading:
    translator = show_reading(translator, sentence)
what_if = WhatIf(translator, sentence)

left, right = views.panes(len(translator.encode_source(sentence).ids))
with left, st.container(horizontal=True):
    view, unit = views.view_controls()
with right, st.container(horizontal=True, horizontal_alignment="distribute"):
    prefix = what_if.prefix_box()
    with st.popover("Search settings"):
        settings = search_controls()

original = get_trace(translator, sentence, settings)
with notes:
    trace = what_if.apply(original, prefix, settings)
grid = attention_grid(trace, unit=unit)

with translation_slot:
    views.show_translation(trace, grid)
with notes:
    show_notes(translator, trace)
with left:
    if grid.weights:
        views.show_attention(grid, view)
    anatomy = dissect(translator.model, trace)
    if not grid.weights:
        views.show_context(anatomy)
with right:
    views.show_steps(translator, trace, anatomy, partial(what_if.steer, trace))
    views.show_legend(translator)
views.show_model(translator)
