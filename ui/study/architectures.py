"""The parts of the Architectures page."""

from collections.abc import Sequence
from typing import Any, get_args

import streamlit as st

from seqlens.analysis.anatomy import dissect
from seqlens.analysis.probes import Loss, source_gradients
from seqlens.figures.attention.alignment import attention_grid
from seqlens.figures.attention.formulas import SCORE_LATEX
from seqlens.figures.attention.heatmap import attention_heatmap
from seqlens.figures.attention.steps import context_figure
from seqlens.figures.study.architectures import (
    length_chart,
    mean_gradient_chart,
    sentence_gradient_chart,
)
from seqlens.figures.study.series import ARCHITECTURE_LABELS
from seqlens.metrics.statistics import METRIC_NAMES, Metric
from seqlens.model.recurrent.architecture import CELL_NAMES
from seqlens.model.recurrent.model import as_recurrent
from seqlens.search.settings import SearchSettings
from seqlens.study.measurements import Part, results_of
from seqlens.study.tables import with_margin
from ui.components import show_chart
from ui.examples import FIRST_SENTENCE
from ui.legends import PIECES
from ui.models import get_trace
from ui.study.entries import BASE, Entry, pick_settings, series_in, study_entries
from ui.study.markup import element, labelled, output, section, show_markup
from ui.study.sentence import reference_box

_PROBED = ("plain-rnn", "no-attention", BASE)
# Where cells are compared, these two need their cell named.
CELL_LABELS = ARCHITECTURE_LABELS | {"no-attention": "LSTM", BASE: "LSTM with attention"}
_BARELY_TRAINED = 5  # BLEU
_WIDE = 11  # words beyond which a heatmap needs half the page
_PARTS: dict[Part, str] = {"main": "Translation", "bottleneck": "Reversing letters"}
_CHOICE: dict[str, Any] = {"required": True, "bind": "query-params"}


def show_heatmaps(
    sentence: str = FIRST_SENTENCE, settings: Sequence[str] = ("dot", BASE, "additive")
) -> None:
    """An English sentence through some of the study's settings, side by side."""
    show_cards(_entries(settings), sentence)


def show_bottleneck(
    settings: Sequence[str] = ("no-attention", BASE), part: Part = "bottleneck"
) -> None:
    """BLEU against source length: on the reversal task, or with `part="main"` on translation."""
    _show_length_chart(_entries(settings), part, "bleu")


def _entries(settings: Sequence[str]) -> list[Entry]:
    return study_entries({name: ARCHITECTURE_LABELS.get(name, name) for name in settings})


def show_cards(entries: Sequence[Entry], sentence: str) -> None:
    across = max(2, min(len(entries), 2 if len(sentence.split()) > _WIDE else 4))
    for start in range(0, len(entries), across):
        numbers = range(start, len(entries))
        for column, number in zip(st.columns(across, gap="medium"), numbers, strict=False):
            with column, st.container(gap="xxsmall"):
                _show_card(entries[number], sentence, number)


def _show_card(entry: Entry, sentence: str, number: int) -> None:
    trace = get_trace(entry.translator, sentence, SearchSettings())
    model, results = as_recurrent(entry.translator.model), results_of(entry.series.runs)
    score = f"BLEU {with_margin([result.bleu for result in results])}" if results else "not tested"
    show_markup(element("div", labelled(entry.series), element("span", score), kind="card"))
    size = f"{CELL_NAMES[model.architecture.cell]}, {model.parameter_count / 1e6:.2f} M parameters"
    if results and results[0].bleu.value < _BARELY_TRAINED:
        size += "; it barely trains with this recipe"
    st.markdown(f"${SCORE_LATEX[model.architecture.attention]}$  \n:small[{size}]")
    show_markup(output(trace))
    key = f"yours-{number}" if entry.own else entry.run.setting
    if trace.best.attention:
        heatmap = attention_heatmap(attention_grid(trace), compact=True)
        show_chart(heatmap, f"attention-{key}", "Where the model looked for each word")
    else:
        context = dissect(model, trace).initial_state
        st.caption(
            f"No attention, so no heatmap. The whole sentence reaches the decoder as these "
            f"{len(context)} numbers, blue above zero and orange below."
        )
        figure = context_figure(context).update_layout(height=200)
        figure.update_xaxes(visible=False).update_yaxes(visible=False)
        show_chart(figure, f"context-{key}", "The context vector")


@section
def show_lengths(entries: Sequence[Entry]) -> None:
    metric = st.segmented_control(
        "Score",
        get_args(Metric),
        default="bleu",
        format_func=METRIC_NAMES.__getitem__,
        key="quality",
        label_visibility="collapsed",
        **_CHOICE,
    )
    remarks = {
        "main": "Tatoeba has few long sentences, so the last points rest on few.",
        "bottleneck": "A generated task: up to 50 random letters, to be written backwards. Each "
        "setting was trained again for it. Reading the source reversed makes it a copying task.",
    }
    for column, part in zip(st.columns(2, gap="large"), _PARTS, strict=True):
        with column:
            st.subheader(_PARTS[part], anchor=False)
            _show_length_chart(entries, part, metric or "bleu")
            st.caption(f"{remarks[part]} Bands run from the lowest seed to the highest.")


def _show_length_chart(entries: Sequence[Entry], part: Part, metric: Metric) -> None:
    chart = length_chart(series_in(part, entries), metric)
    show_chart(chart, f"length-{part}", "Quality against the length of the source")


@section
def show_gradients(guests: Sequence[Entry], sentence: str) -> None:
    labels = {name: CELL_LABELS[name] for name in (*_PROBED, *CELL_LABELS)}
    entries = [*pick_settings("Models to probe", labels, _PROBED, "probed"), *guests]
    with st.container(horizontal=True, gap="medium"):
        reference = reference_box(sentence)
        chosen_loss = st.segmented_control(
            "Loss of the", get_args(Loss), default="sentence", key="loss", **_CHOICE
        )
        chosen_part = st.segmented_control(
            "Mean over",
            list(_PARTS),
            default="main",
            format_func=_PARTS.__getitem__,
            key="over",
            **_CHOICE,
        )
    loss: Loss = chosen_loss or "sentence"
    part: Part = chosen_part or "main"
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Your sentence", anchor=False)
        chart = sentence_gradient_chart(
            [
                (
                    e.series,
                    source_gradients(e.translator, sentence, _target(e, sentence, reference), loss),
                )
                for e in entries
            ]
        )
        show_chart(chart, "gradients", "The gradient's size at each source token")
        st.caption(
            "L is −log p of the teacher-forced reference, and xᵢ the embedding of source token i. "
            + PIECES
        )
    with right:
        st.subheader("The longest quarter of the test split", anchor=False)
        chart = mean_gradient_chart(series_in(part, entries), loss)
        show_chart(chart, "mean-gradients", "The gradient's mean size along the source")
        st.caption(
            "Geometric means, with the sources lined up at their ends. Compare slopes, not "
            "heights: a model that makes few mistakes has small gradients everywhere."
        )


def _target(entry: Entry, sentence: str, reference: str) -> str:
    """A guest that writes no French is measured against its own output."""
    if entry.translator.model.data.languages[1] == "fr":
        return reference
    return get_trace(entry.translator, sentence, SearchSettings()).text or reference
