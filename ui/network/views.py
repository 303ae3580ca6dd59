"""The network drawing on a page."""

from typing import Any

import streamlit as st

from seqlens.analysis.ablation import Head, HeadCode
from seqlens.analysis.inspection import Inspection, inspect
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


@shared_cache
def get_inspection(
    translator: Translator, sentence: str, reference: str, off: tuple[HeadCode, ...]
) -> Inspection:
    return inspect(translator, sentence, reference, map(Head.parse, off))


def show_network(
    translator: Translator, found: Inspection, switches: list[dict[str, Any]], title: str
) -> None:
    """The drawing, and the button that saves it under `title`."""

    def drawing(with_meanings: bool) -> dict[str, Any]:
        is_sent = with_meanings and bool(found.words)
        return network_data(found) | ({"meanings": _meanings(translator, found)} if is_sent else {})

    def send_meanings(_: object) -> None:
        st.session_state[_OPENED_A_STATE] = translator.name

    data = drawing(st.session_state.get(_OPENED_A_STATE) == translator.name)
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
def _meanings(translator: Translator, found: Inspection) -> dict[str, Any]:
    bank = _get_bank(translator)
    return states_data(bank, nearest_states(bank, found.model, found.trace))
