"""What the decoder is fed in training, and what eight schedules make of the same model."""

import streamlit as st

from ui.navigation import begin_page
from ui.study import forcing
from ui.study.entries import pick_entries
from ui.study.results import show_scores, show_verdicts
from ui.study.sections import Section, section_picker, section_stepper
from ui.study.sentence import FORCING_EXAMPLE, english_bar
from ui.study.state import ForcingState

SECTIONS = {
    "mechanism": Section("What it is", ["epsilon", "trained", "coins", "french"]),
    "exposure": Section("Exposure bias", ["slip", "wrong"]),
    "schedules": Section("Eight schedules", ["schedules", "guests"]),
    "scores": Section("Final scores"),
    "claims": Section("The claims"),
}
begin_page(
    "Teacher forcing",
    "In training, each step is fed either the reference's last token or the model's own.",
    ForcingState,
    section_stepper(SECTIONS),
)
section = section_picker(SECTIONS)
sentence = english_bar(FORCING_EXAMPLE) if section in ("mechanism", "exposure", "schedules") else ""
if section == "mechanism":
    forcing.show_finding(sentence)
    forcing.show_mechanism(sentence)
elif section == "claims":
    show_verdicts("teacher forcing", forcing.SCHEDULES)
elif entries := pick_entries("Schedules", forcing.SCHEDULES, "schedules"):
    if section == "schedules":
        st.markdown("The same English-to-French model, data order and updates. Only ε differs.")
        forcing.show_learning(entries, sentence)
    elif section == "scores":
        show_scores(entries, "schedule-scores")
    else:
        st.markdown(
            "A model that was always fed the reference has never seen a mistake of its own. "
            "Put one into its output: shaded words are those that it then loses or adds."
        )
        forcing.show_disturbed(entries, sentence)
        forcing.show_recovery(entries)
