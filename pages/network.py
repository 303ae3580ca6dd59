"""The network itself, unrolled over the user's sentence."""

import streamlit as st

from seqlens.analysis.ablation import switchable_heads
from seqlens.analysis.inspection import GREEDY, NOTHING_TO_DRAW
from seqlens.model.config import DEFAULT_MODEL
from seqlens.model.protocols import offers
from ui.examples import examples_for, opening_sentence
from ui.navigation import begin_page
from ui.network.families import family_switch, show_families
from ui.network.state import FIRST_NETWORK, NetworkState
from ui.network.switches import choice_switch, wiring_switches
from ui.network.views import Drawn, show_network
from ui.server.models import get_trace, get_translator, model_labels
from ui.state import bound, current, offered
from ui.study.entries import note_weak_model
from ui.study.sentence import reference_box
from ui.widgets.controls import (
    example_buttons,
    first_sentence,
    sentence_box,
    training_data,
    typed_sentences,
)
from ui.widgets.messages import show_note
from ui.widgets.presenting import controls
from ui.widgets.reading import show_notes, show_reading

begin_page(
    "Network",
    "The encoder reads, and the decoder writes. Press **Play** to follow your sentence through, "
    "flip a switch to rewire it, and click any part to look inside.",
    NetworkState,
)
labels = model_labels(current(NetworkState).net, current(NetworkState).model)
offered("net", labels, "model")
state = current(NetworkState)
# The switches move among the study's models, but a model that the user chose comes with her.
usual = FIRST_NETWORK if state.model == DEFAULT_MODEL else state.model
data = training_data(state.net or usual)
with controls("sentence"):
    left, middle, right = st.columns([4, 4, 3], vertical_alignment="center")
    with left:
        text = sentence_box(opening_sentence(data))
    with middle:
        example_buttons(examples_for(data))
    name = right.selectbox(
        "Model",
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        **bound("net", usual if usual in labels else FIRST_NETWORK),
    )
with st.container():
    sentence = first_sentence(typed_sentences(text))
    translator = show_reading(get_translator(name), sentence)
    show_notes(translator, get_trace(translator, sentence, GREEDY), can_switch=False)
    note_weak_model(name)
    with controls("reference"):
        reference = (
            reference_box(translator.read(sentence), name, "reference") if state.forced else ""
        )

has_cells, has_heads = offers(translator.model, "cells"), offers(translator.model, "heads")
if not (has_cells or has_heads):
    show_note(NOTHING_TO_DRAW)
    st.stop()

feeding = {False: "running free", True: "teacher forcing"}
switches = [
    family_switch(translator, is_transformer=has_heads),
    *(wiring_switches(translator) if has_cells else []),
    choice_switch("Fed by", "forced", feeding, state.forced),
]
if has_heads:
    showing = {False: "alone", True: "beside a recurrent model"}
    switches.append(choice_switch("Shown", "beside", showing, state.beside))
if has_heads and state.beside:
    show_families(translator, sentence, reference, switches)
    st.stop()

offered("off", [head.code for head in switchable_heads(translator.model)])
drawn = Drawn(translator, sentence, reference, current(NetworkState).off)
show_network(drawn, switches, f"{labels[name]}, on “{translator.read(sentence)}”")
