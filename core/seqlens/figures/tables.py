"""The numbers behind a figure, as CSV that a spreadsheet opens safely."""

import csv
import html
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import plotly.graph_objects as go

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def for_view(numbers: Iterable[float]) -> list[float]:
    """Numbers with all the digits of a 32-bit float, so that the screen's is the only rounding."""
    return [round(number, 8) for number in numbers]


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV, with the byte order mark without which Excel garbles UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_cell(value) for value in row] for row in rows)
    return "\ufeff" + text.getvalue()


def figure_csv(figure: go.Figure) -> str:
    """A heatmap as its matrix; any other chart as one row a point."""
    heatmaps = [trace for trace in figure.data if trace.type == "heatmap"]
    return to_csv(_matrix(figure, heatmaps[0]) if heatmaps else _points(figure))


def _as_cell(value: object) -> object:
    # A leading apostrophe keeps "=1+1" from being run as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _matrix(figure: go.Figure, heatmap: Any) -> Iterator[Sequence[object]]:
    layout = figure.layout
    ticks = {"columns": layout.xaxis.ticktext, "rows": layout.yaxis.ticktext}
    labels = layout.meta or {name: [*map(html.unescape, texts)] for name, texts in ticks.items()}
    yield ["", *labels["columns"]]
    for label, row in zip(labels["rows"], heatmap.z, strict=True):
        yield [label, *row]


def _points(figure: go.Figure) -> Iterator[Sequence[object]]:
    x_axis, y_axis = figure.layout.xaxis, figure.layout.yaxis
    yield ["series", x_axis.title.text or "x", y_axis.title.text or "y"]
    for trace in figure.data:
        if trace.x is not None and trace.y is not None:
            name = html.unescape(trace.name or "")
            points = zip(_named(trace.x, x_axis), _named(trace.y, y_axis), strict=True)
            yield from ([name, x, y] for x, y in points)


def _named(values: Iterable[Any], axis: Any) -> list[Any]:
    """Positions on an axis of words become the words."""
    is_words = axis.ticktext is not None and axis.type != "log"
    names = dict(zip(axis.tickvals, axis.ticktext, strict=True)) if is_words else {}
    return [html.unescape(names[value]) if value in names else value for value in values]
