"""Multi-head attention (Vaswani et al. 2017, section 3.2)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from seqlens.networks.quantisation import Linear


class KeyValues(NamedTuple):
    """The keys and values to attend to. Kept from step to step, they are the cache."""

    keys: Tensor  # (batch, heads, positions, head width)
    values: Tensor

    def extended(self, more: "KeyValues") -> "KeyValues":
        return KeyValues(*(torch.cat(parts, 2) for parts in zip(self, more, strict=True)))

    def select(self, rows: Tensor) -> "KeyValues":
        return KeyValues(*(part.index_select(0, rows) for part in self))


class MultiHeadAttention(nn.Module):
    """Several attentions side by side, each over its own slice of the width."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key = Linear(width, width), Linear(width, width)
        self.value, self.output = Linear(width, width), Linear(width, width)

    def remember(self, states: Tensor) -> KeyValues:
        return KeyValues(self._split(self.key(states)), self._split(self.value(states)))

    def forward(self, states: Tensor, memory: KeyValues, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """The output, and the weights softmax(q kᵀ / √d) of the keys that are not `hidden`."""
        queries = self._split(self.query(states))
        scores = queries @ memory.keys.mT * queries.shape[-1] ** -0.5
        weights = scores.masked_fill(hidden, -torch.inf).softmax(
            -1
        )  # (batch, heads, queries, keys)
        return self.output((weights @ memory.values).transpose(1, 2).flatten(2)), weights

    def _split(self, states: Tensor) -> Tensor:
        """(batch, positions, width) → (batch, heads, positions, head width)."""
        return torch.unflatten(states, -1, (self.heads, -1)).transpose(1, 2).contiguous()
