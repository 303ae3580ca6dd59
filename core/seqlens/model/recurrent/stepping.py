"""How a network with `encode` and `predict` takes part in a search, as a `StepModel`."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from seqlens.model.protocols import Ids, Prediction, step_through
from seqlens.model.recurrent.attention import Memory
from seqlens.model.recurrent.decoder import State, select_rows
from seqlens.model.tokens import pad


class RecurrentState(NamedTuple):
    """The encoded sources, a row a sentence, and the decoder's layers, a row a hypothesis."""

    memory: Memory
    layers: State

    def select(self, rows: Tensor, sentences: Tensor | None = None) -> "RecurrentState":
        memory = self.memory if sentences is None else self.memory.select(sentences)
        return RecurrentState(memory, select_rows(self.layers, rows))


class Stepping:
    """The methods of a `StepModel`, for a subclass that gives `encode` and `predict`."""

    @property
    def device(self) -> torch.device:
        return torch.device("cpu")

    @property
    def has_attention(self) -> bool:
        return False

    def encode(self, source: Tensor) -> tuple[Memory, State]:
        raise NotImplementedError

    def predict(
        self, tokens: Tensor, state: State, memory: Memory, weights: Tensor | None = None
    ) -> Prediction:
        raise NotImplementedError

    def begin(self, sources: Sequence[Ids]) -> RecurrentState:
        return RecurrentState(*self.encode(pad(sources, self.device)))

    def step(self, tokens: Tensor, state: RecurrentState, look_at: Ids = ()) -> Prediction:
        memory, layers = state
        weights = even_attention(look_at, memory)
        logprobs, layers, attention = self.predict(tokens, layers, memory, weights)
        return Prediction(logprobs, RecurrentState(memory, layers), attention)

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Tensor, Tensor | None]:
        return step_through(self, source, inputs)


def even_attention(positions: Ids, memory: Memory) -> Tensor | None:
    """Attention weights shared evenly between source positions; None without any."""
    if not positions:
        return None
    weights = memory.values.new_zeros(memory.values.shape[1])
    weights[list(positions)] = 1
    return weights / weights.sum()
