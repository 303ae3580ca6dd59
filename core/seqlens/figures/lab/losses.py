"""The museum's loss curves."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from seqlens.figures.palette import BLUE, VERMILION
from seqlens.figures.style import new_figure

Curve = Sequence[Sequence[float]]  # updates, and the mean loss up to each

_COLOURS = {"faulty": VERMILION, "mended": BLUE}


def loss_chart(curves: Mapping[str, Curve]) -> go.Figure:
    axes = {
        "xaxis": {"title": "Updates", "automargin": True},
        "yaxis": {"title": "Training loss", "rangemode": "tozero", "automargin": True},
    }
    figure = new_figure(height=230, showlegend=len(curves) > 1, **axes)
    for name, (updates, losses) in curves.items():
        line = {"color": _COLOURS[name], "dash": "dot" if name == "mended" else "solid"}
        figure.add_scatter(x=list(updates), y=list(losses), name=name, mode="lines", line=line)
    return figure
