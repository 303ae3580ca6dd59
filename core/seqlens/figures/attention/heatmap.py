"""The attention heatmap: source along the top, translation down the side."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from seqlens.errors import SeqlensError
from seqlens.figures.attention.alignment import Grid
from seqlens.figures.palette import BLUE, translucent
from seqlens.figures.style import as_text, new_figure

_LABEL_LENGTH = 18


def attention_heatmap(grid: Grid, *, compact: bool = False) -> go.Figure:
    """The heatmap of a grid. `compact` suits a narrow column: small cells, no colour bar."""
    if grid.weights is None:
        raise SeqlensError("This model has no attention, so there is no heatmap.")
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
    )
    columns = [as_text(label) for label in source]
    bar = {"thickness": 8, "len": 0.8, "outlinewidth": 0, "tickvals": [0, 0.5, 1], "xpad": 4}
    return figure.add_heatmap(
        z=[[round(weight, 4) for weight in row] for row in weights],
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
