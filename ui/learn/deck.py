"""The lecture's deck, on the Learn page."""

import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.lecture.deck import Lecture
from seqlens.lecture.script import LECTURE_FOLDER, fill
from ui.learn.state import LearnState
from ui.navigation import FRONT_DOOR, PAGES
from ui.server.models import get_translator
from ui.state import current, edit, offered, query_of
from ui.widgets.components import show_view


def show_deck() -> None:
    # The text is read on every run, so that a teacher sees her changes on reloading.
    lecture = Lecture(os.environ.get(LECTURE_FOLDER), get_translator)
    offered("stop", lecture.names)
    state = current(LearnState)
    name, error = state.stop or lecture.names[0], None
    try:
        slide = lecture.slide(name, state.lang, state.own)
    except SeqlensError as refusal:
        slide, error = lecture.slide(name, state.lang), str(refusal)
    data = {"slide": slide, "guess": state.guess, "own": state.own, "error": error}
    hosting = {"fill": state.present, "canLeave": state.present, "open": _link(slide)}
    with st.container(key="deck"):
        show_view("deck", data | hosting, "deck-view", go=_go)


def _go(changes: dict[str, Any]) -> None:
    with suppress(ValueError):
        edit(**changes)


def _link(slide: dict[str, Any]) -> dict[str, str] | None:
    """To the slide's case on the page that shows it in full."""
    if not slide["link"]:
        return None
    page, query = slide["link"]["page"], query_of(**slide["link"]["query"])
    address = f"./{'' if page == FRONT_DOOR else page}?{urlencode(query, doseq=True)}"
    return {"label": fill(slide["words"]["open"], page=PAGES[page]), "address": address}
