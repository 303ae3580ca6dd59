"""Encoder and decoder together."""

from typing import NamedTuple

import torch
from torch import Tensor

from seqlens.architecture import RecurrentArchitecture
from seqlens.networks.recurrent.attention import Memory
from seqlens.networks.recurrent.decoder import Decoder, State
from seqlens.networks.recurrent.encoder import Encoder
from seqlens.networks.tokens import mix_inputs
from seqlens.networks.trainable import Trainable
from seqlens.text.subwords import PAD


class RecurrentState(NamedTuple):
    """The encoded sources, a row a sentence, and the decoder's layers, a row a hypothesis."""

    memory: Memory
    layers: State

    def select(self, rows: Tensor, sentences: Tensor | None = None) -> "RecurrentState":
        memory = self.memory if sentences is None else self.memory.select(sentences)
        layers = tuple(tuple(part.index_select(0, rows) for part in own) for own in self.layers)
        return RecurrentState(memory, layers)


class Seq2Seq(Trainable):
    """A recurrent encoder and decoder."""

    def __init__(
        self,
        architecture: RecurrentArchitecture,
        source_size: int,
        target_size: int,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.architecture = architecture
        self.encoder = Encoder(architecture, source_size, dropout)
        self.decoder = Decoder(architecture, target_size, dropout)

    @property
    def device(self) -> torch.device:
        return self.decoder.output_bias.device

    def set_dropout(self, rate: float) -> None:
        self.encoder.dropout.rate = self.decoder.dropout.rate = rate

    def encode(self, source: Tensor, embedded: Tensor | None = None) -> RecurrentState:
        """Read padded ids (batch, source). Probes pass `embedded` to take gradients by it."""
        padding = source == PAD
        embedded = self.encoder.embedding(source) if embedded is None else embedded
        states, contexts = self.encoder(embedded, (~padding).sum(1))
        keys = self.decoder.attention.keys(states) if self.decoder.attention else states
        return RecurrentState(Memory(states, keys, padding[:, None]), self.decoder.start(contexts))

    def embed(self, source: Tensor) -> Tensor:
        embedded: Tensor = self.encoder.embedding(source)
        return embedded

    def features(self, source: Tensor, inputs: Tensor, embedded: Tensor | None = None) -> Tensor:
        memory, state = self.encode(source, embedded)
        return self.decoder.forward(inputs, state, memory)

    def feed(self, source: Tensor, target: Tensor, forced: Tensor) -> tuple[Tensor, Tensor]:
        memory, start = self.encode(source)
        state = start

        def advance(tokens: Tensor) -> Tensor:
            nonlocal state
            features, state, _ = self.decoder.step(tokens, state, memory)
            return features

        inputs = mix_inputs(target, forced, advance, self.logits)
        return inputs, self.decoder.forward(inputs, start, memory)

    def logits(self, features: Tensor) -> Tensor:
        return self.decoder.logits(features)

    def step(
        self, tokens: Tensor, state: RecurrentState
    ) -> tuple[Tensor, RecurrentState, Tensor | None]:
        features, layers, weights = self.decoder.step(tokens, state.layers, state.memory)
        return self.logprobs(features), state._replace(layers=layers), weights
