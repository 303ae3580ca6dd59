"""A setting in a chart: its colour, and its line with the range over seeds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from seqlens.figures import palette
from seqlens.figures.style import as_text
from seqlens.study.measurements import MeasuredRun

_COLOURS = palette.SCHEDULE_COLOURS | {
    "no-attention": palette.ORANGE,
    "reversed": palette.OLIVE,
    "plain-rnn": palette.VERMILION,
    "plain-rnn-slow": palette.VERMILION,
    "plain-rnn-attention": palette.VERMILION,
    "transformer": palette.PURPLE,
    "gentle": palette.ORANGE,
    "dot": palette.SKY,
    "additive": palette.GREEN,
    "gru": palette.PURPLE,
}
# There are more settings than colours that all can tell apart.
_DASHES = {
    "plain-rnn-slow": "dot",
    "plain-rnn-attention": "dash",
    "transformer": "dash",
    "gentle": "dash",
}
_OWN_DASHES = ("dash", "dot", "dashdot", "longdash")


class Series(NamedTuple):
    """One setting's runs, with the look of its line."""

    label: str
    runs: Sequence[MeasuredRun]  # one a seed
    colour: str
    dash: str = "solid"

    @property
    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "dash": self.dash, "width": 2}


def study_series(label: str, runs: Sequence[MeasuredRun]) -> Series:
    setting = runs[0].setting
    return Series(label, runs, _COLOURS.get(setting, palette.GREY), _DASHES.get(setting, "solid"))


def own_series(label: str, run: MeasuredRun, number: int) -> Series:
    """The series of a user's run: grey, and told apart by its dashes."""
    return Series(label, [run], palette.GREY, _OWN_DASHES[number % len(_OWN_DASHES)])


def has_bands(chosen: Sequence[Series]) -> bool:
    """Whether any of these has several seeds, and so a band around its line."""
    return any(len(series.runs) > 1 for series in chosen)


def add_spread(
    figure: go.Figure,
    series: Series,
    x: Sequence[float | None],
    seeds: Sequence[Sequence[float | None]],
    *,
    quantity: str = "",
    geometric: bool = False,
    **line: Any,
) -> None:
    """The mean over `seeds` as a line, in a band from the lowest seed to the highest.

    `geometric` is for a log scale, on which the highest seed would drown the others.
    """
    shared = min(map(len, seeds))  # budgets in minutes can end with logs of unequal length
    values = np.array([seed[:shared] for seed in seeds], float)
    known = ~np.isnan(values).any(0)
    xs, values = np.array(x[:shared])[known].tolist(), values[:, known]
    name = as_text(series.label) + (f": {quantity}" if quantity else "")
    common = {"legendgroup": as_text(series.label), "yaxis": line.get("yaxis")}
    if len(seeds) > 1:
        figure.add_scatter(
            x=[*xs, *xs[::-1]],
            y=[*values.min(0).tolist(), *values.max(0)[::-1].tolist()],
            name=f"{name} (lowest seed, then highest)",
            mode="none",
            fill="toself",
            fillcolor=palette.translucent(series.colour, 0.22),
            hoverinfo="skip",
            showlegend=False,
            **common,
        )
    style = {"mode": "lines+markers", "line": series.line, "marker": {"size": 5}}
    means = np.exp(np.log(values).mean(0)) if geometric else values.mean(0)
    mean = [float(f"{value:.8g}") for value in means]
    figure.add_scatter(x=xs, y=mean, name=name, **style | common | line)
