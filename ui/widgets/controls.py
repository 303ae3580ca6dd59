"""The widgets of the sentence, the model and the search, which many pages share."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, get_args

import streamlit as st

from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.model.config import MAX_TOKENS, TrainingData
from seqlens.search.settings import LengthNorm
from seqlens.search.translator import Translator
from seqlens.text.cleaning import clean
from seqlens.text.sentences import split_sentences
from ui.examples import CLASSICS, all_examples, examples_for, opening_sentence, source_kind
from ui.server.models import get_translator, model_labels
from ui.state import bound, current, edit, offered
from ui.state.common import (
    MAX_PAGE_BEAM,
    MAX_PAGE_STEPS,
    ModelState,
    PairState,
    RankingState,
    SentenceState,
)
from ui.state.session import shared
from ui.widgets.messages import literal, show_note
from ui.widgets.outside_models import add_model_button
from ui.widgets.presenting import controls, show_while_folded

_FEW_PAIRS = 100_000
_MAX_TYPED = 50_000  # characters

Examples = Callable[[TrainingData], Mapping[str, str]]


def sentence_bar(
    examples: Examples = examples_for,
    opening: Callable[[TrainingData], str] = opening_sentence,
    *,
    with_classics: bool = False,
) -> tuple[Translator, list[str]]:
    """Show the text box, the model picker and the examples; return the model and sentences."""
    with controls("sentence", gap="xsmall"):
        left, right = st.columns([3, 1], vertical_alignment="bottom")
        with right:
            name = model_picker()
        data, classics = training_data(name), CLASSICS.get(name, {}) if with_classics else {}
        with left:
            text = sentence_box(opening(data))
        with st.container(horizontal=True, vertical_alignment="center"):
            sentences = {label: classic.sentence for label, classic in classics.items()}
            example_buttons({**examples(data), **sentences}, _language_remark(data))
            add_model_button()
        for classic in classics.values():
            if classic.sentence == text:
                st.caption(classic.caption)
    show_while_folded(text[:300])
    return get_translator(name), typed_sentences(text)


def training_data(name: str) -> TrainingData:
    """What a model was trained on. It is empty for a damaged model, which is reported later."""
    with suppress(SeqlensError):
        return get_translator(name).model.data
    return TrainingData()


def model_picker() -> str:
    labels = model_labels(current(ModelState).model)
    offered("model", labels, "model")
    name: str = st.selectbox(
        "Model",
        list(labels),
        format_func=labels.__getitem__,
        icon=":material/translate:",
        label_visibility="collapsed",
        **bound("model", also=_drop_unreadable_example),
    )
    return name


def sentence_box(opening: str) -> str:
    text: str = st.text_input(
        "Sentence",
        placeholder="Type a sentence and press Enter",
        label_visibility="collapsed",
        **bound("text", opening),
    )
    return text


def example_buttons(examples: Mapping[str, str], remark: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if examples:
            st.caption("Try", width="content")
        for label, sentence in examples.items():
            st.button(label, on_click=edit, kwargs={"text": sentence}, size="small")
        if remark:
            st.space("stretch")
            st.caption(literal(remark), width="content")


def typed_sentences(text: str) -> list[str]:
    """The sentences of `text`. Without any, the page ends with a prompt."""
    if len(text) > _MAX_TYPED:
        raise SeqlensError(
            f"The text has {len(text):,} characters; the limit is {MAX_TOKENS} tokens a sentence."
        )
    sentences = split_sentences(text)
    if not sentences:
        show_note("Type a sentence above and press Enter.")
        st.stop()
    if len(sentences) > 1 and current(SentenceState).whole:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_note(f"These {len(sentences)} sentences are read as one, as a test set's line is.")
            st.button("Split them", on_click=edit, kwargs={"whole": False})
        return [clean(text)]
    return sentences


def first_sentence(sentences: list[str]) -> str:
    """The first sentence, with a note if there are more."""
    if len(sentences) > 1:
        show_note(f"This page shows one sentence at a time: the first of {len(sentences)}.")
    return sentences[0]


def question_outdated(what: str) -> None:
    """Asks whether a typed translation still stands, once its sentence has changed."""
    view = current(PairState)
    if view.outdated:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_note(f"The sentence or the model has changed since you typed {what}.")
            st.button("Keep it", on_click=edit, kwargs={"outdated": False})
            st.button("Clear it", on_click=edit, kwargs={view.translation_field: ""})


def beam_slider(**layout: Any) -> None:
    st.slider("Beam width k", 1, MAX_PAGE_BEAM, **layout, **bound("beam"))


def search_controls() -> None:
    """Show the widgets of k, T, the normalisation and α, in the container that is open."""
    beam_slider()
    ranking_controls()


def ranking_controls() -> None:
    st.number_input(
        "Step limit T",
        1,
        MAX_PAGE_STEPS,
        None,
        placeholder="By length",
        help="Left empty, it is about twice the source's length plus ten.",
        **bound("steps"),
    )
    st.selectbox(
        "Normalisation",
        get_args(LengthNorm),
        help="The final ranking divides by 1 (none), |Y|^α (length) or ((5 + |Y|) / 6)^α (gnmt).",
        **bound("norm"),
    )
    is_off = current(RankingState).norm == "none"
    st.slider("α", 0.0, 2.0, step=0.1, disabled=is_off, **bound("alpha"))


def _drop_unreadable_example(model: str) -> dict[str, Any]:
    """The edit that clears an example which the new model cannot read. Typed text stays."""
    before, after = training_data(current(ModelState).model), training_data(model)
    gives_way = source_kind(before) != source_kind(after) and shared("text") in all_examples(before)
    return {"text": None} if gives_way and examples_for(after) else {}


def _language_remark(data: TrainingData) -> str:
    if not all(data.languages):
        return ""
    direction = " to ".join(data.language_names)
    if data.corpus in TASKS or data.parent or not 0 < data.pairs < _FEW_PAIRS:
        return direction
    return f"{direction}, from just {data.pairs:,} pairs: only short everyday sentences work"
