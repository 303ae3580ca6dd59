"""What the decoder is fed in training, and what seven schedules make of the same model."""

import streamlit as st

from ui.navigation import begin_page
from ui.study import forcing
from ui.study.entries import pick_entries
from ui.study.results import show_scores, show_verdicts
from ui.study.sentence import english_bar
from ui.study.state import ForcingState

begin_page(
    "Teacher forcing",
    "In training, each step is fed either the reference's last token or the model's own. "
    "Lower ε: one prediction that differs puts the model out of step, and the loss leaps.",
    ForcingState,
)
sentence = english_bar()
forcing.show_mechanism(sentence)

st.header("Seven schedules, one model", anchor="schedules")
st.markdown("The same English-to-French model, data order and updates. Only ε differs.")
entries = pick_entries("Schedules", forcing.SCHEDULES, "schedules")
if entries:
    forcing.show_learning(entries, sentence)
    st.header("Final scores", anchor="scores")
    show_scores(entries, "schedule-scores")

    st.header("Exposure bias", anchor="exposure")
    st.markdown(
        "A model that was always fed the reference has never seen a mistake of its own. "
        "Put one into its output: shaded words are those that it then loses or adds."
    )
    forcing.show_disturbed(entries, sentence)
    forcing.show_recovery(entries)
show_verdicts("teacher forcing", forcing.SCHEDULES)
