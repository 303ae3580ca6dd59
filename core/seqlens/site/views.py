"""The five views of one sentence, for the site's figure.html and for a saved HTML file."""

import html
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from seqlens.analysis.inspection import inspect
from seqlens.errors import SeqlensError
from seqlens.figures.attention.alignment import Unit, attention_grid
from seqlens.figures.attention.heatmap import heatmap_data
from seqlens.figures.beam.layout import check_width
from seqlens.figures.beam.player import player_data
from seqlens.figures.network.drawing import network_data
from seqlens.figures.sampling.view import sampling_data
from seqlens.figures.standalone import document, embedded_view
from seqlens.search.next_token import next_token
from seqlens.search.settings import SamplingSettings, SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.settings import Settings
from seqlens.text.cleaning import clean

ViewName = Literal["heatmap", "network", "beam", "sampling", "bleu"]
DRAWS, MAX_DRAWS = 50, 200
_MAX_REFERENCE = 600  # characters


class Subject(Settings):
    """What a view is of. Each view reads the fields that concern it."""

    view: ViewName
    text: str
    reference: str = ""
    unit: Unit = "word"
    search: SearchSettings = SearchSettings()
    steering: Steering = Steering()
    sampling: SamplingSettings = SamplingSettings(count=DRAWS)
    prefix: tuple[int, ...] | None = None  # before the step of sampling that is shown
    is_live: bool = False  # whether the page can run the model again


class View(NamedTuple):
    """A script's name and its data, with the text that goes above it."""

    script: str
    data: dict[str, Any]
    source: str
    translation: str = ""
    notes: Sequence[str] = ()


def view_of(subject: Subject, translator: Translator) -> View:
    script, make = _VIEWS[subject.view]
    trace, data = make(subject, translator)
    is_own = not (trace.sampling or (subject.view == "network" and subject.reference))
    return View(script, data, trace.source, trace.text if is_own else "", translator.notes(trace))


def view_html(view: View) -> str:
    """The view as one file that needs no server and no network."""
    lines = "".join(f"<p>{html.escape(line)}</p>" for line in (view.translation, *view.notes))
    return document(view.source, lines + embedded_view(view.script, view.data | {"alone": True}))


_Drawn = tuple[Trace, dict[str, Any]]


def _heatmap(subject: Subject, translator: Translator) -> _Drawn:
    trace = translator.search(subject.text, subject.search, subject.steering, steps=False)
    return trace, heatmap_data(attention_grid(trace, unit=subject.unit)) | {"name": "attention"}


def _network(subject: Subject, translator: Translator) -> _Drawn:
    found = inspect(translator, subject.text, subject.reference, gradients=not subject.is_live)
    return found.trace, network_data(found) | {"isStatic": True}


def _beam(subject: Subject, translator: Translator) -> _Drawn:
    check_width(subject.search.beam)
    trace = translator.search(subject.text, subject.search, subject.steering)
    return trace, player_data(trace)


def _sampling(subject: Subject, translator: Translator) -> _Drawn:
    if (count := subject.sampling.count) > MAX_DRAWS:
        raise SeqlensError(f"{count:,} samples are too many to draw; the limit is {MAX_DRAWS}.")
    trace = translator.draw(subject.text, subject.sampling, subject.search)
    step = next_token(translator.model, trace, subject.prefix)
    best = translator.search(subject.text, subject.search, steps=False).best
    return trace, sampling_data(trace, step, best, is_live=subject.is_live)


def _bleu(subject: Subject, translator: Translator) -> _Drawn:
    # sacrebleu takes a while to import in a browser, and only this view needs it.
    from seqlens.figures.bleu.worksheet import STAGES, worksheet_data
    from seqlens.metrics.worksheet import build_worksheet

    if not (reference := clean(subject.reference)):
        raise SeqlensError(
            "BLEU needs a reference: a right translation to compare the model's with."
        )
    if len(reference) > _MAX_REFERENCE:
        raise SeqlensError(
            f"The reference has {len(reference):,} characters; the limit is {_MAX_REFERENCE}."
        )
    trace = translator.search(subject.text, subject.search, subject.steering, steps=False)
    stages = [stage for stage in STAGES if stage != "corpus"]
    return trace, worksheet_data(build_worksheet([trace.text], [[reference]]), stages=stages)


_VIEWS = {
    "heatmap": ("heatmap", _heatmap),
    "network": ("network", _network),
    "beam": ("beam_player", _beam),
    "sampling": ("sampling", _sampling),
    "bleu": ("bleu", _bleu),
}
SCRIPTS = tuple(script for script, _ in _VIEWS.values())
