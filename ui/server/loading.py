"""Loading torch, which takes seconds, once a page that needs it is opened."""

from importlib import import_module

import streamlit as st

from ui.server.cores import has_torch

# These draw a shipped model with NumPy alone. A gradient or an outside model imports torch itself.
PAGES_WITHOUT_TORCH = ("learn", "translate", "sampling", "beam_search")


def load_torch_for(page: str) -> None:
    slot = st.empty()  # on every run, so that the elements after it keep their places
    if page not in PAGES_WITHOUT_TORCH and not has_torch():
        slot.caption("Loading PyTorch…")
        import_module("torch")
        slot.empty()
