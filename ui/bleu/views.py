"""The worksheet's pictures."""

import streamlit as st

from seqlens.figures.bleu.worksheet import STAGES, headline_data, worksheet_data
from seqlens.metrics.raw_text import raw_text_notes
from seqlens.metrics.worksheet import Worksheet, explain
from seqlens.metrics.worksheet_cases import FIRST_CASE
from ui.bleu.state import STAGE_LABELS, BleuState
from ui.state import bound, current, edit, offered
from ui.widgets.components import is_presenting, show_view
from ui.widgets.messages import show_note
from ui.widgets.presenting import beside, slide


def stage_picker() -> str:
    offered("stage", STAGE_LABELS)
    stage = st.segmented_control(
        "Stage",
        list(STAGE_LABELS),
        required=True,
        format_func=STAGE_LABELS.__getitem__,
        label_visibility="collapsed",
        **bound("stage"),
    )
    return stage or FIRST_CASE.stage


def step_stage(move: int) -> None:
    """Go to the next stage or the one before. "All" shows every stage already, so it stays."""
    if (stage := current(BleuState).stage) in STAGES:
        edit(stage=beside(STAGES, stage, move))


def line_picker(count: int) -> int:
    if current(BleuState).line > count:  # lines were deleted
        edit(line=count)
    if count == 1:
        return 0
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Stages 1 to 6 show line", width="content")
        return st.pagination(count, width=360, **bound("line")) - 1


def show_headline(sheet: Worksheet, row: int, key: str = "bleu") -> None:
    show_view("bleu_headline", headline_data(sheet, row), f"{key}-headline")


def show_two(first: Worksheet, second: Worksheet, row: int, stage: str) -> None:
    """Two candidates against the same references."""
    sheets = {"Candidate": first, "Second candidate": second}
    # Half a slide is too narrow for a stage.
    places = (st.container(), st.container()) if is_presenting() else st.columns(2, gap="large")
    for place, (title, sheet) in zip(places, sheets.items(), strict=True):
        key = title.split()[0].lower()
        with place:
            with slide(key):
                st.markdown(f"**{title}**")
                show_headline(sheet, row, key)
            show_stages(sheet, row, stage, key)


def show_stages(sheet: Worksheet, row: int, stage: str, key: str = "bleu") -> None:
    everything = [name for name in STAGES if name != "corpus" or len(sheet) > 1]
    data = worksheet_data(sheet, row, everything if stage == "all" else [stage])
    with st.container():
        if stage != "corpus" and (notes := explain(sheet.sentence(row))):
            show_note(" ".join(notes))
        for note in raw_text_notes(sheet.candidates, [texts[0] for texts in sheet.references]):
            show_note(note)
    show_view("bleu", data, f"{key}-stages")
