"""What the panels of the Train page share."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.runs.failures import explain
from ui.server.permissions import LOCKED, may_change
from ui.widgets.messages import show_error
from ui.widgets.wording import in_page_words

_PROBLEM = "_train_problem"


def add_style() -> None:
    st.html(Path(__file__).with_name("style.css"))


def try_change(action: Callable[[], object]) -> None:
    """Change runs or files if the user may, as a disabled widget is only a hint."""
    try:
        if not may_change():
            raise SeqlensError(LOCKED)
        action()
    except SeqlensError as error:
        st.session_state[_PROBLEM] = in_page_words(error)
    except OSError as error:
        st.session_state[_PROBLEM] = explain(error)
    else:
        st.session_state.pop(_PROBLEM, None)


def show_problem() -> None:
    """Show why the last change failed. It stays through the reruns that live runs cause."""
    if problem := st.session_state.get(_PROBLEM):
        with st.container(horizontal=True, vertical_alignment="center"):
            show_error(problem)
            st.button("Dismiss", on_click=lambda: st.session_state.pop(_PROBLEM, None))
