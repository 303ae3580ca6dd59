"""What a new server shows in the seconds that torch takes to load."""

from importlib import import_module
from threading import Event
from typing import Any

import streamlit as st

from seqlens.threads import keep_numpy_to_one_thread

_loaded = Event()


def wait_for_torch() -> None:
    """The widgets stand in for a page's own, so that the browser fetches their code meanwhile."""
    slot = st.empty()  # on every run, so that the elements after it keep their places
    if _loaded.is_set():
        return
    with slot.container():
        st.caption("Loading PyTorch and the models…")
        left, right = st.columns([3, 1])
        hidden: dict[str, Any] = {"disabled": True, "label_visibility": "collapsed"}
        left.text_input("Loading", **hidden)
        right.selectbox("Loading", ["…"], **hidden)
        st.button("…", disabled=True, size="small")
    import_module("ui.server.models")
    keep_numpy_to_one_thread()
    _loaded.set()
    slot.empty()
