"""Downloads whose content is made when the button is pressed."""

import uuid
from collections.abc import Callable

import streamlit as st

from seqlens.figures.standalone import opening_on
from ui.widgets.components import show_view


def offer_html(label: str, name: str, make: Callable[[], str], help: str) -> None:
    """A button that saves `make`'s page, which then opens on the frame that is in view now."""
    asked = f"_save-{name}"

    def ask(sent: dict[str, str]) -> None:
        st.session_state[asked] = str(sent["query"])

    with st.container(width="content", gap=None):
        show_view("save_view", {"label": label, "help": help}, f"save-{name}", save=ask)
        if (query := st.session_state.pop(asked, None)) is not None:
            start_download(opening_on(make(), query).encode(), name)


def start_download(content: bytes, name: str) -> None:
    """Make the browser save a file now, by pressing a hidden download button."""
    press = uuid.uuid4().hex
    with st.container(key=f"hidden-{press}"), st.container(key=press):
        st.download_button("Save", content, name, on_click="ignore")
        show_view("press", {"key": press}, f"press-{press}")
