"""The same sentence at several beam widths."""

import streamlit as st

from ui.beam import player, sizes
from ui.beam.limits import check_drawable
from ui.beam.sentence import beam_sentence_bar
from ui.beam.state import BeamSizesState
from ui.navigation import begin_page
from ui.widgets.controls import first_sentence
from ui.widgets.presenting import controls
from ui.widgets.reading import show_notes, show_reading

settings = begin_page(
    "Beam sizes",
    "One sentence at several widths. Words that differ from greedy's are highlighted, and "
    "those left out are struck through. Wider is more work, and not always better.",
    BeamSizesState,
).settings
translator, sentences = beam_sentence_bar(compares_widths=True)
with controls("widths", horizontal=True, vertical_alignment="center"):
    widths = sizes.width_picker()
    player.other_settings()
# All that comes and goes has one container, so that the columns keep their place.
notes = st.container()
with notes:
    sentence, widths = first_sentence(sentences), sizes.comparable(widths)
    translator = show_reading(translator, sentence)

check_drawable(translator, sentence, settings, widths)
if not (traces := sizes.show_columns(translator, sentence, settings, widths)):
    st.stop()
with notes:
    show_notes(translator, traces[-1])

st.header("Where the searches part", anchor=False)
sizes.show_timeline(traces)

st.header("Score and length against width", anchor=False)
st.markdown(
    "Normalisation plays no part in the search: it only picks the winner among the hypotheses "
    "that finished. Without it, a wider beam tends to find shorter translations."
)
sizes.show_sweep(translator, sentence, settings)
