"""One beam search, phase by phase, and why it did not write what the user expected."""

import streamlit as st

from ui.beam import player, why_not
from ui.beam.limits import check_drawable
from ui.beam.sentence import beam_sentence_bar
from ui.beam.state import BeamSearchState
from ui.navigation import begin_page
from ui.server.models import get_search
from ui.widgets.controls import first_sentence
from ui.widgets.paper import offer_trace_figure
from ui.widgets.presenting import controls
from ui.widgets.reading import show_notes, show_reading

settings = begin_page(
    "Beam search",
    "Press **Play** to watch this tree grow. At each step every live hypothesis proposes its k "
    "likeliest tokens, and only the k best sums survive.",
    BeamSearchState,
).settings
translator, sentences = beam_sentence_bar()
# All that comes and goes has one container, so that the player keeps its place.
bar = controls("search", horizontal=True, vertical_alignment="center")
notes = st.container()
with notes:
    sentence = first_sentence(sentences)
    translator = show_reading(translator, sentence)
with bar:
    player.beam_controls()
    expected = why_not.expected_box()

check_drawable(translator, sentence, settings, [settings.beam])
trace = get_search(translator, sentence, settings)
with notes:
    show_notes(translator, trace)
    diagnosed = why_not.show_verdict(translator, trace, settings, expected)
player.show_player(trace, diagnosed)
with bar:
    player.download_player(trace, diagnosed)
    offer_trace_figure("tree", translator, trace, settings)
with controls("legend"):
    player.show_legend(translator, trace)

st.header("Why not try every translation?", anchor=False)
player.show_work(translator, trace)
st.header("A vocabulary small enough to draw whole", anchor=False)
player.show_toy_example()
