"""The sentence, model and search settings that follow the user between pages, in the URL."""

import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import get_args

import streamlit as st

from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.model.config import MAX_TOKENS, TrainingData
from seqlens.search.settings import LengthNorm, SearchSettings
from seqlens.search.translator import Translator
from seqlens.text.cleaning import clean
from seqlens.text.sentences import split_sentences
from ui.examples import FIRST_SENTENCE, examples_for
from ui.messages import literal, show_note
from ui.models import get_translator, model_labels

MAX_PAGE_BEAM = 20
MAX_PAGE_STEPS = 300
_OFFERED = "_offered_examples"
_WHOLE = "whole"
_FEW_PAIRS = 20_000
_MAX_TYPED = 50_000  # characters

Examples = Callable[[TrainingData], Mapping[str, str]]


def sentence_bar(examples: Examples = examples_for) -> tuple[Translator, list[str]]:
    """The text box, the model picker and the examples. Gives the model and the sentences typed."""
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    with right:
        name = model_picker()
    data = TrainingData()
    with suppress(SeqlensError):  # a damaged model is reported below, once the widgets stand
        data = get_translator(name).model.data
    offered = examples(data)
    _follow_model(data, offered)
    with left:
        text = sentence_box()
    example_buttons(offered, _caveat(data))
    return get_translator(name), typed_sentences(text)


def model_picker() -> str:
    labels = model_labels()
    return st.selectbox(
        "Model",
        list(labels),
        format_func=labels.__getitem__,
        icon=":material/translate:",
        key="model",
        bind="query-params",
        label_visibility="collapsed",
    )


def sentence_box() -> str:
    return st.text_input(
        "Sentence",
        FIRST_SENTENCE,
        key="text",
        bind="query-params",
        placeholder="Type a sentence and press Enter",
        label_visibility="collapsed",
    )


def example_buttons(examples: Mapping[str, str], remark: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if examples:
            st.caption("Try", width="content")
        for label, sentence in examples.items():
            st.button(label, on_click=set_state, kwargs={"text": sentence}, size="small")
        if remark:
            st.space("stretch")
            st.caption(literal(remark), width="content")


def set_state(**values: object) -> None:
    """A callback that sets widgets by their keys."""
    st.session_state.update(values)


def typed_sentences(text: str) -> list[str]:
    """The sentences of `text`. Without any, the page ends with a prompt."""
    if len(text) > _MAX_TYPED:
        raise SeqlensError(
            f"The text has {len(text):,} characters; the limit is {MAX_TOKENS} tokens a sentence."
        )
    sentences = split_sentences(text)
    if len(sentences) > 1 and st.query_params.get(_WHOLE) == as_one_sentence(text)[_WHOLE]:
        return [clean(text)]
    if not sentences:
        show_note("Type a sentence above and press Enter.")
        st.stop()
    return sentences


def as_one_sentence(text: str) -> dict[str, str]:
    """A link's query for `text` unsplit, as a test set's line is scored. It lapses on an edit."""
    if len(split_sentences(text)) < 2:
        return {"text": text}
    return {"text": text, _WHOLE: f"{zlib.crc32(text.encode(errors='replace')):x}"}


def first_sentence(sentences: list[str]) -> str:
    """For pages that study one sentence at a time."""
    if len(sentences) > 1:
        show_note(f"This page shows one sentence at a time: the first of {len(sentences)}.")
    return sentences[0]


def search_controls(*, with_beam: bool = True) -> SearchSettings:
    """k, T, the normalisation and α, in the container that is open."""
    beam = 5
    if with_beam:
        beam = st.slider("Beam width k", 1, MAX_PAGE_BEAM, 5, key="beam", bind="query-params")
    max_steps = st.number_input(
        "Step limit T",
        1,
        MAX_PAGE_STEPS,
        None,
        placeholder="By length",
        key="steps",
        bind="query-params",
        help="Left empty, it is about twice the source's length plus ten.",
    )
    length_norm = st.selectbox(
        "Normalisation",
        get_args(LengthNorm),
        1,
        key="norm",
        bind="query-params",
        help="The final ranking divides by 1 (none), |Y|^α (length) or ((5 + |Y|) / 6)^α (gnmt).",
    )
    alpha = st.slider(
        "α", 0.0, 2.0, 1.0, 0.1, key="alpha", bind="query-params", disabled=length_norm == "none"
    )
    return SearchSettings(beam=beam, max_steps=max_steps, length_norm=length_norm, alpha=alpha)


def _follow_model(data: TrainingData, offered: Mapping[str, str]) -> None:
    """An example gives way when the new model reads something else. The user's own text stays."""
    reads = data.corpus if data.examples else data.languages[0]
    last_read, last_offered = st.session_state.get(_OFFERED, ("en", ()))
    text = st.session_state.get("text", st.query_params.get("text", FIRST_SENTENCE))
    if offered and reads != last_read and text in (FIRST_SENTENCE, *last_offered):
        st.session_state["text"] = next(iter(offered.values()))
    st.session_state[_OFFERED] = reads, tuple(offered.values())


def _caveat(data: TrainingData) -> str:
    if not all(data.languages):
        return ""
    direction = " to ".join(data.language_names)
    if data.corpus in TASKS or data.pairs >= _FEW_PAIRS:
        return direction
    return f"{direction}, from just {data.pairs:,} pairs: only short everyday sentences work"
