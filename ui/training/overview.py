"""All runs: their curves on one chart, and a table of how far each has come."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.figures.training.curves import AXES, QUANTITIES, Curve, overlay_chart
from seqlens.runs.run import Run
from seqlens.training.store import load_measurements, load_recipe
from ui.state import bound, offered
from ui.training.actions import import_box
from ui.training.live import state_word
from ui.widgets.components import show_chart
from ui.widgets.messages import show_table
from ui.widgets.presenting import controls

_HEADER = ("Run", "State", "Corpus", "Model", "Schedule", "Updates", "BLEU", "Exact")
_MAX_CURVES = 8


def show_overview(runs: Sequence[Run], chosen: Run | None) -> None:
    if chosen:
        _show_overlay(runs, chosen)
        show_table(_HEADER, map(_row, runs))
    else:
        st.markdown("There are no runs yet. Press **Start**, or import one.")
    with controls("import"):
        import_box()


def _show_overlay(runs: Sequence[Run], chosen: Run) -> None:
    names, quantities, axes = st.columns([5, 3, 2])
    offered("tr_overlay", [run.name for run in runs], "run")
    offered("tr_show", QUANTITIES)
    offered("tr_against", AXES)
    picked = names.multiselect(
        "Runs",
        [run.name for run in runs],
        placeholder="The newest on the same corpus",
        **bound("tr_overlay"),
    )
    quantity = quantities.selectbox(
        "Show", list(QUANTITIES), format_func=QUANTITIES.__getitem__, **bound("tr_show")
    )
    axis = axes.selectbox(
        "Against", list(AXES), format_func=AXES.__getitem__, **bound("tr_against")
    )
    alike = [run for run in runs if _corpus(run) == _corpus(chosen)][:_MAX_CURVES]
    curves = []
    for run in reversed([run for run in runs if run.name in picked] or alike):
        with suppress(SeqlensError):  # the table says that it is damaged
            schedule = load_recipe(run.folder).teacher_forcing.schedule
            curves.append(Curve(run.name, schedule, load_measurements(run.folder)))
    if any(curve.measurements for curve in curves):
        alt = f"{QUANTITIES[quantity]} of each run"
        show_chart(overlay_chart(curves, quantity, axis), "runs", alt)
    else:
        st.caption("Curves appear here at the first validation.")


def _corpus(run: Run) -> str:
    with suppress(SeqlensError):
        return repr(run.setup().origin)
    return ""


def _row(run: Run) -> list[str]:
    if not run.exists():
        return [run.name, "model only"]
    try:
        origin, recipe = run.setup().origin, load_recipe(run.folder)
        last = load_measurements(run.folder)[-1:]
    except SeqlensError:
        return [run.name, "damaged"]
    scores = [text for m in last for text in (f"{m.update:,}", f"{m.bleu:.1f}", f"{m.exact:.1f}%")]
    settings = origin.name, recipe.architecture.describe(), recipe.teacher_forcing.schedule
    return [run.name, state_word(run, run.status()), *settings, *(scores or [""] * 3)]
