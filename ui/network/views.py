"""The network drawing on a page."""

from typing import Any, NamedTuple

import streamlit as st

from seqlens.analysis.ablation import Head, HeadCode, without_heads
from seqlens.analysis.inspection import drawn_trace, inspect
from seqlens.analysis.state_neighbours import nearest_states, state_bank
from seqlens.figures.network.drawing import network_data, network_html
from seqlens.figures.network.meanings import states_data
from seqlens.search.translator import Translator
from ui.server.caches import shared_cache
from ui.state import edit
from ui.state.session import visit_number
from ui.widgets.components import show_view
from ui.widgets.presenting import controls
from ui.widgets.saving import offer_html

_OPENED_A_STATE = "_opened_a_state_of"  # the name of the model whose states' neighbours are sent

_get_bank = shared_cache(state_bank)


class Drawn(NamedTuple):
    """All that decides a drawing."""

    translator: Translator
    sentence: str
    reference: str
    off: tuple[HeadCode, ...]


def show_network(drawn: Drawn, switches: list[dict[str, Any]], title: str) -> None:
    """The drawing, and the button that saves it under `title`."""

    def drawing(with_meanings: bool) -> dict[str, Any]:
        data = _drawing(drawn)
        return data | ({"meanings": _meanings(drawn)} if with_meanings and data["words"] else {})

    def send_meanings(_: object) -> None:
        st.session_state[_OPENED_A_STATE] = drawn.translator.name

    data = drawing(st.session_state.get(_OPENED_A_STATE) == drawn.translator.name)
    data |= {"switches": switches, "visit": visit_number(), "alone": True}
    show_view("network", data, "network", switch=lambda to: edit(**to), meanings=send_meanings)
    with controls("download"):
        offer_html(
            "Animation as HTML",
            "network.html",
            lambda: network_html(drawing(with_meanings=True), title),
            "One file that plays this drawing in any browser, offline.",
        )


@shared_cache
def _drawing(drawn: Drawn) -> dict[str, Any]:
    heads = map(Head.parse, drawn.off)
    return network_data(inspect(drawn.translator, drawn.sentence, drawn.reference, heads))


@shared_cache
def _meanings(drawn: Drawn) -> dict[str, Any]:
    reader = without_heads(drawn.translator, map(Head.parse, drawn.off))
    bank, trace = _get_bank(drawn.translator), drawn_trace(reader, drawn.sentence, drawn.reference)
    return states_data(bank, nearest_states(bank, reader.model, trace))
