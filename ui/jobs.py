"""Long work with a progress bar and a Cancel button, its result shared between sessions.

The work runs in the page's own script. Streamlit ends a script at its next call once the user
clicks or leaves, so each report of progress is also the point at which cancelling stops it.
"""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from ui.messages import literal

if TYPE_CHECKING:  # Translate would otherwise wait for sacrebleu
    from seqlens.evaluation.systems import Progress

T = TypeVar("T")


def run_job(
    name: str, cost: str, key: Hashable, work: Callable[["Progress"], T], *, at_once: bool = False
) -> T | None:
    """The result for `key`; until there is one, a button called `name`, beside its `cost`."""
    shelf, state, place = _shelf(repr((name, key))), f"_job {name}", st.empty()
    asked_key, wish = st.session_state.get(state, (None, None))
    wish = wish if asked_key == key else "run" if at_once else None
    if not shelf and wish == "run":
        with place.container(horizontal=True, vertical_alignment="center"):
            st.button("Cancel", key=name, on_click=_wish, args=(state, key, "cancel"))
            bar = st.progress(0.0, "Starting")
        try:
            shelf.append(work(lambda label, done: _report(bar, label, done)))
        finally:
            place.empty()
    elif not shelf:
        with place.container(horizontal=True, vertical_alignment="center"):
            st.button(name, type="primary", on_click=_wish, args=(state, key, "run"))
            st.caption(f"{'Cancelled. ' * (wish == 'cancel')}{cost}")
    return shelf[0] if shelf else None


def _wish(state: str, key: Hashable, wish: str) -> None:
    st.session_state[state] = key, wish


def _report(bar: Any, label: str, done: float) -> None:
    bar.progress(min(1.0, done), literal(label))


@st.cache_resource(max_entries=12, ttl=3600, show_spinner=False)  # "1h" would load pandas
def _shelf(key: str) -> list[Any]:
    """Empty until the result is put on it. One that has expired is remade from the disk cache."""
    return []
