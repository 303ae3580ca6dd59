"""The settings that follow the user from page to page."""

import streamlit as st

from seqlens.model.config import DEFAULT_MODEL
from seqlens.search.settings import SearchSettings
from ui.examples import FIRST_SENTENCE

_LAST_PAGE = "_last_page"
_VISIT = "_visit"
_SEARCH = SearchSettings()
_DEFAULTS = {
    "text": FIRST_SENTENCE,
    "model": DEFAULT_MODEL,
    "as_typed": False,
    "beam": _SEARCH.beam,
    "steps": _SEARCH.max_steps,
    "norm": _SEARCH.length_norm,
    "alpha": _SEARCH.alpha,
}


def carry_settings(page: str) -> None:
    """On a change of page, what the link names wins, and the other shared settings stay.

    Left to itself, Streamlit ignores a link's value that is the widget's default, and forgets
    one that came from a link and was never touched.
    """
    last_page, st.session_state[_LAST_PAGE] = st.session_state.get(_LAST_PAGE, page), page
    if page == last_page:
        return
    st.session_state[_VISIT] = visit_number() + 1
    linked = set(st.query_params)
    for key in linked:
        st.session_state.pop(key, None)
    for key, default in _DEFAULTS.items():
        value = st.session_state.get(key, default)
        if key not in linked and value != default:
            st.session_state[key] = value
            st.query_params[key] = str(value).lower() if value is True else str(value)


def visit_number() -> int:
    """Grows with each change of page, so that a view can tell a new visit from a rerun."""
    return int(st.session_state.get(_VISIT, 0))
