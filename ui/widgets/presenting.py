"""Presenting: the page as slides for a projector, which a clicker steps through."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.state import ViewState, bound, current
from ui.state.session import visit_number
from ui.widgets.components import is_presenting, show_view

T = TypeVar("T")

_UNFOLDED = "_controls_unfolded"
_CLICKED_STEPS = "_clicked_steps"


def controls(name: str, **layout: Any) -> DeltaGenerator:
    """A container that folds away while presenting. `name` is unique on its page."""
    return st.container(key=f"controls-{name}", **layout)


def slide(name: str, **layout: Any) -> DeltaGenerator:
    """A container that begins a slide and is never split. `name` is unique on its page."""
    return st.container(key=f"slide-{name}", **layout)


def columns_or_slides(
    spec: int | Sequence[float], name: str, **layout: Any
) -> Sequence[DeltaGenerator]:
    """Columns, each of which becomes a slide of its own while presenting."""
    if not is_presenting():
        return st.columns(spec, **layout)
    return [slide(f"{name}-{i}") for i in range(spec if isinstance(spec, int) else len(spec))]


def presenting_switch(step_on: Callable[[int], None] | None) -> None:
    """The header's Present switch. `step_on` moves the page to its next section, or back."""
    with st.container(horizontal=True, width="content", key="presenting"):
        unfolded = is_presenting() and st.toggle("Controls", key=_UNFOLDED, persist_state="session")
        st.toggle("Present", **bound("present"))
    if is_presenting():
        st.html(Path(__file__).with_name("presenting.css"))
        if not unfolded:
            st.html(Path(__file__).with_name("folded.css"))
        _show_presenter(step_on, has_slides=not unfolded)


def _show_presenter(step_on: Callable[[int], None] | None, *, has_slides: bool) -> None:
    # The browser learns from `steps` that the section has changed, and in which direction.
    steps: dict[int, int] = st.session_state.setdefault(_CLICKED_STEPS, {})
    visit = visit_number()

    def step(sent: dict[str, int]) -> None:
        before, move = current(ViewState), 1 if sent["move"] > 0 else -1
        # A second press that left before the new section arrived would skip that section.
        if step_on and sent["steps"] == steps.get(visit, 0):
            step_on(move)
        if current(ViewState) != before:
            steps[visit] = steps.get(visit, 0) + move

    data = {"hasSlides": has_slides, "visit": visit, "steps": steps.get(visit, 0)}
    show_view("clicker", data, "presenter", step=step)


def show_while_folded(text: str) -> None:
    """Show the text of a control that is folded away, where the picture does not say it."""
    if is_presenting():
        st.html(f'<div class="seqlens-folded">{html.escape(text)}</div>')


def beside(steps: Sequence[T], now: object, move: int) -> T:
    """The step after `now`, or the one before it. At either end it stays where it is."""
    place = next((i for i, step in enumerate(steps) if step == now), 0)
    return steps[max(0, min(len(steps) - 1, place + move))]
