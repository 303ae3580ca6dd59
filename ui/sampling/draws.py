"""The sections on one sentence's draws: the step and the tree, and minimum Bayes risk."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.figures.sampling.risk import draws_csv, risk_data
from seqlens.figures.sampling.view import ROWS, commonest, sampling_data
from seqlens.search.next_token import NextToken, next_token
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.sampling.state import SamplingState
from ui.server.models import get_trace, reverse_model
from ui.state import current, edit
from ui.state.session import substitute
from ui.widgets.components import show_view
from ui.widgets.jobs import QUICK, run_job, search_work
from ui.widgets.legends import pieces_legend
from ui.widgets.presenting import controls

_FIELDS = ("temperature", "top_k", "top_p", "seed", "all_draws")  # that a view may change


def show_draws(translator: Translator, beam: Trace) -> None:
    if not (trace := _draw(translator, beam.typed)):
        return
    texts = (output.text for output in commonest(trace, beam.best)[:ROWS])
    glosses = {text: gloss for text in texts if (gloss := _gloss(translator, text))}
    data = sampling_data(trace, _step(translator, trace), beam.best, glosses=glosses)
    more = {"csv": draws_csv(trace), "all": current(SamplingState).all_draws}
    show_view("sampling", data | more, "sampling", change=take_change)
    with controls("legend"):
        labels = [*data["step"]["labels"], *(node["label"] for node in data["tree"])]
        st.caption(_on_smoothing(translator) + pieces_legend(labels))


def show_risk(translator: Translator, beam: Trace) -> None:
    st.markdown(
        "Each draw is scored by chrF (shared runs of letters, 0 to 100) as if every draw in turn "
        "were the right answer. The highest mean wins: draws err in different ways, but agree on "
        "what is right."
    )
    if trace := _draw(translator, beam.typed):
        data = risk_data(trace, beam.best, partial(_gloss, translator))
        show_view("sampling_risk", data, "sampling-risk", change=take_change)


def take_change(sent: dict[str, Any]) -> None:
    """Edit the record as a view asks. The step is named too, so that new draws do not move it."""
    step = {"after": ".".join(map(str, sent["prefix"]))} if "prefix" in sent else {}
    with suppress(ValueError):  # a seed past the last
        edit(**{name: sent[name] for name in _FIELDS if name in sent}, **step)


def _draw(translator: Translator, sentence: str) -> Trace | None:
    settings = current(SamplingState).settings

    def work(_: Callable[[str, float], None]) -> Trace:
        return translator.draw(sentence, settings)

    is_quick = search_work(translator, settings.count, [sentence]) <= QUICK
    return run_job("Draw", (translator, sentence, settings), work, is_quick=is_quick)


def _step(translator: Translator, trace: Trace) -> NextToken:
    try:
        return next_token(translator.model, trace, current(SamplingState).prefix)
    except SeqlensError:
        note = "The link asks for a step that this model cannot reach, so the page shows another."
        substitute(note, after=None)
        return next_token(translator.model, trace)


def _gloss(translator: Translator, text: str) -> str | None:
    """An output translated back, if that gives English."""
    if translator.model.data.languages[0] == "en" and (back := reverse_model(translator)):
        with suppress(SeqlensError):  # an empty output, or one over the limit
            return get_trace(back, text, SearchSettings()).text
    return None


def _on_smoothing(translator: Translator) -> str:
    if not (smoothing := translator.model.data.label_smoothing):
        return ""
    return (
        f"Label smoothing in training spreads about {smoothing:.0%} of each step's probability "
        "over the whole vocabulary, so at temperature 1 stray tokens are common. "
    )
