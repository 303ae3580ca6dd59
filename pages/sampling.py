"""Translations drawn at random, and what the temperature, top-k and top-p do to them."""

import streamlit as st

from seqlens.search.settings import SearchSettings
from ui.examples import opening_for_sampling, sampling_examples
from ui.navigation import begin_page
from ui.sampling.draws import show_draws, show_risk
from ui.sampling.state import MAX_PAGE_DRAWS, SamplingState
from ui.sampling.temperatures import show_temperatures
from ui.server.models import get_trace
from ui.state import bound, current, edit
from ui.widgets.controls import first_sentence, sentence_bar
from ui.widgets.presenting import beside, controls
from ui.widgets.reading import show_notes, show_reading

SECTIONS = {
    "draws": ("The draws", show_draws),
    "risk": ("Minimum Bayes risk", show_risk),
    "temperature": ("Quality against diversity", show_temperatures),
}

state = begin_page(
    "Sampling",
    "Each token is drawn at random. Raise the **temperature** and the draws spread out; "
    "**top-k** and **top-p** cut off the unlikely tokens.",
    SamplingState,
    lambda move: edit(section=beside(list(SECTIONS), current(SamplingState).section, move)),
)
translator, sentences = sentence_bar(sampling_examples, opening_for_sampling)
with controls("section", horizontal=True, vertical_alignment="center"):
    st.segmented_control(
        "Section",
        list(SECTIONS),
        format_func=lambda name: SECTIONS[name][0],
        required=True,
        label_visibility="collapsed",
        **bound("section"),
    )
    if state.section != "temperature":
        st.markdown("Draws", width="content")
        st.number_input(
            "Draws", 1, MAX_PAGE_DRAWS, label_visibility="collapsed", width=140, **bound("draws")
        )
# All that comes and goes has one container, so that the picture keeps its place.
with st.container():
    sentence = first_sentence(sentences)
    translator = show_reading(translator, sentence)
    beam = get_trace(translator, sentence, SearchSettings())
    # A greedy draw has the notes on the source, but no doubt about one particular translation.
    show_notes(translator, translator.sample(sentence, 1, top_k=1))
SECTIONS[state.section][1](translator, beam)
