"""The stops about attention."""

from statistics import fmean

import streamlit as st

from seqlens.analysis.anatomy import dissect
from seqlens.analysis.what_if import Change
from seqlens.figures.attention.alignment import attention_grid
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.text.words import piece_label
from ui.examples import EXAMPLES, FIRST_SENTENCE
from ui.learn.evidence import study_results, trace_of
from ui.learn.stop import Answer, Stop
from ui.models import get_trace, get_translator
from ui.study.architectures import show_heatmaps
from ui.study.state import BASE
from ui.translation import views
from ui.translation.what_if import WhatIf, code_of

_CHASE = "The dog sees the cat."
_GREEDY = SearchSettings(beam=1)
_SCORES = ("dot", BASE, "additive")


def _show_attention(answered: bool) -> None:
    trace = trace_of(FIRST_SENTENCE if answered else EXAMPLES["en", "fr"]["One word, several"])
    for column, view in zip(st.columns(2, gap="large"), ("heatmap", "lines"), strict=True):
        with column:
            views.show_attention(attention_grid(trace), view, steps=False)


def _attention_answer() -> Answer:
    grid = attention_grid(trace_of(FIRST_SENTENCE))
    written = [word.text for word in grid.target]
    row = written.index("une") + 1
    weight, looked_at = max(zip((grid.weights or ())[row], grid.source_labels, strict=True))
    reason = (
        f"It puts {weight:.0%} of its attention on “{looked_at}” and writes “{written[row]}”. "
        "French puts the colour last, and so the lines cross."
    )
    return Answer(looked_at, reason)


def _moved_attention() -> tuple[Trace, Trace]:
    """The greedy translation, and the same with its second step made to look at “cat”."""
    translator = get_translator("en-fr")
    original = get_trace(translator, _CHASE, _GREEDY)
    steering = Steering(
        prefix=original.best.ids[:1], look_at=(original.source_tokens.index("▁cat"),)
    )
    return original, get_trace(translator, _CHASE, _GREEDY, steering)


def _show_steps(answered: bool) -> None:
    what_if = WhatIf(get_translator("en-fr"), _CHASE, _GREEDY)
    original, moved = _moved_attention()
    with st.container():
        trace = what_if.apply()
    trace = moved if answered and trace is original else trace
    left, right = st.columns([5, 7], gap="medium")
    with left:
        views.show_attention(attention_grid(trace))
    with right:
        anatomy = dissect(what_if.translator.model, trace)
        views.show_steps(what_if.translator, trace, anatomy, what_if.opening_step(trace))
        views.show_legend(what_if.translator, shaded=False)


def _steps_answer() -> Answer:
    moved = _moved_attention()[1]
    reason = f"It writes “{moved.text}” The value that it reads decides the word."
    return Answer(piece_label(moved.best.tokens[1]), reason)


def _steps_state() -> dict[str, str]:
    look = Change(1, None, _moved_attention()[1].steering.look_at)
    return {"text": _CHASE, "beam": "1", "whatif": code_of(look)}


def _show_scores(answered: bool) -> None:
    show_heatmaps(FIRST_SENTENCE, _SCORES if answered else ("no-attention", "dot"))


def _scores_answer() -> Answer:
    dot, general, additive = (fmean(r.bleu.value for r in study_results(name)) for name in _SCORES)
    gain = max(general, additive) - dot
    reason = (
        f"Test BLEU is {dot:.1f} for dot, {general:.1f} for general and {additive:.1f} for "
        "additive. Having attention matters far more than which."
    )
    return Answer("Under 2" if gain < 2 else "2 to 8" if gain <= 8 else "Over 8", reason)


STOPS = (
    Stop(
        "Attention",
        "Keep *all* the encoder's states, and let the decoder take a weighted sum of them at every "
        "step. The weights of a step add up to 1, and form a row of the heatmap. Training never "
        "says where to look: the alignment comes from learning to translate.",
        f"For “{FIRST_SENTENCE}” it has written “Elle a acheté une”. Where does it look next?",
        ("a", "red", "car", "yesterday"),
        _attention_answer,
        _show_attention,
        "translate",
        lambda: {"text": FIRST_SENTENCE, "model": "en-fr", "step": "5"},
    ),
    Stop(
        "Query, key, value",
        "The decoder's state is the *query*. It is scored against a *key* for each source token, "
        "and a softmax turns the scores into weights. The weights mix the *values*, the encoder's "
        "states, into one vector for the prediction.",
        "After “Le”, we force all its attention from “dog” onto “cat”. What does it write?",
        ("chien", "chat", "voit"),
        _steps_answer,
        _show_steps,
        "translate",
        _steps_state,
    ),
    Stop(
        "Three scores",
        "A query $s$ can be scored against a state $h$ by their dot product, $s^\\top h$; through "
        "a learnt matrix, $s^\\top W h$ (*general*); or by a small network, "
        "$v^\\top \\tanh(W s + U h)$ (*additive*, which also looks before the cell steps, "
        "not after). These models were trained alike.",
        "How many BLEU points does the better of the two learnt scores gain over dot?",
        ("Under 2", "2 to 8", "Over 8"),
        _scores_answer,
        _show_scores,
        "architectures",
        lambda: {
            "text": FIRST_SENTENCE,
            "model": "en-fr",
            "models": list(_SCORES),
        },
    ),
)
