"""Choosing a wall's models, and showing it with its downloads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from seqlens.evaluation.side_by_side import MAX_SYSTEMS, attempts
from seqlens.evaluation.systems import Progress, System, part_of
from seqlens.figures.attention.alignment import Unit
from seqlens.figures.matrix_files import MAX_FILE_BYTES, read_matrices
from seqlens.figures.matrix_labels import has_subwords, labelled_wall
from seqlens.figures.paper.style import PaperFigure, PaperStyle
from seqlens.figures.wall.wall import (
    Marking,
    Wall,
    wall_data,
    wall_json,
    wall_of_attempts,
)
from seqlens.model.protocols import offers
from seqlens.text.templates import escaped
from ui.compare.state import TYPED, CompareState
from ui.evaluation.systems import translate_link
from ui.server.caches import remembered
from ui.server.models import get_translator, model_labels
from ui.server.permissions import LOCKED, may_change
from ui.state import bound, current, offered
from ui.state.common import MAX_PAGE_BEAM
from ui.widgets.components import show_view
from ui.widgets.controls import search_controls
from ui.widgets.jobs import QUICK, run_job, search_work
from ui.widgets.messages import show_error, show_note
from ui.widgets.paper import offer_figure
from ui.widgets.presenting import controls
from ui.widgets.uploads import files_box

_MARKED: dict[Marking, str] = {
    "models": "Marked words are those that another model lacks there.",
    "sentences": "Marked words differ from the translation above; in the first row, from the next.",
}
_EXAMPLE = """[{"model": "my RNN",
  "source_tokens": ["red", "car"],
  "target_tokens": ["voiture", "rouge"],
  "weights": [[0.1, 0.9], [0.8, 0.2]]}]"""


def system_controls() -> list[System]:
    """Show the models and their settings in a horizontal container, and return the choice."""
    labels = model_labels(*current(CompareState).models)
    offered("models", labels, "model")
    names = st.multiselect(
        "Models",
        list(labels),
        max_selections=MAX_SYSTEMS,
        placeholder="Choose models",
        label_visibility="collapsed",
        **bound("models"),
    )
    with st.popover("Settings"):
        _settings()
    view = current(CompareState)
    translators = [get_translator(name) for name in names]
    systems = [System(t.verbatim if view.as_typed else t, view.settings) for t in translators]
    if systems and view.last_beam:
        last = replace(systems[-1], settings=view.settings.replace(beam=view.last_beam))
        return [*(systems[:-1] or systems), last]
    return systems


def show_translated(
    systems: Sequence[System], sentences: Sequence[str], remarks: Sequence[str] = ()
) -> None:
    view = current(CompareState)
    subject = tuple(systems), tuple(sentences), view.unit
    work = sum(search_work(s.translator, s.settings.beam, sentences) for s in systems)
    wall = run_job(
        "Draw the wall", subject, partial(_translate_wall, *subject), is_quick=work <= QUICK
    )
    if wall is None:
        return
    links = [[_link(system, sentence, view.unit) for system in systems] for sentence in sentences]
    beams = [system.settings.beam for system in systems]
    options = {
        "model": [system.translator.name for system in systems],
        **view.settings.model_dump(exclude_defaults=True),
        "beam": beams if len(set(beams)) > 1 else beams[0],
        "as_typed": view.as_typed,
        "remark": list(remarks),
        "unit": view.unit != "word" and view.unit,
    }
    texts = [escaped(sentence) for sentence in sentences]
    _show_wall(replace(wall, remarks=remarks), {"links": links}, options, texts)
    if any(offers(system.translator.model, "heads") for system in systems):
        st.caption(
            "A Transformer's heatmap is the mean cross-attention of all its layers and heads."
        )


def show_uploaded() -> None:
    if not may_change():
        show_note(LOCKED)
        return
    bar = controls("matrices", horizontal=True, vertical_alignment="bottom")
    with bar:
        label = "Your own model's attention, as JSON or Nematus's text"
        files = files_box(label, "matrices", MAX_SYSTEMS, max_bytes=MAX_FILE_BYTES)
    if not files:
        st.markdown(
            "Each matrix has a row for each target token, which sums to 1. Those of one source "
            "share a row of the wall, and those of one `model` a column. In a notebook, "
            "`seqlens.heatmap(source_tokens, target_tokens, weights)` draws one."
        )
        st.code(_EXAMPLE, "json")
        return
    found, faults = read_matrices((file.name, file.content) for file in files)
    if faults:
        show_error("\n".join(f"Left out. {fault}" for fault in faults))
    if any(map(has_subwords, found)):
        bar.segmented_control("Unit", get_args(Unit), required=True, **bound("unit"))
    name, unit = files[0].name if len(files) == 1 else "matrices.json", current(CompareState).unit
    _show_wall(labelled_wall(found, unit), {}, {"matrices": name, "unit": unit != "word" and unit})


def _translate_wall(
    systems: Sequence[System], sentences: tuple[str, ...], unit: Unit, progress: Progress
) -> Wall:
    """Translate a wall. Each column is cached, so adding a model repeats no search."""
    columns, share = [], 1 / len(systems)
    for done, system in enumerate(systems):
        step = part_of(progress, done * share, share)
        columns.append(remembered((attempts, system, sentences), attempts, system, sentences, step))
    return wall_of_attempts([system.label for system in systems], sentences, columns, unit)


def _settings() -> None:
    st.segmented_control("Unit", get_args(Unit), required=True, **bound("unit"))
    st.segmented_control(
        "Mark the words that differ between", get_args(Marking), required=True, **bound("mark")
    )
    st.toggle("Read as typed", **bound("as_typed"))
    search_controls()
    st.number_input(
        "The last column's own beam width",
        1,
        MAX_PAGE_BEAM,
        None,
        placeholder="The same",
        help="A single model gets a second column, at this width.",
        **bound("last_beam"),
    )


def _link(system: System, sentence: str, unit: Unit) -> str:
    has_attention = system.translator.model.network.has_attention
    view = {"unit": unit if unit != "word" else None, "view": None if has_attention else "explain"}
    return translate_link(system, sentence, **view)


def _show_wall(
    wall: Wall,
    extra: Mapping[str, Any],
    options: Mapping[str, object],
    texts: Sequence[str] = (),
) -> None:
    view = current(CompareState)
    # A test set's sentences have nothing to do with each other, but typed ones usually do.
    marking = "sentences" if len(wall.headings) == 1 and view.on == TYPED else view.mark
    wall = replace(wall, marking=marking)

    def draw(style: PaperStyle) -> PaperFigure:
        from seqlens.figures.paper.heatmaps import wall_figure

        return wall_figure(wall, style)

    data = wall_data(wall)
    show_view("wall", data | dict(extra), "wall")
    with controls("wall", horizontal=True, vertical_alignment="center"):
        tiles = (tile for row in data["rows"] for tile in row["tiles"])
        is_marked = any(differs for tile in tiles for _, differs in tile["words"])
        st.caption(_MARKED[marking] * is_marked)
        st.download_button(
            "Matrices as JSON", partial(wall_json, wall), "matrices.json", on_click="ignore"
        )
        offer_figure("wall", draw, {**options, "mark": marking != "models" and marking}, texts)
