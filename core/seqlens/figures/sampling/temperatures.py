"""The charts of quality and diversity over the temperature."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from seqlens.evaluation.temperatures import Point
from seqlens.figures.palette import BLUE, GREEN, GREY, ORANGE
from seqlens.figures.style import new_figure
from seqlens.figures.tables import for_view

_HEIGHT = 340
_LABEL_ROOM = 6.0  # along the axis of diversity
_QUALITY = {"title": "Quality (chrF)", "rangemode": "tozero", "automargin": True}


def trade_off_figure(curves: Mapping[str, Sequence[Point]], beam: float) -> go.Figure:
    """Quality against diversity, with a curve for each cut. The last curve is the page's own."""
    diversity = {"title": "Diversity (100 − chrF between two draws)", "automargin": True}
    figure = new_figure(_HEIGHT, xaxis=diversity, yaxis=_QUALITY)
    for left, (name, points) in enumerate(curves.items(), 1 - len(curves)):
        figure.add_scatter(
            x=for_view(point.diversity for point in points),
            y=for_view(point.quality for point in points),
            text=_labels(points),
            customdata=[point.temperature for point in points],
            name=name,
            mode="lines+markers+text",
            textposition="bottom left" if left else "top right",
            cliponaxis=False,
            line={"color": GREY if left else BLUE},
            hovertemplate="Temperature %{customdata}: quality %{y:.1f}, diversity %{x:.1f}",
        )
    star = {"color": GREEN, "size": 12, "symbol": "diamond"}
    return figure.add_scatter(x=[0], y=[beam], name="Beam search", mode="markers", marker=star)


def _labels(points: Sequence[Point]) -> list[str]:
    """Each point's temperature, but for those that would crowd the last label."""
    labels, last = [], -_LABEL_ROOM
    for point in points:
        has_room = abs(point.diversity - last) >= _LABEL_ROOM
        labels.append(f"{point.temperature:g}" * has_room)
        last = point.diversity if has_room else last
    return labels


def quality_figure(points: Sequence[Point], cut: str, beam: float) -> go.Figure:
    """The quality of one draw, of the draw of least risk, and of beam search."""
    axis = {"title": "Temperature", "automargin": True}
    figure = new_figure(_HEIGHT, xaxis=axis, yaxis=_QUALITY, hovermode="x unified")
    series = (
        (f"One draw ({cut.lower()})", BLUE, "solid", [point.quality for point in points]),
        ("Minimum Bayes risk", ORANGE, "solid", [point.least_risk for point in points]),
        ("Beam search", GREEN, "dash", [beam] * len(points)),
    )
    for name, colour, dash, values in series:
        figure.add_scatter(
            x=[point.temperature for point in points],
            y=for_view(values),
            name=name,
            mode="lines+markers" if dash == "solid" else "lines",
            line={"color": colour, "dash": dash},
            hovertemplate="%{y:.1f}",
        )
    return figure
