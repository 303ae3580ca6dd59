"""What all Plotly figures have in common."""

import html
from typing import Any

import plotly.graph_objects as go

from seqlens.figures.palette import SERIES


def new_figure(height: int = 320, **layout: Any) -> go.Figure:
    """An empty figure. Text and grid colours are left to the page's theme."""
    common = {
        "template": "none",
        "height": height,
        "colorway": SERIES,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0},
    }
    return go.Figure(layout=common | layout)


def as_text(text: str) -> str:
    """A user's text, escaped because Plotly reads tags, entities and %{fields} in labels."""
    return html.escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")
