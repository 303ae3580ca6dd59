"""Model-written sentences, absent from the training data, on which the search matters."""

import streamlit as st

from seqlens.model.config import TrainingData
from seqlens.search.translator import Translator
from ui.controls import sentence_bar
from ui.examples import FIRST_SENTENCE, examples_for

# Widths 1, 2, 5 and 10 do not all agree on these, except where the label is about normalisation.
BEAM_EXAMPLES: dict[tuple[str, str], dict[str, str]] = {
    ("en", "fr"): {
        "Three widths, three answers": "The shop closes at noon.",
        "Greedy goes wrong": "He was given a watch.",
        "Two is not enough": "They walked home in the rain.",
        "Normalising decides": "The cat is sleeping under the table.",
    },
    ("fr", "en"): {
        "Greedy goes wrong": "Les invités viennent de partir.",
        "Three widths, three answers": "Il fait un temps magnifique.",
        "Two is not enough": "Ce film ne vaut pas la peine.",
        "Normalising decides": "Il ne reste plus de soupe.",
    },
    ("en", "ko"): {
        "Greedy goes wrong": "My brother drinks milk.",
        "Another word order": "I bought two books.",
    },
}
_OPENING = "_beam_sizes_opening"


def beam_examples(data: TrainingData) -> dict[str, str]:
    """A model that brings its own examples keeps them."""
    return (not data.examples and BEAM_EXAMPLES.get(data.languages)) or examples_for(data)


def sentence_bar_on_an_example() -> tuple[Translator, list[str]]:
    """The sentence bar. An example replaces the app's first sentence, where all widths agree."""
    is_opening = _OPENING not in st.session_state and "text" not in st.query_params
    if st.session_state.get(_OPENING):
        st.session_state["text"] = st.session_state[_OPENING]
    st.session_state[_OPENING] = ""
    translator, sentences = sentence_bar(beam_examples)
    examples = beam_examples(translator.model.data)
    if is_opening and examples and sentences == [FIRST_SENTENCE]:
        # Only a value given to a widget that already exists reaches the URL and the other pages.
        st.session_state[_OPENING] = next(iter(examples.values()))
        st.rerun()
    return translator, sentences
