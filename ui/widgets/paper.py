"""A page's picture as a file for a paper, with the command that makes it again."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, get_args

import streamlit as st
from pydantic import Field

from seqlens.errors import SeqlensError
from seqlens.figures.attention.alignment import Unit
from seqlens.figures.paper.style import (
    FILE_STEMS,
    Format,
    Kind,
    PaperFigure,
    PaperStyle,
    figure_command,
)
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.state import ViewState, bound, current
from ui.widgets.messages import show_error, show_note
from ui.widgets.saving import start_download


class PaperState(ViewState):
    fig_format: Format = Field("pdf", title="file format")
    fig_width: Annotated[float, Field(ge=2, le=100)] | None = Field(None, title="figure width")
    fig_font: float = Field(8.0, ge=4, le=36, title="font size")
    fig_grey: bool = False
    fig_transposed: bool = False
    fig_values: bool | None = None


def offer_figure(
    kind: Kind,
    draw: Callable[[PaperStyle], PaperFigure],
    options: Mapping[str, object],
    texts: Sequence[str] = (),
) -> None:
    """Show the "For a paper" popover, which draws the figure only once it is opened.

    `options` and `texts` are the arguments of the command that makes the same file.
    """
    panel = st.popover("For a paper", icon=":material/download:", on_change="rerun", key="paper")
    if not panel.open:
        return
    with panel:
        style = _style_controls(kind)
        try:
            content, notes = draw(style)
        except SeqlensError as error:
            show_error(error)
            return
        for note in notes:
            show_note(note)
        name = f"{FILE_STEMS[kind]}.{style.format}"
        # A plain download button would hold the file from before a number that was just typed.
        if st.button(f"Download {name}", type="primary", key="paper-download"):
            start_download(content, name)
        st.caption("This command makes the same file:")
        st.code(figure_command(kind, style, options, texts), None, wrap_lines=True, width=520)


def offer_trace_figure(
    kind: Kind,
    translator: Translator,
    trace: Trace,
    settings: SearchSettings,
    unit: Unit = "word",
) -> None:
    def draw(style: PaperStyle) -> PaperFigure:
        from seqlens.figures.paper import heatmaps, tree

        if kind == "tree":
            return tree.tree_figure(trace, style)
        return heatmaps.trace_figure(trace, unit, style)

    is_steered = trace.steering != Steering()
    options = {
        "model": translator.name,
        **settings.model_dump(exclude_defaults=True),
        "as_typed": translator.as_typed,
        "unit": unit != "word" and unit,
        "steering": is_steered and trace.steering.model_dump_json(exclude_defaults=True),
    }
    offer_figure(kind, draw, options, [trace.typed])


def _style_controls(kind: Kind) -> PaperStyle:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Format", get_args(Format), required=True, format_func=str.upper, **bound("fig_format")
        )
        number: dict[str, Any] = {"step": 1.0, "format": "%g", "width": 130}
        st.number_input(
            "Width, cm", 2.0, 100.0, None, placeholder="To fit", **number, **bound("fig_width")
        )
        st.number_input("Font size", 4.0, 36.0, **number, **bound("fig_font"))
    with st.container(horizontal=True):
        st.checkbox("Grey", **bound("fig_grey"))
        st.checkbox("Transposed", **bound("fig_transposed"))
        st.checkbox("Values", **bound("fig_values", kind == "tree"))
    view = current(PaperState)
    return PaperStyle(
        format=view.fig_format,
        width=view.fig_width,
        font_size=view.fig_font,
        grey=view.fig_grey,
        transposed=view.fig_transposed,
        values=view.fig_values,
    )
