"""The pictures of one translation."""

from collections.abc import Sequence
from typing import Any, get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlens.analysis.anatomy import Anatomy
from seqlens.figures.attention.alignment import Grid, Unit
from seqlens.figures.attention.formulas import step_latex
from seqlens.figures.attention.heatmap import heatmap_data, vector_data
from seqlens.figures.attention.steps import (
    SHOWN_DIMENSIONS,
    lines_data,
    steps_data,
    translation_data,
)
from seqlens.model.recurrent.model import as_recurrent
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.components import show_matrix, show_view
from ui.legends import token_legend
from ui.messages import literal
from ui.state import bound, offered
from ui.state.session import visit_number
from ui.translation.what_if import steer

_MOST_BESIDE_STEPS = 28  # source tokens; more columns than this need the page's whole width


def panes(source_length: int) -> Sequence[DeltaGenerator]:
    """The places of the heatmap and of the steps."""
    if source_length > _MOST_BESIDE_STEPS:
        return st.container(), st.container()
    return st.columns([5, 7], gap="medium")


def sentence_picker(sentences: list[str]) -> str:
    """Several sentences are shown one by one."""
    offered("sentence", range(1, len(sentences) + 1))
    if len(sentences) == 1:
        return sentences[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        number = st.pagination(len(sentences), width=260, **bound("sentence"))
        sentence = sentences[number - 1]
        st.markdown(f"**Sentence {number} of {len(sentences)}:** {literal(sentence[:300])}")
    return sentence


def view_controls() -> None:
    common: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
    st.segmented_control("View", ["heatmap", "lines"], **common, **bound("view"))
    st.segmented_control("Unit", get_args(Unit), **common, **bound("unit"))


def show_translation(trace: Trace, grid: Grid) -> None:
    show_view("translation", translation_data(trace, grid), "translation")


def show_attention(grid: Grid, view: str = "heatmap") -> None:
    if view == "lines":
        show_view("lines", lines_data(grid), "lines")
    else:
        show_matrix(heatmap_data(grid, steps=True), "attention")


def show_context(anatomy: Anatomy) -> None:
    st.markdown(
        "**This model has no attention, so there is no heatmap.** The whole sentence, however "
        f"long, reaches the decoder as these {len(anatomy.initial_state)} numbers: "
        "the context vector."
    )
    show_matrix(vector_data(anatomy.initial_state, "The context vector"), "context")


def show_steps(translator: Translator, trace: Trace, anatomy: Anatomy, opening: int = 0) -> None:
    """`opening` is the step in view until the user moves on."""
    data = steps_data(trace, anatomy, as_recurrent(translator.model).architecture.attention)
    data |= {"visit": visit_number(), "opening": opening}
    show_view("steps", data, "step-player", choose=steer, look=steer)


def show_legend(translator: Translator) -> None:
    width = as_recurrent(translator.model).architecture.width
    shading = "Under each word is its probability: the more orange, the less sure. "
    st.caption(
        f"{shading}Strips show the first {min(width, SHOWN_DIMENSIONS)} of a vector's "
        f"{width} numbers, blue above zero and orange below. {token_legend(translator)}"
    )


def show_model(translator: Translator) -> None:
    model = as_recurrent(translator.model)
    with st.expander("This model, and the equations of one step"):
        facts, equations = st.columns(2)
        facts.text(
            f"{translator.name}: {model.architecture.describe()}. "
            f"{model.parameter_count:,} parameters; {len(model.source):,} source and "
            f"{len(model.target):,} target pieces. "
            f"Trained on {model.data.pairs:,} pairs of {model.data.corpus}."
        )
        facts.markdown(
            "The encoder reads the source into states $h_1 … h_N$, and its final state becomes "
            "the decoder's $s_0$. $E$ holds the target embeddings.\n\n"
            "In the view by word, a source word gets the sum of its pieces' weights, a target "
            "word the mean of its pieces' rows and the product of their probabilities.\n\n"
            "Attention shows what the model read, which is not always what the word translates: "
            "each $h_i$ also carries its neighbours."
        )
        equations.latex(step_latex(model.architecture.attention))
