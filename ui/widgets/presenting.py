"""Presenting: large text, controls folded away, and a clicker that steps on."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.state import ViewState, bound, current
from ui.widgets.components import show_view

T = TypeVar("T")

_UNFOLDED = "_controls_unfolded"


def controls(name: str, **layout: Any) -> DeltaGenerator:
    """A container that folds away while presenting. `name` is unique on its page."""
    return st.container(key=f"controls-{name}", **layout)


def presenting_switch(step_on: Callable[[int], None] | None) -> None:
    """In the page's header. `step_on` moves the page by one of its own steps, or back by one."""
    is_presenting = current(ViewState).present
    with st.container(horizontal=True, width="content", key="presenting"):
        unfolded = is_presenting and st.toggle("Controls", key=_UNFOLDED, persist_state="session")
        st.toggle("Present", **bound("present"))
    if is_presenting:
        st.html(Path(__file__).with_name("presenting.css"))
        if not unfolded:
            st.html(Path(__file__).with_name("folded.css"))
        steps = {"hasSteps": step_on is not None}
        show_view(
            "presenter", steps, "presenter", step=lambda sent: step_on and step_on(sent["move"])
        )


def show_while_folded(text: str) -> None:
    """What a folded control held, where the picture does not say it."""
    if current(ViewState).present:
        st.html(f'<div class="seqlens-folded">{html.escape(text)}</div>')


def beside(steps: Sequence[T], now: object, move: int) -> T:
    """The step after `now` or before it. The ends hold."""
    place = next((i for i, step in enumerate(steps) if step == now), 0)
    return steps[max(0, min(len(steps) - 1, place + move))]
