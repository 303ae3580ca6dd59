"""All that the Network page draws of one model on one sentence, whatever the model's family."""

from collections.abc import Iterable
from dataclasses import dataclass

from seqlens.analysis.ablation import Ablation, Head, ablate, switchable_heads, without_heads
from seqlens.analysis.heads import Replay, replay
from seqlens.analysis.neighbours import Side, WordMap, word_map
from seqlens.analysis.unrolling import Unrolled, unroll
from seqlens.errors import SeqlensError
from seqlens.model.protocols import TranslationModel, offers
from seqlens.model.trained import TrainedModel
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator

MAX_TOKENS = 60  # of a source or a reference
GREEDY = SearchSettings(beam=1)
NOTHING_TO_DRAW = "This model does not show what it computes inside, so there is nothing to draw."


@dataclass(frozen=True, eq=False)
class Inspection:
    """The inside of a model, on its own greedy translation or on a reference."""

    model: TranslationModel  # without the heads that are switched off
    trace: Trace
    has_reference: bool
    net: Unrolled | Replay
    words: dict[Side, list[WordMap]]  # the neighbours of each token that a side reads
    can_switch_off: bool
    ablation: Ablation | None


def inspect(
    translator: Translator,
    text: str,
    reference: str = "",
    off: Iterable[Head] = (),
    *,
    gradients: bool = True,
) -> Inspection:
    """Run the model on `text`, without the heads `off`. Only `gradients` need torch."""
    heads = tuple(off)
    reader = without_heads(translator, heads)
    model, trace = reader.model, drawn_trace(reader, text, reference)
    net: Unrolled | Replay
    if offers(model, "cells"):
        net = unroll(model, trace, gradients=gradients)
    elif offers(model, "heads"):
        net = replay(model, trace, candidates=5)
    else:
        raise SeqlensError(NOTHING_TO_DRAW)
    return Inspection(
        model,
        trace,
        bool(reference),
        net,
        _word_maps(translator.model, trace),
        bool(switchable_heads(model)),
        ablate(translator, drawn_trace(translator, text), heads) if heads else None,
    )


def drawn_trace(translator: Translator, text: str, reference: str = "") -> Trace:
    """The greedy translation, or the reference. Refuses what the drawing has no room for."""
    wanted = translator.encode_target(reference) if reference else None
    for what, tokens in (("sentence", translator.encode_source(text)), ("reference", wanted)):
        if tokens and len(tokens.ids) > MAX_TOKENS + 1:
            raise SeqlensError(
                f"The {what} has {len(tokens.ids) - 1} tokens, and the drawing has room for "
                f"{MAX_TOKENS}."
            )
    if reference:
        return translator.score(text, reference)
    return translator.search(text, GREEDY, steps=False)


def _word_maps(model: TranslationModel, trace: Trace) -> dict[Side, list[WordMap]]:
    if not isinstance(model, TrainedModel):
        return {}
    fed = model.target.start_id, *trace.best.ids[:-1]
    return {
        "encoder": [word_map(model, token, "encoder") for token in trace.source_ids],
        "decoder": [word_map(model, token, "decoder") for token in fed],
    }
