"""An evaluation as pictures: scores with intervals, length bins, the beam sweep and sentences."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any, Literal

import plotly.graph_objects as go

from seqlens.corpora.splits import Example
from seqlens.evaluation.report import Curve, Gap, Report, SystemScores
from seqlens.evaluation.sentence_table import SentenceTable
from seqlens.figures.attention.heatmap import matrix_data
from seqlens.figures.palette import GREEN, GREY, PURPLE, SERIES, beam_colour
from seqlens.figures.style import as_text, new_figure
from seqlens.figures.tables import to_csv
from seqlens.metrics.alignment_error import Gold
from seqlens.metrics.attention import Rows
from seqlens.metrics.statistics import METRIC_NAMES, Metric

Quantity = Literal["bleu", "chrf", "length_ratio", "mean_logprob", "seconds"]

QUANTITY_NAMES: dict[Quantity, str] = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "length_ratio": "Length ratio",
    "mean_logprob": "Mean log-probability",
    "seconds": "Seconds",
}
_SHOWN_REFERENCES = 6
_LOG_AXIS = {"type": "log", "minorloglabels": "complete", "automargin": True}


def system_colours(report: Report) -> list[str]:
    """A colour for each system. Two widths of one model keep the widths' usual colours."""
    colours = [beam_colour(s.settings.beam) if s.settings else GREY for s in report.systems]
    one_model = len({system.model for system in report.systems}) == 1
    distinct = len(set(colours) - {GREY}) == len(colours)
    return colours if one_model and distinct else list(islice(cycle(SERIES), len(colours)))


def scores_data(report: Report) -> dict[str, Any]:
    """What evaluation_scores.js draws."""
    systems = [
        {
            **system.model_dump(include={"label", "length_ratio", "exact"}),
            "colour": colour,
            "scores": [system.interval(metric)._asdict() for metric in METRIC_NAMES],
        }
        for system, colour in zip(report.systems, system_colours(report), strict=True)
    ]
    return {
        "metrics": list(METRIC_NAMES.values()),
        "systems": systems,
        "comparisons": [
            {"other": other.label, "gaps": [_gap(gap) for gap in gaps.values()]}
            for other, gaps in report.comparisons
        ],
        "report": report.to_dict(),
    }


def length_chart(report: Report, metric: Metric = "bleu") -> go.Figure:
    """A corpus score for each range of source lengths, with its 95% interval."""
    bins = report.systems[0].by_length
    figure = new_figure(
        height=290,
        xaxis={
            "title": f"Source {report.length_unit} (sentences)",
            "tickvals": list(range(len(bins))),
            "ticktext": [f"{found.lengths} <br>({found.sentences:,})" for found in bins],
            "tickangle": 0,
            "automargin": True,
        },
        yaxis={"title": METRIC_NAMES[metric], "rangemode": "tozero", "automargin": True},
        showlegend=True,
    )
    for system, colour in zip(report.systems, system_colours(report), strict=True):
        figure.add_trace(_length_bars(system, metric, colour))
    return figure


def sweep_chart(curves: Sequence[Curve], quantity: Quantity = "bleu") -> go.Figure:
    """One quantity against the beam width."""
    widths, is_score = [point.beam for point in curves[0].points], quantity in METRIC_NAMES
    figure = new_figure(
        height=290 if is_score else 250,
        xaxis={**_LOG_AXIS, "title": "Beam width, log scale", "tickvals": widths},
        yaxis={"title": QUANTITY_NAMES[quantity], "automargin": True, "zeroline": False},
        hovermode="x unified",
        showlegend=True,
    )
    models = list(dict.fromkeys(curve.model for curve in curves))
    for curve in curves:
        if quantity != "seconds" or curve.length_norm != "none":  # one search serves both
            figure.add_trace(_sweep_line(curve, quantity, models))
    if quantity == "length_ratio":
        figure.add_hline(1, line={"color": GREY, "dash": "dot", "width": 1})
    if quantity == "seconds":  # against a log axis, a steady cost would look explosive
        ticks = [digit * 10.0**power for power in range(-3, 5) for digit in (1, 2, 5)]
        labels = [f"{tick:g}" for tick in ticks]  # Plotly's own are smaller at 2 and 5
        figure.update_yaxes(_LOG_AXIS, title="Seconds, log scale", tickvals=ticks, ticktext=labels)
    return figure


def sentences_data(report: Report, table: SentenceTable, rows: Sequence[int]) -> dict[str, Any]:
    """What evaluation_sentences.js draws."""
    systems = zip(report.systems, system_colours(report), strict=True)
    return {
        "systems": [{"label": system.label, "colour": colour} for system, colour in systems],
        "rows": [_sentence(table, row) for row in rows],
    }


def links_data(example: Example, weights: Rows, gold: Gold) -> dict[str, Any]:
    """What heatmap.js draws: attention on a reference, under its gold links."""
    links = [(t, s, (s, t) in gold.sure) for s, t in sorted(gold.possible)]
    data = matrix_data(weights, example.source.split(), example.references[0].split())
    return data | {"alt": "Attention, with a dot on each gold link", "links": links}


def sentences_csv(report: Report, table: SentenceTable) -> str:
    return to_csv(table.records([system.label for system in report.systems]))


def _gap(gap: Gap) -> dict[str, Any]:
    return {**gap.model_dump(), "significant": gap.significant, "pText": gap.p_text}


def _length_bars(system: SystemScores, metric: Metric, colour: str) -> go.Bar:
    scores = [found.interval(metric) for found in system.by_length]
    return go.Bar(
        name=as_text(system.label),
        x=list(range(len(scores))),
        y=[score.value for score in scores],
        error_y={
            "array": [max(0, high - value) for value, _, high in scores],
            "arrayminus": [max(0, value - low) for value, low, _ in scores],
            "color": GREY,
            "thickness": 2,
            "width": 4,
        },
        customdata=[[low, high] for _, low, high in scores],
        hovertemplate="%{y:.1f} (95%: %{customdata[0]:.1f} to %{customdata[1]:.1f})<extra></extra>",
        marker={"color": colour},
    )


def _sweep_line(curve: Curve, quantity: Quantity, models: Sequence[str]) -> go.Scatter:
    plain, second = curve.length_norm == "none", curve.model != models[0]
    ranking = "either ranking" if quantity == "seconds" else curve.ranking
    colour = GREY if quantity == "seconds" else PURPLE if plain else GREEN
    return go.Scatter(
        name=as_text(f"{curve.model}, {ranking}" if len(models) > 1 else ranking),
        x=[point.beam for point in curve.points],
        y=[getattr(point, quantity) for point in curve.points],
        mode="lines+markers",
        line={"color": colour, "width": 3, "dash": "dot" if second else "solid"},
        marker={"size": 9, "symbol": "diamond" if plain else "circle"},
        yhoverformat=".3f" if quantity == "length_ratio" else ".2f",
    )


def _sentence(table: SentenceTable, row: int) -> dict[str, Any]:
    source, references = table.examples[row]
    outputs = [
        {"words": words, **{m: scores.item(system, row) for m, scores in table.scores.items()}}
        for system, words in enumerate(table.marked_words(row))
    ]
    return {
        "source": source,
        "references": references[:_SHOWN_REFERENCES],
        "more": max(0, len(references) - _SHOWN_REFERENCES),
        "outputs": outputs,
        "disagreement": table.disagreement.item(row),
    }
