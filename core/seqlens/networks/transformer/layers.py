"""The layers of a Transformer. Each sublayer adds to its input: x + f(LayerNorm(x))."""

import torch
from torch import Tensor, nn

from seqlens.architecture import TransformerArchitecture
from seqlens.networks.layers import Dropout, ScaledEmbedding
from seqlens.networks.quantisation import Linear
from seqlens.networks.transformer.attention import KeyValues, MultiHeadAttention


class TokenEmbedding(ScaledEmbedding):
    gain = 1.0  # as large as the positions that are added to it


def add_positions(embedded: Tensor, first: int = 0) -> Tensor:
    """Add each position's sines and cosines, as equations/transformer.py does."""
    _, length, width = embedded.shape
    positions = torch.arange(first, first + length, device=embedded.device)
    angles = positions[:, None] * 1e4 ** (
        -torch.arange(0, width, 2, device=embedded.device) / width
    )
    return embedded + torch.stack([angles.sin(), angles.cos()], -1).flatten(1)[:, :width]


class FeedForward(nn.Module):
    """W₂ relu(W₁ x), for each position on its own."""

    def __init__(self, shape: TransformerArchitecture) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.expand = Linear(shape.width, shape.feed_forward)
        self.contract = Linear(shape.feed_forward, shape.width)

    def forward(self, states: Tensor) -> Tensor:
        return self.contract.forward(self.expand(self.norm(states)).relu())


class EncoderLayer(nn.Module):
    """An encoder layer: each source token looks at all the others."""

    def __init__(self, shape: TransformerArchitecture, dropout: Dropout) -> None:
        super().__init__()
        self.dropout = dropout
        self.norm = nn.LayerNorm(shape.width)
        self.attention = MultiHeadAttention(shape.width, shape.heads)
        self.feed_forward = FeedForward(shape)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        normed = self.norm(states)
        attended, _ = self.attention(normed, self.attention.remember(normed), padding)
        states = states + self.dropout.forward(attended)
        return states + self.dropout.forward(self.feed_forward(states))


class DecoderLayer(nn.Module):
    """A decoder layer: each token looks at those up to itself, and then at the source."""

    def __init__(self, shape: TransformerArchitecture, dropout: Dropout) -> None:
        super().__init__()
        self.dropout = dropout
        self.norm, self.cross_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.attention = MultiHeadAttention(shape.width, shape.heads)
        self.cross_attention = MultiHeadAttention(shape.width, shape.heads)
        self.feed_forward = FeedForward(shape)

    def forward(
        self, states: Tensor, past: KeyValues | None, source: KeyValues, hidden: Tensor
    ) -> tuple[Tensor, KeyValues, Tensor]:
        """The outputs, cache and cross-attention of `states` (rows, new, width) after `past`."""
        normed = self.norm(states)
        known = self.attention.remember(normed)
        known = past.extended(known) if past else known
        attended, _ = self.attention(normed, known, causal_mask(states, known))
        states = states + self.dropout(attended)
        # A sentence's hypotheses query its one source together, so it need not be copied for each.
        queries = self.cross_norm(states).view(len(source.keys), -1, states.shape[-1])
        attended, cross = self.cross_attention(queries, source, hidden)
        states = states + self.dropout(attended).view_as(states)
        return states + self.dropout(self.feed_forward(states)), known, cross


def causal_mask(states: Tensor, known: KeyValues) -> Tensor:
    """A mask (new positions, all positions), true where a key comes after the query."""
    new, total = states.shape[1], known.keys.shape[2]
    return states.new_ones(new, total, dtype=torch.bool).triu(total - new + 1)
