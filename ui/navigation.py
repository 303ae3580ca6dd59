"""The pages, and the frame that each of them opens with."""

from pathlib import Path
from typing import TypeVar

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.serving import collect_garbage_less_often
from ui.components import begin_count, show_view
from ui.messages import show_error
from ui.offline import forbid_address_lookup
from ui.state import ViewState
from ui.state.session import open_view

V = TypeVar("V", bound=ViewState)

_FOLDER = Path(__file__).resolve().parent
_NAVIGATED = "_navigated"

# The file's name is also the page's path in the URL. The first page is the front door.
PAGES = {
    "translate": "Translate",
    "beam_search": "Beam search",
    "beam_sizes": "Beam sizes",
    "teacher_forcing": "Teacher forcing",
    "architectures": "Architectures",
    "bleu": "BLEU",
    "evaluate": "Evaluate",
    "train": "Train",
    "learn": "Learn",
}


def page_file(name: str) -> Path:
    """For `st.page_link` and `st.switch_page`."""
    return _FOLDER.parent / "pages" / f"{name}.py"


def run_app() -> None:
    """Run the page that the URL names. A `SeqlensError` ends it with a plain message."""
    collect_garbage_less_often()
    forbid_address_lookup()
    st.session_state[_NAVIGATED] = True
    pages = [st.Page(page_file(name), title=title) for name, title in PAGES.items()]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · seqlens", _FOLDER / "icon.svg", layout="wide")
    st.logo(_FOLDER / "logo.svg", size="large")
    st.html(_FOLDER / "style.css")
    begin_count()
    show_view("address", {}, "address")
    try:
        page.run()
    except SeqlensError as error:
        show_error(str(error))


def begin_page(title: str, lead: str, record: type[V]) -> V:
    """The first call of every page. `lead` says what to look for, in Markdown."""
    if _NAVIGATED not in st.session_state:
        # A new server runs a linked file of pages/ directly, until it has seen st.navigation.
        run_app()
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center", key="page-header"):
        st.title(title, anchor=False, width="content")
        st.markdown(lead)
    return open_view(record)
