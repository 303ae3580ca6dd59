"""A run's learning curves, several runs on one chart, and a teacher-forcing schedule."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import plotly.graph_objects as go

from seqlens.figures.palette import BLUE, GREEN, GREY, PURPLE, SCHEDULE_COLOURS, SERIES, VERMILION
from seqlens.figures.style import as_text, new_figure
from seqlens.training.schedules import Position, TeacherForcing
from seqlens.training.store import Measurement

QUANTITIES = {
    "bleu": "Validation BLEU",
    "chrf": "Validation chrF",
    "exact": "Exact matches (%)",
    "train_loss": "Training loss",
    "forced_loss": "Loss, fed the reference",
    "free_loss": "Loss, fed its own output",
    "epsilon": "ε",
}
AXES = {"update": "Updates", "epoch": "Epochs", "seconds": "Seconds"}

_DASHES = ("solid", "dash", "dot")
_MIXED_COLOURS = (BLUE, VERMILION, GREY)
_SCHEDULE_POINTS = 200


class Curve(NamedTuple):
    """One run's log, for a chart of several."""

    name: str
    schedule: str
    measurements: Sequence[Measurement]


def loss_chart(measurements: Sequence[Measurement]) -> go.Figure:
    figure = _chart("Updates", "Loss (nats a token)")
    _add(figure, measurements, "train_loss", "Training", color=GREY, dash="dot")
    _add(figure, measurements, "forced_loss", "Validation, fed the reference", color=BLUE)
    _add(figure, measurements, "free_loss", "Validation, fed its own output", color=VERMILION)
    return figure


def score_chart(measurements: Sequence[Measurement]) -> go.Figure:
    figure = _chart("Updates", "Validation, greedy")
    _add(figure, measurements, "bleu", "BLEU", color=GREEN)
    _add(figure, measurements, "exact", "Exact matches (%)", color=PURPLE, dash="dash")
    for number, result in enumerate(measurements[0].mixed if measurements else ()):
        apart = [m.replace(bleu=m.mixed[number].bleu) for m in measurements if m.mixed[number:]]
        colour = _MIXED_COLOURS[number % len(_MIXED_COLOURS)]
        _add(figure, apart, "bleu", f"BLEU, {result.corpus}", color=colour, dash="dot")
    return figure


def overlay_chart(curves: Sequence[Curve], quantity: str, axis: str = "update") -> go.Figure:
    """One quantity for several runs. Runs of different schedules take those colours."""
    figure = _chart(AXES[axis], QUANTITIES[quantity], height=380)
    by_schedule = len({curve.schedule for curve in curves}) == len(curves)
    for number, (curve, colour) in enumerate(zip(curves, cycle(SERIES))):
        colour = SCHEDULE_COLOURS[curve.schedule] if by_schedule else colour
        dash = _DASHES[number // len(SERIES) % len(_DASHES)]
        _add(figure, curve.measurements, quantity, curve.name, axis, color=colour, dash=dash)
    return figure


def schedule_chart(schedules: Sequence[TeacherForcing], updates: float, epochs: float) -> go.Figure:
    """ε over a run of this length."""
    figure = _chart("Training done (%)", "ε", height=220)
    fractions = [step / _SCHEDULE_POINTS for step in range(_SCHEDULE_POINTS + 1)]
    positions = [Position(round(f * updates), f * epochs, f) for f in fractions]
    for forcing in schedules:
        figure.add_scatter(
            x=[100 * fraction for fraction in fractions],
            y=[forcing.epsilon(position) for position in positions],
            name=forcing.schedule,
            mode="lines",
            line={"color": SCHEDULE_COLOURS[forcing.schedule], "width": 2.5},
            hovertemplate="ε = %{y:.2f} at %{x:.0f}%",
        )
    return figure.update_layout(yaxis_range=[-0.04, 1.04], showlegend=len(schedules) > 1)


def _chart(x_title: str, y_title: str, height: int = 270) -> go.Figure:
    axis = {"automargin": True, "rangemode": "tozero", "zeroline": False}
    return new_figure(
        height, xaxis=axis | {"title": x_title}, yaxis=axis | {"title": y_title}, showlegend=True
    )


def _add(
    figure: go.Figure,
    measurements: Sequence[Measurement],
    quantity: str,
    name: str,
    axis: str = "update",
    **line: Any,
) -> None:
    known = [m for m in measurements if getattr(m, quantity) is not None]
    figure.add_scatter(
        x=[getattr(m, axis) for m in known],
        y=[getattr(m, quantity) for m in known],
        name=as_text(name),
        mode="lines+markers",
        line=line,
        marker={"size": 5},
        hovertemplate=f"{as_text(name)}: %{{y:.3f}} at %{{x:,.4~r}}<extra></extra>",
    )
