"""Cells and kinds of attention side by side: heatmaps, the bottleneck and the gradients."""

import streamlit as st

from seqlens.figures.study.names import ARCHITECTURE_LABELS
from ui.navigation import begin_page
from ui.study import architectures
from ui.study.entries import pick_entries
from ui.study.results import show_scores, show_verdicts
from ui.study.sentence import english_bar
from ui.study.state import ArchitecturesState

begin_page(
    "Architectures",
    "English-to-French models trained alike, with one part changed at a time. "
    "Try a long sentence: without attention, all of it must fit into one vector.",
    ArchitecturesState,
)
sentence = english_bar()
entries = pick_entries("Models", ARCHITECTURE_LABELS, "models")
if entries:
    architectures.show_cards(entries, sentence)

    st.header("The bottleneck", anchor="bottleneck")
    st.markdown(
        "A context vector has the same size for every source. "
        "Look for the lines that fall as the source grows."
    )
    architectures.show_lengths(entries)

st.header("Vanishing gradients", anchor="gradients")
st.markdown(
    "A source token is learned from only as far as the loss's gradient reaches it. A line that "
    "sinks towards the left is a gradient that shrinks at each step back through the encoder."
)
architectures.show_gradients([entry for entry in entries if entry.own], sentence)

if entries:
    st.header("Final scores", anchor="scores")
    show_scores(entries, "architecture-scores")
show_verdicts("architectures", ARCHITECTURE_LABELS)
