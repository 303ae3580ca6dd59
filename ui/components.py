"""Putting figures on a page: Plotly charts, and the views written in plain JavaScript."""

from collections.abc import Callable, Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from seqlens.figures.assets import stylesheet, view_modules
from seqlens.figures.tables import figure_csv

_COMPONENT = """const [base, view] = await {modules};
export default (component) => base.mountInStreamlit(component, view.render);
"""
_PLOTLY_CONFIG = {"displayModeBar": False, "doubleClick": "reset"}


def show_view(
    name: str, data: Mapping[str, Any], key: str, **handlers: Callable[[Any], None]
) -> None:
    """Mount the view `name`.js. Each handler receives what the view sends under its name."""

    def callback(event: str) -> Callable[[], None]:
        return lambda: handlers[event](st.session_state[key][event])

    callbacks: dict[str, Any] = {f"on_{event}_change": callback(event) for event in handlers}
    script = _COMPONENT.format(modules=view_modules(name))
    view = st.components.v2.component(name, js=script, css=stylesheet(name))
    view(data=data, key=key, **callbacks)


def show_chart(figure: go.Figure, key: str, alt: str) -> None:
    """A Plotly chart with its downloads. `key` (letters, digits, "-") also names the files."""
    with st.container(key=f"chart-{key}", gap=None):
        height: Any = figure.layout.height or "content"
        st.plotly_chart(figure, key=key, config=_PLOTLY_CONFIG, height=height, alt=alt)
        data = {"key": key, "csv": figure_csv(figure)}
        show_view("chart_downloads", data, f"downloads-{key}")
