"""The pictures of one translation."""

from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlens.analysis.anatomy import Anatomy
from seqlens.figures.attention.alignment import Grid, Unit
from seqlens.figures.attention.formulas import TRANSFORMER_LATEX, step_latex
from seqlens.figures.attention.heatmap import heatmap_data, vector_data
from seqlens.figures.attention.steps import (
    SHOWN_DIMENSIONS,
    STRUCK,
    lines_data,
    steps_data,
    translation_data,
)
from seqlens.figures.heads.views import transformer_steps_data
from seqlens.model.config import is_outside
from seqlens.model.protocols import TranslationModel, offers
from seqlens.model.trained import as_recurrent
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.server.models import get_anatomy, get_replay
from ui.state import bound, current, offered
from ui.state.session import visit_number
from ui.translation.explain import choose_step, chosen_step
from ui.translation.heads import queried_step, query_step, summary_caption
from ui.translation.state import TranslateState, View
from ui.translation.what_if import steer
from ui.widgets.components import is_presenting, show_matrix, show_view
from ui.widgets.legends import token_legend
from ui.widgets.messages import literal, show_note
from ui.widgets.presenting import controls, slide

_MOST_BESIDE_STEPS = 28  # source tokens; more columns than this need the page's whole width
_MOST_ON_ONE_SLIDE = 12


def panes(source_length: int) -> Sequence[DeltaGenerator]:
    """The places of the heatmap and of the steps."""
    if source_length > (_MOST_ON_ONE_SLIDE if is_presenting() else _MOST_BESIDE_STEPS):
        return slide("attention"), slide("steps")
    return st.columns([3, 5] if is_presenting() else 2, gap="medium")


def sentence_picker(sentences: list[str]) -> str:
    """The sentence to show. If there are several, a row of page numbers chooses it."""
    offered("sentence", range(1, len(sentences) + 1))
    if len(sentences) == 1:
        return sentences[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        number = st.pagination(len(sentences), width=260, **bound("sentence"))
        sentence = sentences[number - 1]
        st.markdown(f"**Sentence {number} of {len(sentences)}:** {literal(sentence[:300])}")
    return sentence


def chosen_view(translator: Translator) -> View:
    offered("view", _views_of(translator))
    return current(TranslateState).view


def _views_of(translator: Translator) -> list[View]:
    return [view for view in get_args(View) if view != "heads" or offers(translator.model, "heads")]


def view_controls(translator: Translator) -> None:
    common: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
    st.segmented_control("View", _views_of(translator), **common, **bound("view"))
    if current(TranslateState).view != "heads":
        st.segmented_control("Unit", get_args(Unit), **common, **bound("unit"))


def show_translation(
    translator: Translator, trace: Trace, grid: Grid, view: View, users_steps: set[int]
) -> None:
    """Show the translation's words, with an outline around the one that `view` is about."""
    data = translation_data(trace, grid, users_steps)
    if view == "heads":
        replay = get_replay(translator, trace)
        data["chosen"] = queried_step(replay)
    elif view == "explain":
        data["chosen"] = chosen_step(trace)
    choose = partial(query_step, replay) if view == "heads" else choose_step
    show_view("translation", data, "translation", choose=choose)


def show_attention(translator: Translator, trace: Trace, grid: Grid, view: str) -> None:
    if not grid.weights and offers(translator.model, "cells"):
        show_context(get_anatomy(translator, trace))
    elif not grid.weights:
        show_note("This model gives no attention. The explain view shows which words mattered.")
    elif view == "lines":
        show_view("lines", lines_data(grid), "lines")
    else:
        show_matrix(heatmap_data(grid, steps=True), "attention")
    if grid.weights and offers(translator.model, "heads"):
        st.caption(summary_caption(get_replay(translator, trace)))


def show_context(anatomy: Anatomy) -> None:
    st.markdown(
        "**This model has no attention, so there is no heatmap.** The whole sentence, however "
        f"long, reaches the decoder as these {len(anatomy.initial_state)} numbers: "
        "the context vector. **explain** shows which words mattered all the same."
    )
    show_matrix(vector_data(anatomy.initial_state, "The context vector"), "context")


def show_steps(translator: Translator, trace: Trace, opening: int = 0) -> None:
    """Show the step player, which opens on the step `opening`."""
    model = translator.model
    legend = "Under each word is its probability: the more orange, the less sure."
    if offers(model, "heads"):
        data = transformer_steps_data(trace, get_replay(translator, trace))
    elif not offers(model, "cells"):
        show_note("This model does not show what it computes inside, so its steps are not drawn.")
        return
    else:
        shape = as_recurrent(model).architecture
        data = steps_data(trace, get_anatomy(translator, trace), shape.attention)
        legend += (
            f" Strips show the first {min(shape.width, SHOWN_DIMENSIONS)} of a vector's "
            f"{shape.width} numbers, blue above zero and orange below."
        )
    data |= {"visit": visit_number(), "opening": opening}
    show_view("steps", data, "step-player", choose=steer, look=steer)
    labels = [token["label"] for token in data["source"]]
    labels += [candidate["label"] for step in data["steps"] for candidate in step["candidates"]]
    if any(label.startswith(STRUCK) for label in labels):
        legend += f" {trace.rules.describe()} {STRUCK}marks a token that was struck out for that."
    with controls("legend"):
        st.caption(f"{legend} {token_legend(translator, labels)}")


def show_model(translator: Translator) -> None:
    model = translator.model
    how = f"Fine-tuned from {model.data.parent}" if model.data.parent else "Trained"
    trained = f" {how} on {model.data.pairs:,} pairs of {model.data.corpus}."
    encoder, latex = _how_it_works(model)
    with st.expander("This model, and the equations of one step"):
        facts, equations = st.columns(2)
        facts.text(
            f"{translator.name}: {model.describe()}. {model.parameter_count:,} parameters; "
            f"{len(model.source.pieces):,} source and {len(model.target.pieces):,} target pieces."
            + trained
            * bool(model.data.pairs)
        )
        facts.markdown(
            f"{encoder}\n\nIn the view by word, a word's probability is the product of its pieces'."
        )
        if model.network.has_attention:
            facts.markdown(
                "A source word gets the sum of its pieces' weights, and a target word the mean of "
                "its pieces' rows. Attention shows what the model read, which is not always what "
                "the word translates: each $h_i$ also carries its neighbours."
            )
        if latex:
            equations.latex(latex)
        if is_outside(translator.name):
            equations.caption(
                "These are seqlens's own Transformer's. Others differ in details: where they "
                "normalise, the activation, and how they mark position."
            )


def _how_it_works(model: TranslationModel) -> tuple[str, str]:
    """A sentence on the encoder, and a step's equations."""
    reads = "The encoder reads the source into states $h_1 … h_N$"
    table = "$E$ holds the target embeddings."
    if offers(model, "heads"):
        return f"{reads}. Each decoder layer adds to $x$ three times. {table}", TRANSFORMER_LATEX
    if not offers(model, "cells"):
        return "Its equations are not known here.", ""
    latex = step_latex(as_recurrent(model).architecture.attention)
    return f"{reads}, and its final state becomes the decoder's $s_0$. {table}", latex
