"""Attention: score a query against each key, take the softmax, and sum the values."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from seqlens.architecture import AttentionKind


class Memory(NamedTuple):
    """An encoded batch. It is passed around, not kept on a module: threads share models."""

    values: Tensor  # (batch, source, width): the encoder's states
    keys: Tensor  # (batch, source, width)
    padding: Tensor  # (batch, 1, source), true where there is no token

    def select(self, sentences: Tensor) -> "Memory":
        return Memory(*(part[sentences] for part in self))


class Attention(nn.Module):
    """e = sᵀ h (Luong et al. 2015, "dot"). Subclasses change the keys and the score."""

    def __init__(self, width: int) -> None:
        super().__init__()

    def keys(self, states: Tensor) -> Tensor:
        return states

    def score(self, query: Tensor, keys: Tensor) -> Tensor:
        return query @ keys.mT  # (batch, queries, source)

    def forward(
        self, query: Tensor, memory: Memory, weights: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The context vectors and the weights. `weights`, if given, stand in for the softmax."""
        scores = self.score(query, memory.keys).masked_fill(memory.padding, -torch.inf)
        weights = scores.softmax(-1) if weights is None else weights.expand_as(scores)
        return weights @ memory.values, weights


class GeneralAttention(Attention):
    """e = sᵀ W h (Luong et al. 2015, "general")."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.w = nn.Linear(width, width, bias=False)

    def keys(self, states: Tensor) -> Tensor:
        return states @ self.w.weight.T


class AdditiveAttention(Attention):
    """e = vᵀ tanh(W s + U h) (Bahdanau et al. 2015)."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.w = nn.Linear(width, width, bias=False)
        self.u = nn.Linear(width, width, bias=False)
        self.v = nn.Linear(width, 1, bias=False)

    def keys(self, states: Tensor) -> Tensor:
        return states @ self.u.weight.T

    def score(self, query: Tensor, keys: Tensor) -> Tensor:
        hidden = torch.tanh(self.w(query)[:, :, None] + keys[:, None])  # (b, queries, source, w)
        return hidden @ self.v.weight[0]


ATTENTIONS: dict[AttentionKind, type[Attention]] = {
    "dot": Attention,
    "general": GeneralAttention,
    "additive": AdditiveAttention,
}
