"""The sentence pair of the study's pages: English to French, whatever model other pages use."""

from contextlib import suppress

import streamlit as st

from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import read_training_data
from seqlens.model.config import DEFAULT_MODEL
from seqlens.model.registry import list_models
from seqlens.search.settings import SearchSettings
from seqlens.text.cleaning import clean
from ui.examples import EXAMPLES, FIRST_SENTENCE
from ui.server.models import get_trace, get_translator
from ui.state import bound, current, edit
from ui.study.state import BASE, StudyState
from ui.widgets.controls import first_sentence, question_outdated, typed_sentences
from ui.widgets.messages import show_note
from ui.widgets.presenting import controls, show_while_folded
from ui.widgets.reading import show_changes, show_notes, show_reading

# The pages' opening sentences are model-written, and each shows its page's finding.
ATTENTION_EXAMPLE = "Yesterday we saw a cat in the garden."
FORCING_EXAMPLE = "We wrote a letter to my sister."
# What the wrong translations of those two say, for a reader who knows no French.
MEANINGS = {
    "Hier, j'ai vu un billet de l'Amérique.": "Yesterday I saw a ticket from America.",
    "Nous avons écrit une lettre lettre ma ma.": "We wrote a letter letter my my.",
}
# These are right, but not what the models would say, so a model's own inputs put it out of step.
_REFERENCES = {
    FORCING_EXAMPLE: "Nous avons écrit à ma sœur une lettre.",
    FIRST_SENTENCE: "Elle s'est acheté une voiture rouge hier.",
}


def english_bar(opening: str) -> str:
    """Show the sentence box and the examples, and return the first sentence as it is read."""
    # Text that was typed for a model of another language stays as it is, for the other pages.
    key = "text" if _others_read_english() else "english"
    left, right = controls("sentence").columns([3, 2], vertical_alignment="center")
    with left:
        text = st.text_input(
            "English sentence",
            placeholder="Type an English sentence and press Enter",
            label_visibility="collapsed",
            **bound(key, opening),
        )
    with right, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try", width="content")
        for label, sentence in EXAMPLES["en", "fr"].items():
            st.button(label, on_click=edit, kwargs={key: sentence}, size="small")
    with st.container():
        show_while_folded(text[:300])
        if key == "english":
            st.caption("The study's models read English only, whatever model other pages use.")
        typed = first_sentence(typed_sentences(text))
        reader = show_reading(get_translator(f"study/{BASE}"), typed)
        # Any forced target will do: only the notes on the source are wanted.
        trace = reader.score(typed, "Oui.")
        show_notes(reader, trace, can_switch=False)
    return trace.source


def reference_box(sentence: str, model: str = f"study/{BASE}", field: str = "french") -> str:
    """The translation that the loss is measured against: typed, or else suggested."""
    reader = get_translator(model)
    suggested = suggested_reference(sentence, model)
    label = f"{reader.model.data.language_names[1]} reference (model-written, until you type one)"
    typed = st.text_input(label, placeholder=suggested, **bound(field))
    question_outdated("this reference")
    read = reader.read_translation(typed, like=sentence)
    if read != clean(typed):
        show_changes("Read as", typed, read)
    if unknown := reader.unwritable(read or suggested):
        show_note(f"The model cannot write {' '.join(unknown)}, so its loss is that of an unknown.")
    return read or suggested


def suggested_reference(sentence: str, model: str = DEFAULT_MODEL) -> str:
    """A reference for a sentence that has none: a shipped model's translation of it."""
    if get_translator(model).model.data.languages == ("en", "fr"):
        if sentence in _REFERENCES:
            return _REFERENCES[sentence]
        model = DEFAULT_MODEL
    return get_trace(get_translator(model), sentence, SearchSettings()).text


def _others_read_english() -> bool:
    name = current(StudyState).model
    for listing in list_models():
        with suppress(SeqlensError):
            if listing.name == name:
                data = read_training_data(listing.folder)
                return data.languages[0] == "en" and data.corpus not in TASKS
    return True
