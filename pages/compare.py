"""A wall of small heatmaps: sentences down, models across."""

import streamlit as st

from seqlens.evaluation.side_by_side import check_size
from ui.compare import walls
from ui.compare.browsing import Page, chosen_page
from ui.compare.sentences import typed_sentences
from ui.compare.state import MATRICES, SOURCES, TYPED, CompareState
from ui.evaluation.data import chosen_set
from ui.navigation import begin_page
from ui.state import bound
from ui.widgets.messages import show_note
from ui.widgets.presenting import controls

source = begin_page(
    "Compare",
    "Sentences down, models across. Marked words differ; click a heatmap to look inside it.",
    CompareState,
).on
with controls("sources", horizontal=True, vertical_alignment="center"):
    st.segmented_control(
        "Compare on", SOURCES, required=True, label_visibility="collapsed", **bound("on")
    )
    systems = [] if source == MATRICES else walls.system_controls()

if source == MATRICES:
    walls.show_uploaded()
    st.stop()
if not systems:
    show_note("Choose at least one model.")
    st.stop()

with st.container():
    if source == TYPED:
        page = Page(typed_sentences())
        check_size(len(page.sentences), len(systems), sum(map(len, page.sentences)))
    else:
        test_set = chosen_set(source, systems[0].translator.name)
        page = chosen_page(test_set, systems[0]) if test_set else Page()
if page.sentences:
    walls.show_translated(systems, *page)
