"""The encoder: source tokens in, states h₁…h_N and the context vector out."""

import torch
from torch import Tensor, nn

from seqlens.architecture import RecurrentArchitecture
from seqlens.networks.layers import Dropout, ScaledEmbedding
from seqlens.networks.recurrent.cells import Recurrent


class Encoder(nn.Module):
    """The recurrent encoder."""

    def __init__(
        self, architecture: RecurrentArchitecture, vocabulary_size: int, dropout: float
    ) -> None:
        super().__init__()
        self.reverse_source = architecture.reverse_source
        self.embedding = ScaledEmbedding(vocabulary_size, architecture.width)
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(EncoderLayer(architecture) for _ in range(architecture.layers))

    def forward(self, embedded: Tensor, lengths: Tensor) -> tuple[Tensor, list[Tensor]]:
        """States (batch, source, width) in reading order, and each layer's final state."""
        # A reversed source still ends in </s>.
        states = flip(embedded, lengths - 1) if self.reverse_source else embedded
        contexts = []
        for layer in self.layers:
            states, context = layer(self.dropout(states), lengths)
            contexts.append(context)
        return flip(states, lengths - 1) if self.reverse_source else states, contexts


class EncoderLayer(nn.Module):
    """One layer, in one direction or two. Flipping each sentence is faster than packing them."""

    def __init__(self, architecture: RecurrentArchitecture) -> None:
        super().__init__()
        cell, width = architecture.cell, architecture.width
        each = width // 2 if architecture.bidirectional else width
        self.rightward = Recurrent(cell, width, each)
        self.leftward = Recurrent(cell, width, each) if architecture.bidirectional else None

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        states = self.rightward(inputs)
        final = states[torch.arange(len(lengths), device=lengths.device), lengths - 1]
        if self.leftward is None:
            return states, final
        leftward = flip(self.leftward(flip(inputs, lengths)), lengths)
        return torch.cat([states, leftward], -1), torch.cat([final, leftward[:, 0]], -1)


def flip(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Reverse the first `lengths` positions of each row, leaving the rest in place."""
    batch, longest, width = sequences.shape
    positions = torch.arange(longest, device=lengths.device)
    mirrored = lengths[:, None] - 1 - positions
    rows = torch.arange(batch, device=lengths.device)[:, None] * longest
    order = rows + torch.where(mirrored >= 0, mirrored, positions)
    return sequences.reshape(-1, width).index_select(0, order.flatten()).view(sequences.shape)
