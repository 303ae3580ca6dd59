"""The parts of the Architectures page."""

from collections.abc import Sequence
from typing import get_args

import plotly.graph_objects as go
import streamlit as st

from seqlens.analysis.probes import Loss, source_gradients
from seqlens.figures.attention.alignment import attention_grid
from seqlens.figures.attention.formulas import score_latex
from seqlens.figures.attention.heatmap import heatmap_data, vector_data
from seqlens.figures.study.architectures import (
    length_chart,
    mean_gradient_chart,
    sentence_gradient_chart,
)
from seqlens.figures.study.names import ARCHITECTURE_LABELS
from seqlens.figures.study.series import has_bands
from seqlens.metrics.statistics import METRIC_NAMES, Metric
from seqlens.model.protocols import offers
from seqlens.model.trained import as_trained
from seqlens.search.settings import SearchSettings
from seqlens.study.measurements import Part, results_of
from seqlens.study.tables import with_margin
from seqlens.text.words import piece_label
from ui.server.models import get_anatomy, get_trace
from ui.state import bound, current
from ui.study.entries import (
    BARELY_TRAINED,
    Entry,
    mean_bleu,
    pick_entries,
    series_in,
)
from ui.study.markup import element, labelled, output, section, show_markup
from ui.study.sentence import reference_box
from ui.study.state import BASE, PARTS, ArchitecturesState
from ui.widgets.components import show_chart, show_matrix
from ui.widgets.legends import pieces_legend
from ui.widgets.messages import literal, show_note
from ui.widgets.presenting import columns_or_slides, controls

_WIDE = 11  # words beyond which a heatmap needs half the page


def show_finding() -> None:
    """Say how much attention raises test BLEU, with the study's own figures."""
    kinds = {name: round(mean_bleu(name), 1) for name in ("dot", BASE, "additive")}
    best = max(kinds, key=kinds.__getitem__)
    st.markdown(
        f"**Attention lifts test BLEU from {_labelled_bleu('no-attention')} to "
        f"{_labelled_bleu(best)},** and from {_labelled_bleu('plain-rnn')} to "
        f"{_labelled_bleu('plain-rnn-attention')}. Luong's and Bahdanau's kinds lie within "
        f"{kinds[best] - min(kinds.values()):.1f} of each other. Without attention, the whole "
        "sentence must fit into one vector."
    )


def _labelled_bleu(setting: str) -> str:
    return f"{mean_bleu(setting):.1f} ({ARCHITECTURE_LABELS[setting]})"


def show_cards(entries: Sequence[Entry], sentence: str) -> None:
    across = max(2, min(len(entries), 2 if len(sentence.split()) > _WIDE else 4))
    for start in range(0, len(entries), across):
        numbers = range(start, len(entries))
        for column, number in zip(st.columns(across, gap="medium"), numbers, strict=False):
            with column, st.container(gap="xxsmall"):
                _show_card(entries[number], sentence, number)


def _show_card(entry: Entry, sentence: str, number: int) -> None:
    trace = get_trace(entry.translator, sentence, SearchSettings())
    model, results = as_trained(entry.translator.model), results_of(entry.series.runs)
    score = f"BLEU {with_margin([result.bleu for result in results])}" if results else "not tested"
    show_markup(element("div", labelled(entry.series), element("span", score), kind="card"))
    size = f"{literal(entry.model)}, {model.parameter_count / 1e6:.2f} M parameters"
    if results and results[0].bleu.value < BARELY_TRAINED:
        size += "; it barely trains with this recipe"
    st.markdown(f"${score_latex(model.architecture)}$  \n:small[{size}]")
    show_markup(output(trace))
    if offers(model, "heads"):
        st.caption("The mean of all layers and heads.")
    key = f"yours-{number}" if entry.own else entry.run.setting
    if trace.best.attention:
        show_matrix(heatmap_data(attention_grid(trace), compact=True), f"attention-{key}")
    else:
        context = get_anatomy(entry.translator, trace).initial_state
        st.caption(
            f"It has no attention. The whole sentence reaches its decoder as these "
            f"{len(context)} numbers (blue is above zero)."
        )
        show_matrix(vector_data(context, "The context vector", compact=True), f"context-{key}")


@section
def show_lengths(entries: Sequence[Entry]) -> None:
    metric = controls("quality").segmented_control(
        "Score",
        get_args(Metric),
        format_func=METRIC_NAMES.__getitem__,
        label_visibility="collapsed",
        required=True,
        **bound("quality"),
    )
    remarks = {
        "main": "Tatoeba has few long sentences, so the last points rest on few.",
        "bottleneck": "A generated task: up to 50 random letters, to be written backwards. Each "
        "setting was trained again for it. Reading the source reversed makes it a copying task.",
    }
    for column, part in zip(columns_or_slides(2, "lengths", gap="large"), PARTS, strict=True):
        with column:
            st.subheader(PARTS[part], anchor=False)
            _show_length_chart(entries, part, metric or "bleu")
            if series := series_in(part, entries):
                bands = " Bands run from the lowest seed to the highest."
                st.caption(remarks[part] + bands * has_bands(series))


def _show_length_chart(entries: Sequence[Entry], part: Part, metric: Metric) -> None:
    chart = length_chart(series_in(part, entries), metric)
    _show_measured(chart, f"length-{part}", "Quality against the length of the source")


def _show_measured(chart: go.Figure, key: str, alt: str) -> None:
    if chart.data:
        show_chart(chart, key, alt)
    else:
        show_note("None of the chosen models has been measured on this corpus.")


@section
def show_gradients(sentence: str) -> None:
    entries = pick_entries("Models to probe", ARCHITECTURE_LABELS, "probed")
    with controls("probe", horizontal=True, gap="medium"):
        with st.container():
            reference = reference_box(sentence)
        st.segmented_control("Loss of the", get_args(Loss), required=True, **bound("loss"))
        st.segmented_control(
            "Mean over", list(PARTS), required=True, format_func=PARTS.__getitem__, **bound("over")
        )
    if not entries:
        return
    loss, part = current(ArchitecturesState).loss, current(ArchitecturesState).over
    left, right = columns_or_slides(2, "gradients", gap="large")
    with left:
        st.subheader("Your sentence", anchor=False)
        found = [
            source_gradients(e.translator, sentence, _loss_target(e, sentence, reference), loss)
            for e in entries
        ]
        chart = sentence_gradient_chart(
            [(e.series, g) for e, g in zip(entries, found, strict=True)]
        )
        show_chart(chart, "gradients", "The gradient's size at each source token")
        st.caption(
            "L is −log p of the teacher-forced reference, and xᵢ the embedding of source token i. "
            + pieces_legend(
                map(piece_label, found[0].tokens if chart.layout.xaxis.ticktext else ())
            )
        )
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("The longest quarter of the test split", anchor=False, width="content")
            untrained = st.toggle("Before training", **bound("untrained"))
        chart = mean_gradient_chart(series_in(part, entries), loss, untrained=untrained)
        _show_measured(chart, "mean-gradients", "The gradient's mean size along the source")
        st.caption(
            "Geometric means, with the sources lined up at their ends. Compare slopes, not "
            "heights: a model that makes few mistakes has small gradients everywhere."
        )


def _loss_target(entry: Entry, sentence: str, reference: str) -> str:
    """The translation to measure the loss against: the reference, if the model writes French."""
    if entry.translator.model.data.languages[1] == "fr":
        return reference
    return get_trace(entry.translator, sentence, SearchSettings()).text or reference
