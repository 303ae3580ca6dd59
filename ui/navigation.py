"""The pages, and the frame that each of them opens with."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.serving import collect_garbage_less_often
from ui.components import begin_count, show_view
from ui.messages import show_error
from ui.offline import forbid_address_lookup
from ui.presenting import presenting_switch
from ui.state import ViewState, edit
from ui.state.session import open_view

V = TypeVar("V", bound=ViewState)

_FOLDER = Path(__file__).resolve().parent
_NAVIGATED = "_navigated"

# The file's name is also the page's path in the URL.
MENU = {
    "": {"learn": "Learn"},
    "Look inside": {
        "translate": "Translate",
        "compare": "Compare",
        "network": "Network",
        "architectures": "Architectures",
    },
    "Decode": {"beam_search": "Beam search", "beam_sizes": "Beam sizes"},
    "Measure": {"bleu": "BLEU", "evaluate": "Evaluate"},
    "Train": {"teacher_forcing": "Teacher forcing", "train": "Train"},
}
PAGES = {name: title for group in MENU.values() for name, title in group.items()}
FRONT_DOOR = "translate"


def page_file(name: str) -> Path:
    """For `st.page_link` and `st.switch_page`."""
    return _FOLDER.parent / "pages" / f"{name}.py"


def run_app() -> None:
    """Run the page that the URL names. A `SeqlensError` ends it with a plain message."""
    collect_garbage_less_often()
    forbid_address_lookup()
    st.session_state[_NAVIGATED] = True
    pages = {
        group: [
            st.Page(page_file(name), title=title, default=name == FRONT_DOOR)
            for name, title in titles.items()
        ]
        for group, titles in MENU.items()
    }
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · seqlens", _FOLDER / "icon.svg", layout="wide")
    st.logo(_FOLDER / "logo.svg", size="large")
    st.html(_FOLDER / "style.css")
    begin_count()
    show_view("address", {}, "address", anchor=_open_section)
    try:
        page.run()
    except SeqlensError as error:
        show_error(str(error))


def begin_page(
    title: str,
    lead: str,
    record: type[V],
    step_on: Callable[[int], None] | None = None,
    *,
    tour: bool = False,
) -> V:
    """The first call of every page. `lead` says what to look for, in Markdown.

    `step_on` is what a clicker does while presenting, on a page that has steps of its own.
    """
    if _NAVIGATED not in st.session_state:
        # A new server runs a linked file of pages/ directly, until it has seen st.navigation.
        run_app()
        st.stop()
    header = st.container(horizontal=True, vertical_alignment="center", key="page-header")
    view = open_view(record)
    with header:
        st.title(title, anchor=False, width="content")
        with st.container(horizontal=True, vertical_alignment="center", key="lead"):
            st.markdown(lead)
            if tour:
                st.page_link(
                    page_file("learn"), label="New here? Take the tour", icon=":material/school:"
                )
        presenting_switch(step_on)
    return view


def _open_section(anchor: str) -> None:
    """A link may name a page's section after a #."""
    with suppress(ValueError):
        edit(section=anchor)
