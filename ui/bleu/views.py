"""The worksheet's pictures."""

from collections.abc import Sequence

import streamlit as st

from seqlens.figures.bleu.worksheet import STAGES, headline_data, worksheet_data
from seqlens.metrics.raw_text import raw_text_notes
from seqlens.metrics.worksheet import Worksheet, build_worksheet, explain
from seqlens.metrics.worksheet_cases import FIRST_CASE
from ui.bleu.state import STAGE_LABELS, BleuState
from ui.state import bound, current, edit, offered
from ui.widgets.components import show_view
from ui.widgets.messages import show_note
from ui.widgets.presenting import beside


def show_bleu(
    candidate: str = FIRST_CASE.candidates,
    references: Sequence[str] = FIRST_CASE.references,
    stage: str = "ngrams",
    key: str = "bleu",
) -> None:
    """One sentence's score and one of `STAGES`, for any page."""
    sheet = build_worksheet([candidate], [references])
    show_headline(sheet, 0, key)
    show_stages(sheet, 0, stage, key)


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
    edit(stage=beside(STAGES, current(BleuState).stage, move))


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
    for column, (title, sheet) in zip(st.columns(2, gap="large"), sheets.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            show_headline(sheet, row, title.split()[0].lower())
            show_stages(sheet, row, stage, title.split()[0].lower())


def show_stages(sheet: Worksheet, row: int, stage: str, key: str = "bleu") -> None:
    everything = [name for name in STAGES if name != "corpus" or len(sheet) > 1]
    data = worksheet_data(sheet, row, everything if stage == "all" else [stage])
    with st.container():
        if stage != "corpus" and (notes := explain(sheet.sentence(row))):
            show_note(" ".join(notes))
        for note in raw_text_notes(sheet.candidates, [texts[0] for texts in sheet.references]):
            show_note(note)
    show_view("bleu", data, f"{key}-stages")
