"""The attention heatmap: source along the top, translation down the side."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from seqlens.errors import SeqlensError
from seqlens.figures.attention.alignment import Grid
from seqlens.figures.palette import BLUE, translucent
from seqlens.figures.style import as_text, new_figure
from seqlens.figures.tables import for_view, to_csv

_LABEL_LENGTH = 18
_VECTOR_COLUMNS = 16
_NO_ATTENTION = "This model has no attention, so there is no heatmap."


def heatmap_data(grid: Grid, *, compact: bool = False, steps: bool = False) -> dict[str, Any]:
    """What heatmap.js draws. With `steps`, its rows follow the step player."""
    if grid.weights is None:
        raise SeqlensError(_NO_ATTENTION)
    rows = [word.text for word in grid.target]
    return matrix_data(grid.weights, grid.source_labels, rows) | {
        "alt": "Attention: the source along the top, the translation down the side",
        "compact": compact,
        "spans": [word._asdict() for word in grid.target] if steps else None,
    }


def vector_data(vector: Sequence[float], alt: str, *, compact: bool = False) -> dict[str, Any]:
    """A vector for heatmap.js, in rows of 16. A row's label and a column's add up to the place."""
    starts = range(0, len(vector), _VECTOR_COLUMNS)
    values = [vector[start : start + _VECTOR_COLUMNS] for start in starts]
    columns = [str(number + 1) for number in range(_VECTOR_COLUMNS)]
    data = matrix_data(values, columns, [str(start) for start in starts])
    return data | {"alt": alt, "signed": True, "vector": True, "compact": compact}


def matrix_data(
    values: Sequence[Sequence[float]], columns: Sequence[str], rows: Sequence[str]
) -> dict[str, Any]:
    numbers = [for_view(row) for row in values]
    body = ([label, *row] for label, row in zip(rows, numbers, strict=True))
    table: list[Sequence[object]] = [["", *columns], *body]
    return {"columns": columns, "rows": rows, "values": numbers, "csv": to_csv(table)}


def attention_heatmap(grid: Grid, *, compact: bool = False) -> go.Figure:
    """The heatmap as a Plotly figure. `compact` suits a narrow column: it has no colour bar."""
    if grid.weights is None:
        raise SeqlensError(_NO_ATTENTION)
    target = [word.text for word in grid.target]
    return matrix_heatmap(grid.weights, grid.source_labels, target, compact=compact)


def matrix_heatmap(
    weights: Sequence[Sequence[float]],
    source: Sequence[str],
    target: Sequence[str],
    *,
    compact: bool = False,
) -> go.Figure:
    """A heatmap with cells at integer positions, so that repeated labels never merge."""
    row_height = max(13, min(24 if compact else 44, (240 if compact else 330) // len(target)))
    crowd = max(len(source), len(target))
    font = 11 if crowd > 32 else 12 if compact or crowd > 16 else 14
    figure = new_figure(
        height=80 + row_height * len(target),
        xaxis=_axis(source, font) | {"side": "top", "tickangle": -90 if crowd > 16 else -45},
        yaxis=_axis(target, font) | {"autorange": "reversed"},
        meta={"columns": list(source), "rows": list(target)},  # in full, for the CSV
    )
    columns = [as_text(label) for label in source]
    bar = {"thickness": 8, "len": 0.8, "outlinewidth": 0, "tickvals": [0, 0.5, 1], "xpad": 4}
    return figure.add_heatmap(
        z=[for_view(row) for row in weights],
        text=[[f"<b>{as_text(row)}</b> looks at <b>{c}</b>" for c in columns] for row in target],
        hovertemplate="%{text}<br>weight %{z:.3f}<extra></extra>",
        # From clear to solid, so that "more" is "stronger" on a light page and a dark one.
        colorscale=[[0, translucent(BLUE, 0.05)], [1, translucent(BLUE, 1)]],
        zmin=0,
        zmax=1,
        xgap=1,
        ygap=1,
        showscale=not compact,
        colorbar=bar,
    )


def _axis(labels: Sequence[str], font: int) -> dict[str, Any]:
    short = [s if len(s) <= _LABEL_LENGTH else s[: _LABEL_LENGTH - 1] + "…" for s in labels]
    return {
        "tickmode": "array",
        "tickvals": list(range(len(labels))),
        "ticktext": [as_text(label) for label in short],
        "tickfont": {"size": font},
        "ticks": "",
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
    }
