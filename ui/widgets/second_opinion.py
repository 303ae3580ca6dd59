"""Ways to judge a doubtful translation: runners-up, translations back, and full-size models."""

import math

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.model.pretrained.added_models import added
from seqlens.model.pretrained.full_size import Offer, full_size_models
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.server.models import get_trace, reverse_model
from ui.server.permissions import may_change
from ui.state import edit
from ui.widgets.messages import literal, show_table
from ui.widgets.outside_models import offer_model

_SHOWN = 4  # translations
_PANEL, _CHOSEN = "second-opinion", "_full_size_model"


def second_opinion(translator: Translator, trace: Trace, *, can_switch: bool) -> None:
    """Show the "Check it" popover, which computes nothing until it is opened."""
    panel = st.popover("Check it", key=_PANEL, on_change="rerun")
    if offer := st.session_state.pop(_CHOSEN, None):
        offer_model(offer.name)
    if panel.open:
        with panel, st.container(width=620):
            _show_runners_up(translator, trace)
            if can_switch:
                _offer_full_size(translator)


def _show_runners_up(translator: Translator, trace: Trace) -> None:
    found = trace.hypotheses
    if len(found) == 1:  # a greedy search has no runners-up
        found += get_trace(translator, trace.typed, SearchSettings()).hypotheses
    chances = {h.text: 0.0 for h in found}
    for hypothesis in {h.ids: h for h in found}.values():  # a text can be cut in several ways
        chances[hypothesis.text] += math.exp(hypothesis.logprob)
    back = reverse_model(translator)
    header = ["This translation, and the runners-up", "Chance"]
    rows = [[text, _percent(chance)] for text, chance in chances.items()][:_SHOWN]
    if back:
        header.append(f"Translated back by {back.name}")
        rows = [[*row, _translated(back, row[0])] for row in rows]
    show_table(header, rows)
    if back:
        st.caption(
            "If a line comes back with your meaning, it is probably right. If it does not, "
            "either model may have gone wrong."
        )


def _percent(chance: float) -> str:
    return f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"


def _translated(back: Translator, text: str) -> str:
    try:
        return get_trace(back, text, SearchSettings()).text
    except SeqlensError as error:  # an empty translation, or one over the limit
        return str(error)


def _offer_full_size(translator: Translator) -> None:
    offers = full_size_models(translator.model.data.languages)
    offers = [offer for offer in offers if str(offer.name) != translator.name]
    if not offers:
        return
    st.markdown("**Try a full-size model**")
    with st.container(horizontal=True):
        for offer in offers:
            _offer_button(offer)
    st.caption(
        "These come from huggingface.co. You are asked before anything is downloaded."
        if may_change()
        else "Only whoever runs this server can download one."
    )


def _offer_button(offer: Offer) -> None:
    name = str(offer.name)
    if name in added():
        st.button(literal(offer.label), on_click=_switch, args=(name,))
    else:
        size = f"{offer.megabytes} MB" if offer.megabytes < 1000 else f"{offer.megabytes / 1000} GB"
        label = literal(f"{offer.label}, about {size}")
        icon, locked = ":material/download:", not may_change()
        st.button(label, icon=icon, disabled=locked, on_click=_choose, args=(offer,))


def _choose(offer: Offer) -> None:
    st.session_state[_PANEL], st.session_state[_CHOSEN] = False, offer


def _switch(model: str) -> None:
    st.session_state[_PANEL] = False
    edit(model=model)
