"""What the panels of the Train page share."""

import html
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.runs.failures import explain
from ui.messages import show_error
from ui.permissions import LOCKED, may_change

RUN_TAB, PAIRS_TAB, ALL_TAB = TABS = ("Watch", "Pairs", "All runs")
TAB_KEY, RUN_KEY, OVERLAY_KEY = "tr_tab", "run", "tr_overlay"

_PROBLEM = "_train_problem"
_LONGEST_CELL = 300


def bound(name: str) -> dict[str, Any]:
    """The arguments that keep a widget in the URL, apart from other pages' widgets."""
    return {"key": f"tr_{name}", "bind": "query-params"}


def add_style() -> None:
    st.html(Path(__file__).with_name("style.css"))


def change(action: Callable[[], object]) -> None:
    """Every change to runs or files goes through here: a disabled widget is only a hint."""
    try:
        if not may_change():
            raise SeqlensError(LOCKED)
        action()
    except (SeqlensError, OSError) as error:
        st.session_state[_PROBLEM] = explain(error)
    else:
        st.session_state.pop(_PROBLEM, None)


def show_problem() -> None:
    """Why the last change failed. It stays through the reruns that live runs cause."""
    if problem := st.session_state.get(_PROBLEM):
        with st.container(horizontal=True, vertical_alignment="center"):
            show_error(problem)
            st.button("Dismiss", on_click=lambda: st.session_state.pop(_PROBLEM, None))


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    def line(tag: str, cells: Sequence[str]) -> str:
        short = (c if len(c) <= _LONGEST_CELL else c[:_LONGEST_CELL] + "…" for c in cells)
        return "<tr>" + "".join(f"<{tag}>{html.escape(c)}</{tag}>" for c in short) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    st.html(f'<div class="seqlens-table"><table>{line("th", header)}{body}</table></div>')
