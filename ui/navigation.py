"""The pages, and the frame that each of them opens with."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import streamlit as st
from streamlit.navigation.page import Page
from streamlit.runtime.scriptrunner import get_script_run_ctx

from seqlens.errors import SeqlensError
from seqlens.threads import keep_numpy_to_one_thread
from ui.server.loading import load_torch_for
from ui.server.offline import forbid_address_lookup
from ui.server.private_runs import hide_private_models
from ui.server.sign_in import sign_in
from ui.server.turns import PAGE_TURNS
from ui.state import ViewState, edit
from ui.state.session import has_notes, move_notes_here, open_view
from ui.widgets.components import begin_count, show_view
from ui.widgets.messages import show_error
from ui.widgets.presenting import presenting_switch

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
    "Decode": {"beam_search": "Beam search", "beam_sizes": "Beam sizes", "sampling": "Sampling"},
    "Measure": {"bleu": "BLEU", "evaluate": "Evaluate"},
    "Train": {"teacher_forcing": "Teacher forcing", "train": "Train", "lab": "Lab"},
}
PAGES = {name: title for group in MENU.values() for name, title in group.items()}
FRONT_DOOR = "translate"


def page_file(name: str) -> Path:
    """A page's script, for `st.page_link` and `st.switch_page`."""
    return _FOLDER.parent / "pages" / f"{name}.py"


def run_app() -> None:
    """Run the page that the URL names. A `SeqlensError` ends it with a plain message."""
    _set_up_process()
    st.session_state[_NAVIGATED] = True
    with PAGE_TURNS.take():
        page = _frame()
        if sign_in():
            show_view("address", {}, "address", anchor=_open_section)
            load_torch_for(page.url_path or FRONT_DOOR)
            _run(page.run)


def rerun_alone(body: Callable[[], None], unless: Callable[[], bool] = lambda: False) -> None:
    """Show the rest of a page, which its own widgets rerun without the frame around it.

    A click cannot interrupt such a rerun, so `unless` must hold wherever there is a Cancel button.
    """

    def needs_frame() -> bool:
        return unless() or has_notes()

    def show_body() -> None:
        with st.container(key="page-body"):
            move_notes_here()
            _run(body)

    @st.fragment
    def fragment() -> None:
        if needs_frame():
            st.rerun()
        context = get_script_run_ctx()
        with PAGE_TURNS.take() if context and context.fragment_ids_this_run else nullcontext():
            show_body()

    if needs_frame():
        with st.container():  # as a fragment has, so that nothing is drawn anew on a change
            show_body()
    else:
        fragment()


@cache
def _set_up_process() -> None:
    keep_numpy_to_one_thread()
    forbid_address_lookup()
    hide_private_models()


def _frame() -> Page:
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
    return page


def _run(script: Callable[[], None]) -> None:
    begin_count()
    try:
        script()
    except SeqlensError as error:
        show_error(error)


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
    """Open the section that a link names after a #."""
    with suppress(ValueError):
        edit(section=anchor)
