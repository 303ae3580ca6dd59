"""The decoder: previous token and state in, features for the next prediction out."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from seqlens.model.fast_linear import linear
from seqlens.model.layers import Dropout, ScaledEmbedding
from seqlens.model.recurrent.architecture import Architecture
from seqlens.model.recurrent.attention import ATTENTIONS, AttentionOutput, Memory
from seqlens.model.recurrent.cells import LayerState, Recurrent

State = tuple[LayerState, ...]  # bottom layer first


class Decoded(NamedTuple):
    """The decoder's output, before it is compared with the vocabulary."""

    features: Tensor  # [aₜ; sₜ], or sₜ alone: (batch, steps or hypotheses, ·)
    reading: AttentionOutput | None  # what attention made of the source


class Decoder(nn.Module):
    """The recurrent decoder, with Luong's attention, Bahdanau's or none."""

    def __init__(self, architecture: Architecture, vocabulary_size: int, dropout: float) -> None:
        super().__init__()
        width, kind = architecture.width, architecture.attention
        self.attends_first = kind == "additive"  # with sₜ₋₁, and feeds aₜ to the cell
        input_widths = [width * (1 + self.attends_first)] + [width] * (architecture.layers - 1)
        self.embedding = ScaledEmbedding(vocabulary_size, width)
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(Recurrent(architecture.cell, w, width) for w in input_widths)
        self.attention = None if kind == "none" else ATTENTIONS[kind](width)
        self.combine = nn.Linear(width if kind == "none" else 2 * width, width)
        self.norm = nn.LayerNorm(width)
        self.output_bias = nn.Parameter(torch.zeros(vocabulary_size))

    @property
    def _stack(self) -> list[Recurrent]:
        return [layer for layer in self.layers if isinstance(layer, Recurrent)]

    def start(self, contexts: list[Tensor]) -> State:
        """s₀ of each layer is the final state of the same layer of the encoder."""
        return tuple(layer.state_from(c) for layer, c in zip(self._stack, contexts, strict=True))

    def forward(self, inputs: Tensor, state: State, memory: Memory) -> Decoded:
        """All steps for known `inputs` (batch, target): one fused call where equations allow."""
        if self.attends_first:
            return self._unroll(inputs, state, memory)
        hidden = self.embedding(inputs)
        for layer, initial in zip(self._stack, state, strict=True):
            hidden = layer(self.dropout(hidden), initial)
        return _joined(hidden, self.attention(hidden, memory) if self.attention else None)

    def step(
        self, tokens: Tensor, state: State, memory: Memory, weights: Tensor | None = None
    ) -> tuple[Decoded, State]:
        """One step for `tokens` (batch, hypotheses). The state has a row for each of them."""
        is_plain = not (self.training or self.attends_first)  # the cell reads the embedding alone
        inputs = self.dropout(self.embedding(tokens))
        return self._advance(inputs, state, memory, weights, tokens if is_plain else None)

    def readout(self, features: Tensor) -> Tensor:
        """LayerNorm(tanh(W [aₜ; sₜ])): the vector that is compared with each target embedding."""
        combined = linear(features, self.combine.weight, self.combine.bias)
        vectors: Tensor = self.dropout(self.norm(torch.tanh(combined)))
        return vectors

    def logits(self, features: Tensor) -> Tensor:
        return linear(self.readout(features), self.embedding.weight, self.output_bias)

    def _advance(
        self,
        inputs: Tensor,
        state: State,
        memory: Memory,
        weights: Tensor | None = None,
        tokens: Tensor | None = None,
    ) -> tuple[Decoded, State]:
        shape, attended = inputs.shape, None
        if self.attention and self.attends_first:
            attended = self.attention(state[-1][0].view(shape), memory, weights)
            inputs = torch.cat([inputs, attended.context], -1)
        states: list[LayerState] = []
        for layer, previous in zip(self._stack, state, strict=True):
            below = self.dropout(states[-1][0]) if states else inputs.flatten(0, 1)
            states.append(layer.step(below, previous, None if states else tokens))
        hidden = states[-1][0].view(shape)
        if self.attention and not self.attends_first:
            attended = self.attention(hidden, memory, weights)
        return _joined(hidden, attended), tuple(states)

    def _unroll(self, inputs: Tensor, state: State, memory: Memory) -> Decoded:
        steps = []
        for embedded in self.dropout(self.embedding(inputs)).split(1, dim=1):
            decoded, state = self._advance(embedded, state, memory)
            steps.append(decoded)
        return join_steps(steps)


def join_steps(steps: list[Decoded]) -> Decoded:
    """Single steps of a decoder with attention, as one pass."""
    outputs = zip(*(step.reading for step in steps if step.reading), strict=True)
    attended = AttentionOutput(*(torch.cat(parts, 1) for parts in outputs))
    return Decoded(torch.cat([step.features for step in steps], 1), attended)


def _joined(hidden: Tensor, attended: AttentionOutput | None) -> Decoded:
    return Decoded(torch.cat([attended.context, hidden], -1) if attended else hidden, attended)


def select_rows(state: State, rows: Tensor) -> State:
    """The state of the hypotheses in `rows`."""
    return tuple(tuple(part.index_select(0, rows) for part in layer) for layer in state)
