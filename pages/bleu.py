"""BLEU, built up stage by stage on the user's own words."""

import streamlit as st

from ui.bleu import inputs, translation, views
from ui.bleu.state import BleuState
from ui.navigation import begin_page
from ui.widgets.messages import show_note
from ui.widgets.presenting import columns_or_slides, controls

state = begin_page(
    "BLEU",
    "BLEU scores a translation by the runs of words that it shares with a reference. Edit the "
    "sentences, and walk through stages 1 to 6 to see why each part is there.",
    BleuState,
    views.step_stage,
)
with controls("texts"):
    inputs.sentence_boxes(state.texts, has_second=state.cand2 is not None)
with controls("cases", horizontal=True, vertical_alignment="center", gap="xsmall"):
    inputs.case_buttons()
    st.space("stretch")
    inputs.second_candidate_button(state)
    translation.translation_controls()
    with st.popover("Scoring", size="small"):
        inputs.scoring_controls()

left, right = columns_or_slides([13, 10], "stage", vertical_alignment="center")
with left:
    stage = views.stage_picker()
with st.container():
    translation.show_origin()
    if (case := inputs.case_of(state)) and case.point:
        show_note(case.point)
sheet = inputs.typed_worksheet(state.texts, state.scoring)
with st.container():
    inputs.unit_switch(sheet)
    row = views.line_picker(len(sheet))
if state.cand2:
    second = inputs.typed_worksheet([state.cand2, *state.texts[1:]], state.scoring)
    views.show_two(sheet, second, row, stage)
    st.stop()
with right:
    views.show_headline(sheet, row)
views.show_stages(sheet, row, stage)
