"""Every head of a Transformer on one translation, as labelled arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from seqlens.analysis.anatomy import NextToken, next_tokens
from seqlens.errors import SeqlensError
from seqlens.model.heads import Heads, Kind, MultiHead
from seqlens.model.protocols import TranslationModel
from seqlens.search.trace import Trace

Array = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Stack:
    """One kind of attention in all its layers. Each array begins (layers, heads)."""

    rows: tuple[str, ...]  # the token of each query
    columns: tuple[str, ...]  # of each key
    queries: Array
    keys: Array
    values: Array
    scores: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class Replay:
    """The inside of a Transformer while it wrote one hypothesis."""

    stacks: dict[Kind, Stack]
    source_lead: int  # keys before the sentence's own: a task prefix or a language code
    target_lead: int  # positions before the one that writes the first token
    is_scaled: bool
    candidates: tuple[tuple[NextToken, ...], ...]  # by step

    @property
    def lead_share(self) -> float:
        """The mean share of cross-attention that goes to what is read before the sentence."""
        weights = self.stacks["cross"].weights[:, :, self.target_lead :, : self.source_lead]
        return float(weights.sum(-1).mean())


def has_heads(model: TranslationModel) -> bool:
    return isinstance(model.network, MultiHead)


@torch.inference_mode()
def replay(model: TranslationModel, trace: Trace, candidates: int = 6) -> Replay:
    """Force the best hypothesis of `trace`, steering included, and keep what the heads did."""
    network, best = model.network, trace.best
    if not isinstance(network, MultiHead):
        raise SeqlensError(f"This needs a Transformer, not {model.describe()}.")
    inputs = (model.target.start_id, *best.ids[:-1])
    found = network.capture(trace.source_ids, inputs, trace.steering.looks)
    source = (*found.source_lead, *trace.source_tokens)
    *fed, last = (*found.target_lead, *best.tokens)
    # As in the main heatmap, a row of cross-attention is named for the token that it writes.
    labels: dict[Kind, tuple[Sequence[str], Sequence[str]]] = {
        "cross": ((*fed[1:], last), source),
        "encoder": (source, source),
        "decoder": (fed, fed),
    }
    steps = zip(found.logprobs, best.ids, strict=True)
    return Replay(
        {kind: _stack(found.layers[kind], *named) for kind, named in labels.items()},
        len(found.source_lead),
        len(found.target_lead) - 1,
        found.is_scaled,
        tuple(next_tokens(row, taken, model.target, candidates) for row, taken in steps),
    )


def _stack(layers: Sequence[Heads], rows: Sequence[str], columns: Sequence[str]) -> Stack:
    arrays = (torch.cat(parts).numpy() for parts in zip(*layers, strict=True))
    return Stack(tuple(rows), tuple(columns), *arrays)
