"""Model-written sentences, absent from the training data, on which the search matters."""

import streamlit as st

from seqlens.model.config import TrainingData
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
_OPENED = "_beam_sizes_opened"


def beam_examples(data: TrainingData) -> dict[str, str]:
    """A model that brings its own examples keeps them."""
    return (not data.examples and BEAM_EXAMPLES.get(data.languages)) or examples_for(data)


def opening_on_an_example(data: TrainingData) -> dict[str, str]:
    """`beam_examples`, whose first replaces the app's first sentence: all widths agree on that."""
    examples = beam_examples(data)
    is_opening = _OPENED not in st.session_state and "text" not in st.query_params
    if examples and is_opening and st.session_state.get("text", FIRST_SENTENCE) == FIRST_SENTENCE:
        # The text box does not exist yet, so it would not put the value in the URL itself.
        st.session_state["text"] = st.query_params["text"] = next(iter(examples.values()))
    st.session_state[_OPENED] = True
    return examples
