"""The front door: a translation, where it attended, and each step from the inside."""

import streamlit as st

from seqlens.figures.attention.alignment import attention_grid
from ui.controls import search_controls, sentence_bar
from ui.models import get_replay
from ui.navigation import begin_page
from ui.outside_models import task_prefix_box
from ui.paper import offer_trace_figure
from ui.presenting import controls
from ui.reading import show_notes, show_reading
from ui.state import current
from ui.translation import views
from ui.translation.explain import show_explanation
from ui.translation.heads import show_heads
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
    task_prefix_box(translator)
    translator = show_reading(translator, sentence)
what_if = WhatIf(translator, sentence, state.settings)

left, right = views.panes(len(translator.encode_source(sentence).ids))
with left, controls("view", horizontal=True):
    views.view_controls(translator)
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
view = current(TranslateState).view
if view == "heads":
    show_heads(get_replay(translator, trace))
elif view == "explain":
    show_explanation(translator, trace)
else:
    with left:
        views.show_attention(translator, trace, grid, view)
        if grid.weights:
            with controls("paper"):
                offer_trace_figure("heatmap", translator, trace, state.settings, state.unit)
    with right:
        views.show_steps(translator, trace, what_if.opening_step(trace))
with controls("model"):
    views.show_model(translator)
