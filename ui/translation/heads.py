"""A Transformer on the Translate page: the summary's caption, and the view of every head."""

from typing import Any

import streamlit as st

from seqlens.analysis.heads import Replay
from seqlens.figures.heads.views import KIND_NAMES, Place, grid_data, head_data, query_data
from seqlens.model.protocols import Kind
from ui.state import bound, current, edit, offered
from ui.translation.state import TranslateState
from ui.widgets.components import show_matrix, show_view
from ui.widgets.legends import PIECES
from ui.widgets.presenting import controls

_MOST_ABREAST = 22  # keys; more need a wider column
_WHAT: dict[Kind, str] = {
    "cross": "Each row writes a token of the translation, and looks at the source.",
    "encoder": "Each source token looks at every other, all at once.",
    "decoder": "Each token fed looks at itself and those before it. The later ones are masked: "
    "they are not written yet.",
}


def summary_caption(replay: Replay) -> str:
    layers, heads = replay.stacks["cross"].weights.shape[:2]
    lead = (
        f" What the model reads before the sentence takes {replay.lead_share:.0%} of it; rows are "
        "rescaled without that."
    )
    return (
        f"The mean cross-attention of all {layers} layers × {heads} heads."
        f"{lead * bool(replay.source_lead)} **heads** shows each."
    )


def show_heads(replay: Replay) -> None:
    with controls("kind", horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Attention",
            list(KIND_NAMES),
            format_func=KIND_NAMES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **bound("attention"),
        )
        place = _place(replay)
        st.caption(f"{_WHAT[place.kind]} Click a head, then a row.")
    is_wide = len(replay.stacks[place.kind].columns) > _MOST_ABREAST
    grid, head, query = (
        (*st.columns([2, 5]), st.container()) if is_wide else st.columns([7, 8, 9], gap="medium")
    )
    with grid:
        show_view("head_grid", grid_data(replay, place), "head-grid", choose=_choose)
    with head:
        st.markdown(f"**Layer {place.layer + 1}, head {place.head + 1}**")
        show_matrix(head_data(replay, place), "head", row=lambda row: edit(query=row + 1))
    with query:
        show_view("head_query", query_data(replay, place), "head-query")
    edge = " Left of the dashed line is what the model reads before the sentence."
    st.caption(
        "Strips show a vector's first numbers, blue above zero and orange below. "
        f"{PIECES}{edge * bool(replay.source_lead and place.kind != 'decoder')}"
    )


def queried_step(replay: Replay) -> int:
    """The step whose query is in view. Negative for a query that belongs to none."""
    place = _place(replay)
    return -1 if place.kind == "encoder" else place.query - replay.target_lead


def query_step(replay: Replay, step: int) -> None:
    if current(TranslateState).attention == "encoder":
        edit(attention="cross")
    edit(query=step + replay.target_lead + 1)


def _place(replay: Replay) -> Place:
    """Until the user chooses: the top layer's first head, and the middle row."""
    kind = current(TranslateState).attention
    layers, heads, queries = replay.stacks[kind].weights.shape[:3]
    for name, count in (("layer", layers), ("head", heads), ("query", queries)):
        offered(name, range(1, count + 1))
    view = current(TranslateState)
    return Place(
        kind, (view.layer or layers) - 1, view.head - 1, (view.query or queries // 2 + 1) - 1
    )


def _choose(click: dict[str, Any]) -> None:
    edit(layer=click["layer"], head=click["head"])
