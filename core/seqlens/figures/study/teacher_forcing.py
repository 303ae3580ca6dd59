"""Teacher forcing: the mechanism, the schedules' learning curves, and exposure bias."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from seqlens.analysis.probes import ForcedStep, ForcingComparison
from seqlens.figures.study.series import Series, add_spread
from seqlens.figures.style import as_text, new_figure
from seqlens.figures.tables import to_csv
from seqlens.study.measurements import MeasuredRun, results_of
from seqlens.text.words import piece_label
from seqlens.training.schedules import Position, TeacherForcing

# From the top: a column of the log, its title, and its share of the height.
_PANELS: Sequence[tuple[str, str, float]] = (
    ("epsilon", "ε, the chance of being fed the reference", 0.7),
    ("train_loss", "Training loss", 1),
    ("forced_loss", "Validation loss, fed the reference", 1),
    ("free_loss", "Validation loss, fed its own predictions", 1),
    ("bleu", "Validation BLEU, greedy", 1.4),
)
_PANEL_GAP = 32  # pixels
_EPSILON_POINTS = 200


def forcing_data(comparison: ForcingComparison) -> dict[str, Any]:
    """What forcing.js draws."""
    steps, forced, free = comparison
    rows = [_step(step) | {"forced_loss": f.loss} for step, f in zip(steps, forced, strict=True)]
    return {
        "steps": rows,
        # The same scale for nearly every ε, so that bars can be compared as the slider moves.
        "highest": max(3, *(step.loss for step in (*steps, *forced, *free))),
        "csv": to_csv([list(rows[0]), *(list(row.values()) for row in rows)]),
    }


def _step(step: ForcedStep) -> dict[str, Any]:
    labels = {name: piece_label(getattr(step, name)) for name in ("fed", "predicted", "wanted")}
    return step._asdict() | labels | {"is_right": step.predicted == step.wanted}


def learning_curves(
    chosen: Sequence[Series], part: slice = slice(None), height: int = 700
) -> go.Figure:
    """Panels of ε, the three losses and BLEU, or a `part` of those, over the same updates."""
    panels = _place_panels(_PANELS[part], _PANEL_GAP / height)
    bottom = f"y{len(panels)}"
    figure = new_figure(
        height=height,
        xaxis={"title": "Updates", "anchor": bottom, "automargin": True, "rangemode": "tozero"},
        legend={"orientation": "h", "y": 1 + 28 / height, "yanchor": "bottom", "x": 0},
    )
    for number, (column, title, domain) in enumerate(panels, 1):
        axis = str(number) if number > 1 else ""
        scale = {"domain": domain, "range": _axis_range(chosen, column)}
        figure.layout[f"yaxis{axis}"] = scale | {"automargin": True, "zeroline": False}
        place = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        figure.add_annotation(text=f"<b>{title}</b>", x=0, y=domain[1], showarrow=False, **place)
        for series in chosen:
            _add_curve(figure, series, column, title, f"y{axis}")
    for series in chosen:  # traces are named for their panels, so empty shapes make the legend
        legend = {
            "name": as_text(series.label),
            "legendgroup": as_text(series.label),
            "showlegend": True,
        }
        empty = {"xref": "paper", "yref": "paper", "x0": 0, "x1": 0, "y0": 0, "y1": 0}
        figure.add_shape(type="line", line=series.line, opacity=1, **legend, **empty)
    return figure


def epsilon_curve(run: MeasuredRun) -> tuple[list[int], list[float]]:
    """ε at each update, from the schedule: the few validations would blur a cut-off."""
    schedule = TeacherForcing(**run.recipe["teacher_forcing"])
    logged = [np.array(run.curves[name], float) for name in Position._fields]
    updates = np.unique(np.linspace(0, logged[0][-1], _EPSILON_POINTS).astype(int))
    between = (np.interp(updates, logged[0], column).tolist() for column in logged[1:])
    positions = zip(updates.tolist(), *between, strict=True)
    return updates.tolist(), [schedule.epsilon(Position(*position)) for position in positions]


def _place_panels(
    panels: Sequence[tuple[str, str, float]], gap: float
) -> list[tuple[str, str, tuple[float, float]]]:
    """The panels, each with its bottom and top in place of its share of the height."""
    unit = (1 - gap * (len(panels) - 1)) / sum(share for *_, share in panels)
    placed, top = [], 1.0
    for column, title, share in panels:
        placed.append((column, title, (max(0, top - share * unit), top)))
        top -= share * unit + gap
    return placed


def _axis_range(chosen: Sequence[Series], column: str) -> tuple[float, float] | None:
    """A loss panel's range, without the loss before the first update, which would flatten it."""
    logs = (run.curves.get(column, ())[1:] for series in chosen for run in series.runs)
    values = [value for log in logs for value in log if value is not None]
    if not column.endswith("loss") or len(set(values)) < 2:
        return None
    margin = 0.05 * (max(values) - min(values))
    return min(values) - margin, max(values) + margin


def _add_curve(figure: go.Figure, series: Series, column: str, title: str, axis: str) -> None:
    hover = f"{as_text(series.label)}: %{{y:.2f}} at update %{{x}}<extra></extra>"
    style: dict[str, Any] = {"yaxis": axis, "showlegend": False, "hovertemplate": hover}
    if column == "epsilon":
        updates, epsilons = epsilon_curve(series.runs[0])
        add_spread(figure, series, updates, [epsilons], quantity="ε", mode="lines", **style)
    else:
        seeds = [run.curves[column] for run in series.runs]
        logged = series.runs[0].curves["update"]
        add_spread(figure, series, logged, seeds, quantity=title, mode="lines", **style)


def recovery_chart(chosen: Sequence[Series]) -> go.Figure:
    """How much of a model's own output survives one wrong token, by the steps since."""
    figure = new_figure(
        height=380,
        xaxis={"title": "Tokens after the wrong one", "dtick": 1, "automargin": True},
        yaxis={"title": "Still in the output (%)", "range": [0, 102], "automargin": True},
    )
    for series in chosen:
        if seeds := [results.recovery.kept for results in results_of(series.runs)]:
            hover = f"{as_text(series.label)}: %{{y:.0f}}% at step %{{x}}<extra></extra>"
            add_spread(figure, series, range(1, len(seeds[0]) + 1), seeds, hovertemplate=hover)
    return figure.update_layout(showlegend=True)
