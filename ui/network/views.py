"""The network drawing on a page."""

from collections.abc import Mapping
from typing import Any

from seqlens.analysis.unrolling import Unrolled, unroll
from seqlens.errors import SeqlensError
from seqlens.figures.network.drawing import network_data
from seqlens.model.trained import as_recurrent
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.translator import Translator
from ui.server.caches import shared_cache
from ui.server.models import get_trace
from ui.state import edit
from ui.state.session import visit_number
from ui.widgets.components import show_view

MAX_TOKENS = 60  # of a source or a reference
GREEDY = SearchSettings(beam=1)


@shared_cache
def get_unrolled(
    translator: Translator,
    sentence: str,
    reference: str = "",
    forced: bool = True,
    steering: Steering | None = None,
) -> Unrolled:
    """The network on its own greedy translation, or against a reference."""
    check_room(translator, sentence, reference)
    wanted = translator.encode_target(reference) if reference else None
    trace = get_trace(translator, sentence, GREEDY, steering)
    return unroll(translator.model, trace, wanted, forced=forced)


def check_room(translator: Translator, sentence: str, reference: str) -> None:
    wanted = translator.encode_target(reference) if reference else None
    for what, tokens in (("sentence", translator.encode_source(sentence)), ("reference", wanted)):
        if tokens and len(tokens.ids) > MAX_TOKENS + 1:
            raise SeqlensError(
                f"The {what} has {len(tokens.ids) - 1} tokens, and the drawing has room for "
                f"{MAX_TOKENS}."
            )


def drawing_of(
    translator: Translator, net: Unrolled, *, has_reference: bool = False
) -> dict[str, Any]:
    return network_data(as_recurrent(translator.model), net, has_reference=has_reference)


def show_network(data: Mapping[str, Any], key: str = "network") -> None:
    data = {**data, "visit": visit_number(), "alone": True}
    show_view("network", data, key, switch=lambda changes: edit(**changes))
