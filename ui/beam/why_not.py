"""Why not my translation? The box that asks, and the answer."""

from functools import lru_cache

import streamlit as st

from seqlens.analysis.diagnosis import Diagnosis, diagnose
from seqlens.errors import SeqlensError
from seqlens.figures.diagnosis.verdict import verdict_data
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis, Trace
from seqlens.search.translator import Translator
from seqlens.text.cleaning import clean
from ui.components import show_view
from ui.messages import show_error
from ui.models import get_trace
from ui.reading import show_changes

_SUBJECT = "_why_not_subject"


def expected_box(translator: Translator, sentence: str) -> str:
    """What is typed here lapses when the sentence or its target language changes."""
    subject = sentence, translator.model.data.languages
    if st.session_state.get(_SUBJECT, subject) != subject:
        st.session_state["mine"] = ""
    st.session_state[_SUBJECT] = subject
    typed = st.text_input(
        "Why not my translation?",
        key="mine",
        bind="query-params",
        placeholder="Why not my translation? Type the one you expected",
        label_visibility="collapsed",
    )
    return clean(typed)


def show_verdict(
    translator: Translator, trace: Trace, settings: SearchSettings, expected: str
) -> Hypothesis | None:
    """Gives the expected to draw in the tree."""
    if not expected:
        return None
    try:
        with st.spinner("Scoring your translation"):
            diagnosis = _diagnosis(translator, trace.typed, settings, expected)
    except SeqlensError as error:
        show_error(str(error))
        return None
    if diagnosis.expected.text != expected:
        show_changes("Yours is read as", expected, diagnosis.expected.text)
    show_view("beam_verdict", verdict_data(trace, diagnosis), "beam-verdict")
    return diagnosis.expected


@lru_cache(maxsize=16)
def _diagnosis(
    translator: Translator, sentence: str, settings: SearchSettings, expected: str
) -> Diagnosis:
    return diagnose(translator, get_trace(translator, sentence, settings), expected)
