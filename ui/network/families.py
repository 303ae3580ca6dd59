"""The Network page's switch between the families, and its view of the two side by side."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from seqlens.analysis.inspection import drawn_trace
from seqlens.architecture import RecurrentArchitecture
from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.figures.network.families import recurrent_panel, transformer_panel
from seqlens.model.checkpoint import read_training_data
from seqlens.model.config import TrainingData
from seqlens.model.folders import read_config
from seqlens.model.registry import list_models
from seqlens.model.trained import as_recurrent
from seqlens.search.translator import Translator
from ui.network.state import FIRST_NETWORK
from ui.server.models import get_replay, get_translator
from ui.state import edit, query_of
from ui.state.session import visit_number
from ui.widgets.components import show_view
from ui.widgets.presenting import controls


def family_switch(translator: Translator, *, is_transformer: bool) -> dict[str, Any]:
    def position(label: str, is_its: bool, others: Iterator[str], family: str) -> dict[str, Any]:
        if name := translator.name if is_its else next(others, None):
            return {"label": label, "chosen": is_its, "changes": {"net": name}}
        query = query_of(tr_data="Catalogue", tr_preset="quick", tr_family=family)
        reason = f"No {label} model here has these languages. Add one on Translate, or:"
        link = f"./train?{urlencode(query, doseq=True)}"
        return {"label": label, "chosen": False, "reason": reason, "link": link}

    data = translator.model.data
    options = [
        position("recurrent", not is_transformer, _simple_recurrent(data), "recurrent"),
        position("Transformer", is_transformer, _transformers(data), "transformer"),
    ]
    return {"name": "Family", "options": options}


def show_families(
    translator: Translator, sentence: str, reference: str, switches: list[dict[str, Any]]
) -> None:
    trace = drawn_trace(translator, sentence, reference)
    nets = [transformer_panel(translator.name, trace, get_replay(translator, trace))]
    if name := next(_simple_recurrent(translator.model.data), None):
        other = get_translator(name)
        other = other.verbatim if translator.as_typed else other
        shape = as_recurrent(other.model).architecture
        nets.insert(0, recurrent_panel(name, shape, drawn_trace(other, sentence, reference)))
    data = {"nets": nets, "switches": switches, "visit": visit_number()}
    show_view("families", data, "families", switch=lambda changes: edit(**changes))
    controls("families-legend").caption(
        "Orange lines are self-attention and blue dots attention to the source, each the mean of "
        "a layer's heads; weights under 0.03 have no line. Beside each word is its probability. "
        + "With the reference given, a Transformer works out all the decoder's rows at once. "
        * bool(reference)
        + "The heads view of Translate opens each head."
    )


def _simple_recurrent(like: TrainingData) -> Iterator[str]:
    """The recurrent models that the comparison can draw: one layer, in order, Luong's attention."""
    for name, shape in _models_like(like):
        if isinstance(shape, RecurrentArchitecture):
            is_luong = shape.attention in ("dot", "general")
            if is_luong and shape.layers == 1 and not shape.reverse_source:
                yield name


def _transformers(like: TrainingData) -> Iterator[str]:
    return (
        name for name, shape in _models_like(like) if not isinstance(shape, RecurrentArchitecture)
    )


def _models_like(like: TrainingData) -> Iterator[tuple[str, object]]:
    """The models for the same sentences, each with its shape if seqlens trained it."""
    for name, folder, kind in sorted(list_models(), key=lambda m: m.name != FIRST_NETWORK):
        with suppress(SeqlensError):
            data = read_training_data(folder)
            is_real = all(like.languages) and TASKS.keys().isdisjoint({data.corpus, like.corpus})
            if data.languages == like.languages and (is_real or data.corpus == like.corpus):
                yield name, None if kind == "outside" else read_config(folder)[0]
