"""Several widths on one sentence."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, get_args

import streamlit as st

from seqlens.figures.beam_widths.comparison import (
    Measure,
    columns_data,
    sweep_figure,
    timeline_data,
)
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.threads import torch_threads
from ui.beam.state import DEFAULT_WIDTHS, MOST_WIDTHS
from ui.server.caches import shared_cache
from ui.state import bound
from ui.state.common import MAX_PAGE_BEAM
from ui.state.session import visit_number
from ui.widgets.components import is_presenting, show_chart, show_view
from ui.widgets.jobs import QUICK, run_job, search_work
from ui.widgets.legends import pieces_legend
from ui.widgets.messages import show_note
from ui.widgets.presenting import controls

T = TypeVar("T")

SWEEP_WIDTHS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50)
_SLIDE_ROWS, _TITLE_ROWS = 19, 3  # the heights of a slide and of a tree's title, in rows of a tree


def width_picker() -> list[int]:
    """Show the picker of widths, and return the chosen ones, narrowest first."""
    st.markdown("Widths", width="content")
    widths = st.multiselect(
        "Widths",
        range(1, MAX_PAGE_BEAM + 1),
        max_selections=MOST_WIDTHS,
        select_all=False,
        label_visibility="collapsed",
        width=440,
        **bound("widths"),
    )
    return sorted(set(widths))


def comparable(widths: list[int]) -> list[int]:
    """At least two widths: if fewer were chosen, default ones are added, with a note."""
    if len(widths) >= 2:
        return widths
    filled = sorted([*widths, *(width for width in DEFAULT_WIDTHS if width not in widths)][:2])
    show_note(f"A comparison needs two to five widths, so this shows {filled[0]} and {filled[1]}.")
    return filled


def show_columns(
    translator: Translator, sentence: str, settings: SearchSettings, widths: Sequence[int]
) -> list[Trace]:
    """Show a column for each width, and return the traces, or none if they were cancelled."""
    timed = _at_widths(
        "Search", _timed_search, translator, sentence, settings, sorted({1, *widths})
    )
    if timed is None:
        return []
    traces = [timed[width][0] for width in widths]
    seconds = {width: timed[width][1] for width in widths}
    show_view("beam_columns", columns_data(traces, timed[1][0], seconds), "beam-columns")
    return traces


def show_timeline(traces: Sequence[Trace]) -> None:
    """The searches' trees. A slide holds as many as fit, with a player of its own."""
    data: dict[str, Any] = timeline_data(traces) | {"visit": visit_number()}
    groups = _lanes_by_slide(data["lanes"]) if is_presenting() else [data["lanes"]]
    for number, lanes in enumerate(groups):
        show_view("beam_timeline", data | {"lanes": lanes}, "beam-timeline" + "-more" * number)
    trees = [lane["tree"] for lane in data["lanes"]]
    drawn = (
        t["words"][c["nodes"][r][0]][0] for t in trees for c in t["columns"] for r in c["shown"]
    )
    with controls("timeline"):
        st.caption(
            "Each tree shows its winner in strong colour, greedy's path with orange flags, and one "
            f"pruned candidate under each cut-off line. {pieces_legend(drawn)}"
        )


def _lanes_by_slide(lanes: Sequence[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    groups: list[list[dict[str, Any]]] = [[]]
    for lane in lanes:
        rows = sum(each["tree"]["rows"] + _TITLE_ROWS for each in (*groups[-1], lane))
        if groups[-1] and rows > _SLIDE_ROWS:
            groups.append([])
        groups[-1].append(lane)
    return groups


def show_sweep(translator: Translator, sentence: str, settings: SearchSettings) -> None:
    if settings.divisor(2) == 1:
        settings = SearchSettings(max_steps=settings.max_steps)
        st.caption("Normalisation is off above, so the solid line here divides by the length.")
    swept = _at_widths(
        "Run the sweep", _unrecorded_search, translator, sentence, settings, SWEEP_WIDTHS
    )
    if swept is None:
        return
    traces, measures = list(swept.values()), get_args(Measure)
    for column, measure in zip(st.columns(len(measures)), measures, strict=True):
        with column:
            alt = f"The winner's {measure} against beam width"
            show_chart(sweep_figure(traces, measure), f"{measure}-by-width", alt)


def _at_widths(
    name: str,
    search: Callable[[Translator, str, SearchSettings], T],
    translator: Translator,
    sentence: str,
    settings: SearchSettings,
    widths: Sequence[int],
) -> dict[int, T] | None:
    def work(progress: Callable[[str, float], None]) -> dict[int, T]:
        found: dict[int, T] = {}
        for width in widths:
            progress(f"Searching at width {width}", sum(found) / sum(widths))
            found[width] = search(translator, sentence, settings.replace(beam=width))
        return found

    is_quick = search_work(translator, sum(widths), [sentence]) <= QUICK
    return run_job(name, (translator, sentence, settings, *widths), work, is_quick=is_quick)


@shared_cache
def _timed_search(
    translator: Translator, sentence: str, settings: SearchSettings
) -> tuple[Trace, float]:
    if settings.beam == 1:  # it runs first, and would pay for warming the model up
        translator.search(sentence, settings.replace(max_steps=1))
    clock = _search_clock()
    start = clock()
    trace = translator.search(sentence, settings)
    return trace, clock() - start


def _search_clock() -> Callable[[], float]:
    """The clock that times a search. Where it can, it leaves out waiting for a busy server."""
    # The thread's own clock misses other threads' work, and on Windows it ticks every 16 ms.
    is_whole = torch_threads() == 1 and sys.platform != "win32"
    return time.thread_time if is_whole else time.perf_counter


def _unrecorded_search(translator: Translator, sentence: str, settings: SearchSettings) -> Trace:
    """A search that records neither its attention nor its steps."""
    return next(translator.translate_all([sentence], settings))
