"""Putting figures on a page: Plotly charts, and the views written in plain JavaScript."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from seqlens.figures.assets import stylesheet, view_modules
from seqlens.figures.chart_csv import figure_csv
from ui.state.session import shared
from ui.widgets.messages import show_note

_COMPONENT = """const [base, view] = await {modules};
export default (component) => base.mountInStreamlit(component, (root, data, send) => {{
  root.classList.toggle("presented", Boolean(data.presented));
  return view.render(root, data, send);
}});
"""
MAX_PAGE_BYTES = 4_500_000  # of all the views of a page together
_SENT = "_bytes_sent"
_PLOTLY_CONFIG = {"displayModeBar": False, "doubleClick": "reset"}


def is_presenting() -> bool:
    return bool(shared("present"))


def show_view(
    name: str, data: Mapping[str, Any], key: str, **handlers: Callable[[Any], None]
) -> None:
    """Mount the view `name`.js. Each handler receives what the view sends under its name."""

    def callback(event: str) -> Callable[[], None]:
        return lambda: handlers[event](st.session_state[key][event])

    if is_presenting():
        data = {**data, "presented": True}
    content = json.dumps(data).encode()  # given a dict, Streamlit loads pandas to search it
    if not _is_within_limit(key, len(content)):
        show_note("This picture is too large to send to a browser. Try a shorter sentence.")
        return
    callbacks: dict[str, Any] = {f"on_{event}_change": callback(event) for event in handlers}
    script = _COMPONENT.format(modules=view_modules(name))
    view = st.components.v2.component(name, js=script, css=stylesheet(name))
    view(data=content, key=key, **callbacks)


def show_matrix(data: Mapping[str, Any], key: str, **handlers: Callable[[Any], None]) -> None:
    """A heatmap with its downloads. `key` also names the files."""
    show_view("heatmap", {**data, "name": key}, f"chart-{key}", **handlers)


def show_chart(figure: go.Figure, key: str, alt: str) -> None:
    """A Plotly chart with its downloads. `key` (letters, digits, "-") also names the files."""
    if is_presenting():  # Streamlit's theme has smaller labels
        font = {"size": 12}
        figure.update_layout(font=font, legend_font=font).update_annotations(font=font)
        figure.update_xaxes(tickfont=font, title_font=font).update_yaxes(
            tickfont=font, title_font=font
        )
    with st.container(key=f"chart-{key}", gap=None):
        height: Any = figure.layout.height or "content"
        st.plotly_chart(figure, key=key, config=_PLOTLY_CONFIG, height=height, alt=alt)
        data = {"key": key, "csv": figure_csv(figure)}
        show_view("chart_downloads", data, f"downloads-{key}")


def begin_count() -> None:
    """Start counting what a page sends."""
    st.session_state[_SENT] = {}


def _is_within_limit(key: str, size: int) -> bool:
    sent: dict[str, int] = st.session_state.setdefault(_SENT, {})
    sent[key] = size
    if sum(sent.values()) > MAX_PAGE_BYTES:
        del sent[key]
    return key in sent
