"""A test set, a page at a time: searched by word and sorted."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from seqlens.evaluation.browsing import Profile, profiles, rows_with, sorted_rows
from seqlens.evaluation.systems import System
from seqlens.evaluation.testsets import EvaluationSet, credit
from seqlens.figures.beam.captions import count
from ui.compare.state import CompareState, Order
from ui.state import bound, current, offered
from ui.widgets.jobs import QUICK, run_job, search_work
from ui.widgets.messages import literal, show_note
from ui.widgets.presenting import controls

PAGE_ROWS = 8
_UNASKED = 100  # sentences that are measured without asking
_LONGEST_REMARK = 20_000  # characters; an upload may hold a whole document in one cell
_ORDERS: dict[Order, tuple[str, str]] = {
    "file": ("Order in the file", ""),
    "length": ("Length", ""),
    "bleu": ("BLEU", "sentence BLEU"),
    "chrf": ("chrF", "sentence chrF"),
    "confidence": ("Confidence", "the geometric mean of its tokens' probabilities"),
    "diffuseness": ("Diffuseness", "attention's mean entropy, from 0 (one token) to 1 (all alike)"),
    "off-diagonal": ("Off the diagonal", "attention's mean distance from it, in source lengths"),
}


class Page(NamedTuple):
    sentences: Sequence[str] = ()
    remarks: Sequence[str] = ()


def chosen_page(data: EvaluationSet, system: System) -> Page:
    """Show the browsing controls, and return the page of sentences, sorted for `system`."""
    bar = controls("browse", horizontal=True, vertical_alignment="center")
    with bar:
        _order_controls()
    view = current(CompareState)
    with st.container():
        values = _sort_keys(data, system, view.sort)
        if values is None:
            return Page()
        rows = sorted_rows(rows_with(view.find, data.examples), values, descending=view.descending)
        st.caption(_summary(data, system, len(rows), view.sort))
        if not rows:
            show_note(f"No source or reference has a word that begins with “{view.find[:80]}”.")
            return Page()
    pages = -(-len(rows) // PAGE_ROWS)
    offered("rows", range(1, pages + 1))
    with bar:
        st.space("stretch")
        start = PAGE_ROWS * (st.pagination(pages, width=300, **bound("rows")) - 1)
    shown = rows[start : start + PAGE_ROWS]
    remarks = [_remark(view.sort, values[row], data.examples[row].references) for row in shown]
    return Page([data.examples[row].source for row in shown], remarks)


def _order_controls() -> None:
    st.text_input(
        "Find", placeholder="Find a word", label_visibility="collapsed", width=200, **bound("find")
    )
    st.selectbox(
        "Sort by",
        list(_ORDERS),
        format_func=lambda order: _ORDERS[order][0],
        label_visibility="collapsed",
        width=190,
        **bound("sort"),
    )
    st.toggle("Highest first", **bound("descending"))


def _sort_keys(data: EvaluationSet, system: System, order: Order) -> list[float | None] | None:
    """The value that each sentence is sorted by, or None until they have been measured."""
    if order == "file":
        return [float(row + 1) for row in range(len(data.examples))]
    if order == "length":
        return [float(data.length(example.source)) for example in data.examples]
    if (
        order in ("diffuseness", "off-diagonal")
        and not system.translator.model.network.has_attention
    ):
        show_note(f"{system.translator.name} has no attention to sort by. Put another model first.")
        return None
    measured = _profiles(data, system)
    return None if measured is None else [profile.get(order) for profile in measured]


def _profiles(data: EvaluationSet, system: System) -> list[Profile] | None:
    size, sources = len(data.examples), (example.source for example in data.examples)
    return run_job(
        "Measure the sentences",
        (system, data.fingerprint),
        lambda progress: profiles(system, data, progress),
        is_quick=search_work(system.translator, system.settings.beam, sources) <= QUICK,
        ask=f"This order needs all {size:,} translated first." * (size > _UNASKED),
    )


def _summary(data: EvaluationSet, system: System, found: int, order: Order) -> str:
    part = "" if data.split == "all" else f", {data.split} split"
    meaning = _ORDERS[order][1]
    parts = (
        f"{data.name}{part}: {found:,} of {count(len(data.examples), 'sentence')}",
        credit(data.name),
        meaning and f"Sorted by {meaning}, for {system.label}",
    )
    return literal(". ".join(filter(None, parts)) + ".")


def _remark(order: Order, value: float | None, references: Sequence[str]) -> str:
    name = "No." if order == "file" else _ORDERS[order][0]
    digits = 0 if order in ("file", "length") else 1 if order in ("bleu", "chrf") else 2
    measured = "" if value is None else f"{name} {value:.{digits}f}. "
    numbered = " ".join(f"({number}) {text}" for number, text in enumerate(references, 1))
    listed = f"References: {numbered}" if len(references) > 1 else f"Reference: {references[0]}"
    return measured + listed[:_LONGEST_REMARK] + "…" * (len(listed) > _LONGEST_REMARK)
