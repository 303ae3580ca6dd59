"""The points of a Plotly chart, as CSV."""

import html
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import plotly.graph_objects as go

from seqlens.figures.tables import to_csv


def figure_csv(figure: go.Figure) -> str:
    """A chart as CSV, with one row for each point."""
    return to_csv(_points(figure))


def _points(figure: go.Figure) -> Iterator[Sequence[object]]:
    x_axis, y_axis = figure.layout.xaxis, figure.layout.yaxis
    yield ["series", x_axis.title.text or "x", y_axis.title.text or "y"]
    for trace in figure.data:
        if trace.x is not None and trace.y is not None:
            name = html.unescape(trace.name or "")
            points = zip(_tick_labels(trace.x, x_axis), _tick_labels(trace.y, y_axis), strict=True)
            yield from ([name, x, y] for x, y in points)


def _tick_labels(values: Iterable[Any], axis: Any) -> list[Any]:
    """The values, with each position on an axis of words replaced by its word."""
    is_words = axis.ticktext is not None and axis.type != "log"
    names = dict(zip(axis.tickvals, axis.ticktext, strict=True)) if is_words else {}
    return [html.unescape(names[value]) if value in names else value for value in values]
