"""The beam player, and what stands around it."""

import math
from functools import partial

import streamlit as st

from seqlens.analysis.toy_model import ToyModel, toy_searches
from seqlens.figures.beam.captions import count
from seqlens.figures.beam.player import player_data, player_html
from seqlens.figures.toy_search.trees import toy_data
from seqlens.search.trace import Hypothesis, Trace
from seqlens.search.translator import Translator
from seqlens.text.words import piece_label
from ui.server.models import get_trace
from ui.state import bound
from ui.state.session import visit_number
from ui.widgets.components import show_view
from ui.widgets.controls import beam_slider, ranking_controls
from ui.widgets.legends import token_legend
from ui.widgets.messages import literal
from ui.widgets.saving import offer_html

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def show_player(trace: Trace, expected: Hypothesis | None) -> None:
    """Show the player. Being alone on its page, it takes the arrow keys even without the focus."""
    data = player_data(trace, expected) | {"alone": True, "visit": visit_number()}
    show_view("beam_player", data, "beam-player")


@st.fragment
def show_toy_example() -> None:
    """Show greedy, beam and exhaustive search on the toy model, with its two sliders."""
    words, first, second = st.columns([4, 1, 1], gap="medium")
    words.markdown(
        "A made-up model with three tokens, `good`, `very` and `</s>`, and three steps. Each "
        "branch has its token's probability, and each box the product so far. Greedy takes the "
        "likeliest first word, and never sees what the other one leads to. Dashed boxes were "
        "pruned, and faint ones never proposed."
    )
    very = first.slider("P(“very” comes first)", 0.05, 0.9, step=0.05, **bound("toy_p"))
    beam = second.slider("Toy beam width", 2, 4, **bound("toy_k"))
    show_view("beam_toy", toy_data(toy_searches(ToyModel(very), beam)), "beam-toy")


def beam_controls() -> None:
    """Show the slider for k, and the other settings in a popover, in a horizontal container."""
    st.markdown("Beam width k", width="content")
    beam_slider(label_visibility="collapsed", width=220)
    other_settings()


def other_settings() -> None:
    with st.popover("T and normalisation"):
        ranking_controls()


def download_player(trace: Trace, expected: Hypothesis | None) -> None:
    offer_html(
        "Player as HTML",
        "beam-search.html",
        partial(player_html, trace, expected),
        "One file that plays this search offline in any browser, from the frame in view.",
    )


def show_work(translator: Translator, trace: Trace) -> None:
    """Show how many continuations each kind of search scores for this sentence."""
    target = translator.model.target
    vocabulary, limit = len(target.pieces) - len(target.banned_ids), trace.settings.max_steps or 0
    greedy = get_trace(translator, trace.typed, trace.settings.replace(beam=1))
    searches = {"Greedy": greedy}
    if trace.settings.beam > 1:
        searches[f"Beam search, k = {trace.settings.beam}"] = trace
    *columns, last = st.columns(len(searches) + 1, border=True)
    for column, (name, search) in zip(columns, searches.items(), strict=True):
        column.metric(f"{name}: continuations scored", f"{search.expanded * vocabulary:,}")
        column.caption(
            f"{count(search.expanded, 'hypothesis', 'hypotheses')} × {vocabulary:,} tokens. "
            f"It writes “{literal(search.text)}”"
        )
    last.metric("Exhaustive search: sequences to score", _power(vocabulary, limit))
    last.caption(
        f"$V^T$, with V = {vocabulary:,} tokens and T = {count(limit, 'step')}. "
        "Only this is sure to find the model's best translation."
    )


def show_legend(translator: Translator, trace: Trace) -> None:
    ranked = trace.hypotheses + trace.outranked
    twice = " Two hypotheses are the same text in different pieces: bars show where each is cut."
    tokens = [candidate.token for step in trace.steps for candidate in step.candidates]
    st.caption(
        "A box is a token with the running sum of natural log-probabilities. Hover for its "
        f"probability, and click for its path{' and heatmap' * bool(trace.best.attention)}."
        f"{twice * (len({h.text for h in ranked}) < len(ranked))} "
        + token_legend(translator, map(piece_label, tokens))
    )


def _power(base: int, exponent: int) -> str:
    digits = exponent * math.log10(base)
    if digits < 12:
        return f"{base**exponent:,}"
    mantissa, carry = f"{10 ** (digits % 1):.1e}".split("e")
    return f"{mantissa} × 10" + str(int(digits) + int(carry)).translate(_SUPERSCRIPTS)
