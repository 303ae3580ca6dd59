"""Cells and kinds of attention side by side: heatmaps, the bottleneck and the gradients."""

import streamlit as st

from seqlens.figures.study.names import ARCHITECTURE_LABELS
from ui.navigation import begin_page
from ui.study import architectures
from ui.study.entries import pick_entries
from ui.study.results import show_scores, show_verdicts
from ui.study.sections import Section, section_picker, section_stepper
from ui.study.sentence import ATTENTION_EXAMPLE, english_bar
from ui.study.state import BASE, ArchitecturesState

SECTIONS = {
    "heatmaps": Section("With attention and without"),
    "bottleneck": Section("The bottleneck", ["quality"]),
    "gradients": Section("Vanishing gradients", ["probed", "loss", "over", "untrained", "french"]),
    "scores": Section("Final scores"),
    "claims": Section("The claims"),
}
begin_page(
    "Architectures",
    "English-to-French models trained alike, with one part changed at a time.",
    ArchitecturesState,
    section_stepper(SECTIONS),
)
section = section_picker(SECTIONS)
sentence = english_bar(ATTENTION_EXAMPLE) if section in ("heatmaps", "gradients") else ""
if section == "gradients":
    st.markdown(
        "A source token is learned from only as far as the loss's gradient reaches it. A line that "
        "sinks towards the left is a gradient that shrinks at each step back through the encoder."
    )
    architectures.show_gradients(sentence)
elif section == "claims":
    show_verdicts("architectures", ARCHITECTURE_LABELS)
elif section == "heatmaps":
    architectures.show_finding()
    cards = st.container()
    entries = pick_entries(
        "Models", ARCHITECTURE_LABELS, "models", ("no-attention", BASE, "additive")
    )
    with cards:
        architectures.show_cards(entries, sentence)
elif entries := pick_entries("Models", ARCHITECTURE_LABELS, "models", [*ARCHITECTURE_LABELS][:-1]):
    if section == "scores":
        show_scores(entries, "architecture-scores")
    else:
        st.markdown(
            "A context vector has the same size for every source. "
            "Look for the lines that fall as the source grows."
        )
        architectures.show_lengths(entries)
