"""The section on quality against diversity over the temperature."""

from collections.abc import Sequence
from functools import partial
from statistics import mean

import streamlit as st

from seqlens.corpora.splits import Example
from seqlens.evaluation.temperatures import Point, quality, sweep_temperature
from seqlens.evaluation.testsets import sample_set
from seqlens.figures.sampling.captions import CAPTIONS
from seqlens.figures.sampling.temperatures import quality_figure, trade_off_figure
from seqlens.search.settings import SamplingSettings, SearchSettings
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.sampling.draws import take_change
from ui.sampling.state import SamplingState
from ui.server.models import get_trace
from ui.state import current
from ui.widgets.components import show_chart, show_view
from ui.widgets.jobs import QUICK, run_job, search_work

_SENTENCES, _DRAWS = 12, 10


def show_temperatures(translator: Translator, beam: Trace) -> None:
    examples, method = _examples(translator, beam)
    state = current(SamplingState)
    data = {"settings": state.settings.model_dump(), "words": CAPTIONS["en"]}
    show_view("sampling_sliders", data, "sampling-sliders", change=take_change)
    uncut = SamplingSettings(count=_DRAWS, seed=state.seed)
    curves = {}
    for settings in dict.fromkeys([uncut, uncut.replace(top_k=state.top_k, top_p=state.top_p)]):
        if not (points := _sweep(translator, examples, settings)):
            return
        curves[_cut_name(settings)] = points
    searched = (get_trace(translator, e.source, SearchSettings()).text for e in examples)
    level = mean(quality([text], e) for text, e in zip(searched, examples, strict=True))
    left, right = st.columns(2)
    with left:
        alt = "Quality against diversity, with a point for each temperature"
        show_chart(trade_off_figure(curves, level), "quality-against-diversity", alt)
    with right:
        alt = "The quality of one draw, of minimum Bayes risk and of beam search, by temperature"
        cut = [*curves][-1]
        show_chart(quality_figure(curves[cut], cut, level), "quality-by-temperature", alt)
    st.caption(f"The number beside a point is its temperature. A point is the mean of {method}")


def _examples(translator: Translator, beam: Trace) -> tuple[Sequence[Example], str]:
    """The sentences to draw for, and the end of a caption that says which they are."""
    data = translator.model.data
    if not data.examples and (samples := sample_set(data.languages)):
        return samples.thinned(_SENTENCES).examples, (
            f"{_DRAWS} draws for each of {_SENTENCES} model-written sentences. Your own sentence "
            "is not among them, because quality needs a reference. With so few, a gap of a few "
            "points can be chance: Draw again shows how much."
        )
    return [Example(beam.typed, (beam.text,))], (
        f"{_DRAWS} draws for your sentence. There is no reference for it, so beam search's output "
        "stands in: quality here means only closeness to that."
    )


def _sweep(
    translator: Translator, examples: Sequence[Example], settings: SamplingSettings
) -> list[Point] | None:
    work = partial(sweep_temperature, translator, examples, settings)
    is_quick = search_work(translator, _DRAWS, (e.source for e in examples)) <= QUICK
    name = f"Run the sweep with {_cut_name(settings).lower()}"
    return run_job(name, (translator, *examples, settings), work, is_quick=is_quick)


def _cut_name(settings: SamplingSettings) -> str:
    cuts = {"top-k": settings.top_k, "top-p": settings.top_p}
    named = ", ".join(f"{name} {value:g}" for name, value in cuts.items() if value)
    return named.capitalize() or "No cut"
