"""Why not my translation? The box that asks, and the answer."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from seqlens.analysis.diagnosis import Diagnosis, diagnose, finished_hypotheses
from seqlens.errors import SeqlensError
from seqlens.figures.beam.captions import number
from seqlens.figures.diagnosis.verdict import verdict_data
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis, Trace
from seqlens.search.translator import Translator
from seqlens.text.cleaning import clean
from ui.beam.state import MOST_EFFORT, BeamSearchState
from ui.server.models import get_search
from ui.state import bound, current, edit
from ui.state.common import MAX_PAGE_BEAM
from ui.widgets.components import show_view
from ui.widgets.controls import question_outdated
from ui.widgets.jobs import QUICK, run_job
from ui.widgets.messages import show_error, show_table
from ui.widgets.reading import show_changes

_BUDGET = 8_000  # hypotheses: a second or two


def expected_box() -> str:
    typed = st.text_input(
        "Why not my translation?",
        placeholder="Why not my translation? Type the one you expected",
        label_visibility="collapsed",
        **bound("mine"),
    )
    return clean(typed)


def show_verdict(
    translator: Translator, trace: Trace, settings: SearchSettings, expected: str
) -> Hypothesis | None:
    """Show the diagnosis, and return the expected translation for the tree to draw."""
    if not expected:
        return None
    effort = current(BeamSearchState).effort
    question_outdated("your translation")
    try:
        diagnosis = _diagnosis(translator, trace.typed, settings, expected, effort)
    except SeqlensError as error:
        show_error(error)
        return None
    if not diagnosis:
        return None
    if diagnosis.expected.text != expected:
        show_changes("Yours is read as", expected, diagnosis.expected.text)
    show_view("beam_verdict", verdict_data(trace, diagnosis), "beam-verdict")
    _offer_remedies(trace, diagnosis)
    return diagnosis.expected


def _offer_remedies(trace: Trace, diagnosis: Diagnosis) -> None:
    """A button for each change that was tried, and did what the verdict says."""
    expected, other = diagnosis.expected, diagnosis.found_by
    old, new = trace.settings, (diagnosis.remedy or trace).settings
    remedies: dict[str, dict[str, Any]] = {}
    if other and other.settings.beam <= MAX_PAGE_BEAM:
        verb = "Search with" if diagnosis.remedy else "See it lose with"
        remedies[f"{verb} k = {other.settings.beam}"] = {"beam": other.settings.beam}
    if new.max_steps != old.max_steps:
        remedies[f"Raise T to {new.max_steps}"] = {"steps": new.max_steps}
    if diagnosis.accented:
        remedies["Add the accents"] = {"mine": diagnosis.accented.text}
    if diagnosis.untried and (effort := current(BeamSearchState).effort) < MOST_EFFORT:
        remedies["Try wider beams"] = {"effort": effort + 1}
    if new.length_norm != old.length_norm:
        turned = "off" if new.length_norm == "none" else "on"
        remedies[f"Turn normalisation {turned}"] = {"norm": new.length_norm}
    with st.container(horizontal=True):
        for label, changes in remedies.items():
            st.button(label, on_click=edit, kwargs=changes, type="primary", size="small")
        if other and other.settings.beam > MAX_PAGE_BEAM:
            _show_wide_search(other, expected)


def _show_wide_search(trace: Trace, expected: Hypothesis) -> None:
    with st.popover(f"See what k = {trace.settings.beam} finds", type="primary", size="small"):
        st.caption(f"A tree is drawn up to k = {MAX_PAGE_BEAM}, so this is the ranking alone.")
        rows = [
            (f"{rank}", h.text + " ← yours" * (h.text == expected.text), number(h.score, 3))
            for rank, h in enumerate(finished_hypotheses(trace), 1)
        ]
        show_table(("Rank", "Translation", "Score"), rows)


def _diagnosis(
    translator: Translator, sentence: str, settings: SearchSettings, expected: str, effort: int
) -> Diagnosis | None:
    """The diagnosis of the expected translation, or None if the user cancelled it."""

    def work(progress: Callable[[str, float], None]) -> Diagnosis:
        progress("Scoring your translation", 0.0)
        trace = get_search(translator, sentence, settings)
        return diagnose(translator, trace, expected, budget)

    budget = _BUDGET * 4**effort
    key = translator, sentence, settings, expected, effort
    is_quick = translator.model.parameter_count * budget <= QUICK
    return run_job("Score my translation", key, work, is_quick=is_quick)
