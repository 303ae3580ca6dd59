"""The decoder: previous token and state in, features for the next prediction out."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from seqlens.architecture import RecurrentArchitecture
from seqlens.networks.layers import Dropout, ScaledEmbedding
from seqlens.networks.quantisation import linear
from seqlens.networks.recurrent.attention import ATTENTIONS, Memory
from seqlens.networks.recurrent.cells import LayerState, Recurrent

State = tuple[LayerState, ...]  # bottom layer first
Step = tuple[Tensor, State, Tensor | None]  # [aₜ; sₜ] or sₜ alone, the state, attention's weights


class Decoder(nn.Module):
    """The recurrent decoder, with Luong's attention, Bahdanau's or none."""

    def __init__(
        self, architecture: RecurrentArchitecture, vocabulary_size: int, dropout: float
    ) -> None:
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
        """The first state: each layer's s₀ is the final state of the same layer of the encoder."""
        return tuple(layer.state_from(c) for layer, c in zip(self._stack, contexts, strict=True))

    def forward(self, inputs: Tensor, state: State, memory: Memory) -> Tensor:
        """The features for known `inputs` (batch, target): one fused call where equations allow."""
        if self.attends_first:
            return self._unroll(inputs, state, memory)
        hidden: Tensor = self.embedding(inputs)
        for layer, initial in zip(self._stack, state, strict=True):
            hidden = layer(self.dropout(hidden), initial)
        return _joined(self.attention(hidden, memory)[0] if self.attention else None, hidden)

    def step(self, tokens: Tensor, state: State, memory: Memory) -> Step:
        """One step for `tokens` (batch, hypotheses). The state has a row for each of them."""
        return self.advance(self.dropout(self.embedding(tokens)), state, memory)

    def readout(self, features: Tensor) -> Tensor:
        """LayerNorm(tanh(W [aₜ; sₜ])): the vector that is compared with each target embedding."""
        combined = linear(features, self.combine.weight, self.combine.bias)
        vectors: Tensor = self.dropout(self.norm(torch.tanh(combined)))
        return vectors

    def logits(self, features: Tensor) -> Tensor:
        return linear(self.readout(features), self.embedding.weight, self.output_bias)

    def advance(
        self,
        inputs: Tensor,
        state: State,
        memory: Memory,
        weights: Tensor | None = None,
        keep: Callable[[str, LayerState], LayerState] = lambda _, state: state,
    ) -> Step:
        """One step for embedded inputs. Each layer's new state passes through `keep`."""
        shape, context = inputs.shape, None
        if self.attention and self.attends_first:
            context, weights = self.attention(state[-1][0].view(shape), memory, weights)
            inputs = torch.cat([inputs, context], -1)
        states: list[LayerState] = []
        for i, (layer, previous) in enumerate(zip(self._stack, state, strict=True)):
            below = self.dropout(states[-1][0]) if states else inputs.flatten(0, 1)
            states.append(keep(f"decoder.{i}", layer.step(below, previous)))
        hidden = states[-1][0].view(shape)
        if self.attention and not self.attends_first:
            context, weights = self.attention(hidden, memory, weights)
        return _joined(context, hidden), tuple(states), weights

    def _unroll(self, inputs: Tensor, state: State, memory: Memory) -> Tensor:
        steps = []
        for embedded in self.dropout(self.embedding(inputs)).split(1, dim=1):
            features, state, _ = self.advance(embedded, state, memory)
            steps.append(features)
        return torch.cat(steps, 1)


def _joined(context: Tensor | None, hidden: Tensor) -> Tensor:
    return hidden if context is None else torch.cat([context, hidden], -1)
