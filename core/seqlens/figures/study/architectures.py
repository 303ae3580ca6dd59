"""Architectures: quality against source length, and gradients along the source."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from seqlens.analysis.probes import Loss, SourceGradients
from seqlens.figures.beam.captions import count
from seqlens.figures.study.series import Series, add_spread
from seqlens.figures.style import as_text, new_figure
from seqlens.metrics.statistics import METRIC_NAMES, Metric
from seqlens.study.measurements import LengthScore, results_of
from seqlens.text.words import piece_label

_GRADIENT_AXIS = {
    "title": "‖∂L/∂xᵢ‖, log scale",
    "type": "log",
    "exponentformat": "power",
    "minorloglabels": "none",
    "automargin": True,
}


def length_chart(chosen: Sequence[Series], metric: Metric = "bleu") -> go.Figure:
    """The bottleneck: a corpus score for each range of source lengths."""
    measured = [(series, [r.by_length for r in results_of(series.runs)]) for series in chosen]
    measured = [(series, seeds) for series, seeds in measured if seeds]
    figure = new_figure(
        height=380,
        xaxis=_length_axis([seeds[0] for _, seeds in measured]) | {"automargin": True},
        yaxis={"title": f"Test {METRIC_NAMES[metric]}", "rangemode": "tozero", "automargin": True},
        showlegend=True,
    )
    for series, seeds in measured:
        add_spread(
            figure,
            series,
            [score.shortest for score in seeds[0]],
            [[getattr(score, metric) for score in seed] for seed in seeds],
            text=[
                f"length {_span(score)}, {count(score.sentences, 'sentence')}" for score in seeds[0]
            ],
            hovertemplate=f"{as_text(series.label)}: %{{y:.1f}}<br>%{{text}}<extra></extra>",
        )
    return figure


def _length_axis(all_bins: Sequence[Sequence[LengthScore]]) -> dict[str, Any]:
    labels = {tuple((s.shortest, f"{_span(s)} ({s.sentences})") for s in bins) for bins in all_bins}
    if len(labels) != 1:  # another corpus has other ranges
        return {"title": "Source words (the shortest of each range)"}
    positions, texts = zip(*labels.pop(), strict=True)
    return {"title": "Source words (test sentences)", "tickvals": positions, "ticktext": texts}


def _span(score: LengthScore) -> str:
    return "–".join(map(str, dict.fromkeys((score.shortest, score.longest))))


def sentence_gradient_chart(models: Sequence[tuple[Series, SourceGradients]]) -> go.Figure:
    """Each model's gradient at each token of one source."""
    figure = new_figure(height=380, yaxis=_GRADIENT_AXIS, showlegend=True)
    alike = len({gradients.tokens for _, gradients in models}) == 1
    axis: dict[str, Any] = {"title": "Way through the source (%): the models split it differently"}
    for series, (tokens, norms) in models:
        labels = [as_text(piece_label(token)) for token in tokens]
        places = [i + 1 if alike else 100 * i / (len(tokens) - 1) for i in range(len(tokens))]
        hover = f"{as_text(series.label)}: %{{y:.2e}} at %{{text}}<extra></extra>"
        add_spread(figure, series, places, [norms], text=labels, hovertemplate=hover)
        if alike:
            axis = {"title": "Source token", "tickvals": places, "ticktext": labels}
    return figure.update_xaxes(automargin=True, showgrid=False, zeroline=False, **axis)


def mean_gradient_chart(
    chosen: Sequence[Series], loss: Loss = "sentence", *, untrained: bool = False
) -> go.Figure:
    """Each model's mean gradient along long test sentences, which are lined up at their ends."""
    steps = {"title": "Tokens before the source's end", "autorange": "reversed", "zeroline": False}
    figure = new_figure(
        height=380, xaxis=steps | {"automargin": True}, yaxis=_GRADIENT_AXIS, showlegend=True
    )
    for series in chosen:
        found = (
            run.untrained if untrained else run.results and run.results.gradients
            for run in series.runs
        )
        if seeds := [gradients.norms[loss] for gradients in found if gradients]:
            hover = f"{as_text(series.label)}: %{{y:.2e}}, %{{x}} back<extra></extra>"
            back = range(len(seeds[0]))
            add_spread(figure, series, back, seeds, geometric=True, hovertemplate=hover)
    return figure
