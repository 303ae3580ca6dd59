"""Capture by replay: every head of every layer, from one forced pass over a hypothesis."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, runtime_checkable

import torch
from torch import Tensor

from seqlens.model.protocols import Ids

Kind = Literal["cross", "encoder", "decoder"]  # the last two are self-attention
Looks = Mapping[int, Ids]  # by step: the only source positions that it may look at


class Heads(NamedTuple):
    """What the heads of one attention layer computed."""

    queries: Tensor  # (batch, heads, queries, head width)
    keys: Tensor  # (batch, heads, keys, head width)
    values: Tensor
    scores: Tensor  # (batch, heads, queries, keys); −∞ where masked
    weights: Tensor


class Capture(NamedTuple):
    """A whole pass over one pair of sentences."""

    layers: dict[Kind, list[Heads]]  # the lowest first
    logprobs: Tensor  # (target, vocabulary)
    source_lead: tuple[str, ...] = ()  # tokens that are read before the sentence: a task prefix
    target_lead: tuple[str, ...] = ("<s>",)  # tokens that are fed before the first is written
    is_scaled: bool = True  # false: T5, which adds a bias by distance and does not divide by √d


@runtime_checkable
class MultiHead(Protocol):
    """A network with layers of attention heads."""

    def capture(self, source: Ids, inputs: Ids, looks: Looks) -> Capture: ...


def mean_attention(layers: Sequence[Tensor]) -> Tensor:
    """The mean over all layers and heads: the one matrix that a search records."""
    return torch.stack(list(layers)).mean((0, 2))  # (batch, queries, keys)


def cross_attention_mask(looks: Looks, steps: int, source: int, device: torch.device) -> Tensor:
    """(steps, source), true where a step may not look."""
    hidden = torch.zeros(steps, source, dtype=torch.bool, device=device)
    for step, positions in looks.items():
        if step < steps and positions:
            hidden[step] = True
            hidden[step, list(positions)] = False
    return hidden
