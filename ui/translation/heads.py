"""A Transformer on the Translate page: the summary's caption, and the view of every head."""

import streamlit as st

from seqlens.analysis.ablation import (
    CANNOT_SWITCH_OFF,
    Ablation,
    Head,
    HeadCode,
    ablate,
    switchable_heads,
    without_heads,
)
from seqlens.analysis.heads import Replay
from seqlens.analysis.heads import replay as replay_heads
from seqlens.figures.heads.changes import changes_data
from seqlens.figures.heads.views import KIND_NAMES, Place, grid_data, head_data, query_data
from seqlens.model.protocols import Kind
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.words import piece_label
from ui.server.caches import shared_cache
from ui.server.models import best_alone, get_replay
from ui.state import bound, current, edit, offered
from ui.translation.state import TranslateState
from ui.widgets.components import is_presenting, show_matrix, show_view
from ui.widgets.legends import pieces_legend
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


def show_heads(translator: Translator, trace: Trace) -> None:
    """Every head on the translation of `trace`, which is kept when heads are switched off."""
    switchable = switchable_heads(translator.model)
    offered("off", [head.code for head in switchable])
    off = current(TranslateState).off
    if off:
        heads, ablation = _get_ablated(translator, best_alone(trace), off)
    else:
        heads, ablation = get_replay(translator, trace), None
    switching = {"canSwitchOff": bool(switchable), "changes": ablation and changes_data(ablation)}
    place = _choose_kind(heads)
    stack = heads.stacks[place.kind]
    with st.container():  # it comes and goes, and the pictures must keep their place in the page
        if off:
            show_view("head_changes", switching, "head-changes", switch=lambda to: edit(**to))
    grid, head, query = (
        (*st.columns([2, 5]), st.container())
        if len(stack.columns) > _MOST_ABREAST
        else st.columns([6, 8, 10], gap="small")
    )
    with grid:
        data = grid_data(heads, place) | switching
        show_view("head_grid", data, "head-grid", switch=lambda to: edit(**to))
    with head:
        is_off = Head(*place[:3]).code in off
        st.markdown(f"**Layer {place.layer + 1}, head {place.head + 1}**{' is off' * is_off}")
        show_matrix(head_data(heads, place), "head", row=lambda row: edit(query=row + 1))
    with query:
        show_view("head_query", query_data(heads, place) | {"isOff": is_off}, "head-query")
    has_lead = heads.source_lead and place.kind != "decoder"
    legend = [
        "Strips show a vector's first numbers, blue above zero and orange below.",
        pieces_legend(map(piece_label, (*stack.rows, *stack.columns))),
        "Left of the dashed line is what the model reads before the sentence." * bool(has_lead),
        "The heads that are on are drawn on the same translation as before." * bool(off),
        CANNOT_SWITCH_OFF * (not switchable),
    ]
    with controls("heads-legend"):
        st.caption(" ".join(filter(None, legend)))


def queried_step(replay: Replay) -> int:
    """The step whose query is in view. Negative for a query that belongs to none."""
    place = _place(replay)
    return -1 if place.kind == "encoder" else place.query - replay.target_lead


def query_step(replay: Replay, step: int) -> None:
    if current(TranslateState).attention == "encoder":
        edit(attention="cross")
    edit(query=step + replay.target_lead + 1)


@shared_cache
def _get_ablated(
    translator: Translator, trace: Trace, off: tuple[HeadCode, ...]
) -> tuple[Replay, Ablation]:
    heads = list(map(Head.parse, off))
    reader = without_heads(translator, heads)
    return replay_heads(reader.model, trace), ablate(translator, trace, heads)


def _choose_kind(heads: Replay) -> Place:
    with controls("kind", horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Attention",
            list(KIND_NAMES),
            format_func=KIND_NAMES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **bound("attention"),
        )
        place = _place(heads)
        st.caption(f"{_WHAT[place.kind]} Click a head, then a row.")
    return place


def _place(replay: Replay) -> Place:
    """The query in view: at first the middle row of the top layer, or if presented of layer 1."""
    kind = current(TranslateState).attention
    layers, heads, queries = replay.stacks[kind].weights.shape[:3]
    for name, count in (("layer", layers), ("head", heads), ("query", queries)):
        offered(name, range(1, count + 1))
    view = current(TranslateState)
    layer = view.layer or (1 if is_presenting() else layers)
    return Place(kind, layer - 1, view.head - 1, (view.query or queries // 2 + 1) - 1)
