"""The network's drawing for a page that has neither a server nor torch."""

from typing import Any

from seqlens.analysis.inspection import inspect
from seqlens.analysis.state_neighbours import nearest_states, state_bank
from seqlens.figures.network.drawing import network_data
from seqlens.figures.network.meanings import states_data
from seqlens.search.translator import Translator


def network_view(
    translator: Translator, text: str, *, sentences: int = 0
) -> tuple[str, dict[str, Any]]:
    """The view's name and its data, without the backward pass.

    The states' neighbours are sought in this many `sentences`, over which the model must first run.
    """
    found = inspect(translator, text, gradients=False)
    data = network_data(found) | {"isStatic": True, "alone": True}
    if sentences:
        bank = state_bank(translator, sentences)
        data["meanings"] = states_data(bank, nearest_states(bank, found.model, found.trace))
    return "network", data
