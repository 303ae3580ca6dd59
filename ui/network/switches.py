"""The switches of the network drawing. Each position is a trained model, if there is one."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from seqlens.architecture import ATTENTION_NAMES, CELL_NAMES, RecurrentArchitecture
from seqlens.errors import SeqlensError
from seqlens.model.folders import read_config
from seqlens.model.registry import list_models
from seqlens.model.trained import as_recurrent
from seqlens.search.translator import Translator
from ui.network.state import FIRST_NETWORK
from ui.state import query_of

_SWITCHES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "attention": ("Attention", ATTENTION_NAMES),
    "cell": ("Cell", CELL_NAMES),
    "reverse_source": ("Source", {False: "in order", True: "reversed"}),
    "bidirectional": ("Reads", {False: "one way", True: "both ways"}),
}


def wiring_switches(translator: Translator) -> list[dict[str, Any]]:
    """The switches of a recurrent model's wiring, as network_switches.js draws them."""
    model = as_recurrent(translator.model)
    own, models = model.architecture, _models_by_wiring(model.data.languages)

    def position(field: str, value: Any, label: str) -> dict[str, Any]:
        wanted = own.model_copy(update={field: value})
        name = translator.name if wanted == own else models.get(_wiring(wanted))
        found = {"changes": {"net": name}} if name else _why_missing(wanted, field, models)
        return {"label": label, "chosen": wanted == own, **found}

    return [
        {"name": name, "options": [position(field, *option) for option in labels.items()]}
        for field, (name, labels) in _SWITCHES.items()
    ]


def choice_switch(name: str, field: str, labels: Mapping[Any, str], chosen: Any) -> dict[str, Any]:
    """A switch that sets a field of the page's record."""
    options = [
        {"label": label, "chosen": value == chosen, "changes": {field: value}}
        for value, label in labels.items()
    ]
    return {"name": name, "options": options}


def _wiring(shape: RecurrentArchitecture) -> tuple[Any, ...]:
    return *(getattr(shape, field) for field in _SWITCHES), shape.layers


def _models_by_wiring(languages: tuple[str, str]) -> dict[tuple[Any, ...], str]:
    """A model for each wiring that has one in these languages. The study's come first."""
    models: dict[tuple[Any, ...], str] = {}
    for listing in sorted(
        list_models(), key=lambda m: (m.name != FIRST_NETWORK, m.kind != "study")
    ):
        with suppress(SeqlensError):
            shape, data = read_config(listing.folder)
            if isinstance(shape, RecurrentArchitecture) and data.languages == languages:
                models.setdefault(_wiring(shape), listing.name)
    return models


def _why_missing(
    wanted: RecurrentArchitecture, field: str, models: Mapping[tuple[Any, ...], str]
) -> dict[str, str]:
    reason = (
        f"No model here has this wiring: {wanted.describe()}{', both ways' * wanted.bidirectional}."
    )
    if field != "attention" and _wiring(wanted.model_copy(update={"attention": "none"})) in models:
        reason += " Without attention, one has."
    query = query_of(
        tr_data="Catalogue",
        tr_preset="quick",
        tr_cell=wanted.cell,
        tr_attention=wanted.attention,
        tr_both=wanted.bidirectional,
        tr_reverse=wanted.reverse_source,
        tr_layers=wanted.layers,
    )
    return {"reason": reason, "link": f"./train?{urlencode(query, doseq=True)}"}
