"""Encoder and decoder together."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from seqlens.model.attention import Memory
from seqlens.model.config import Architecture
from seqlens.model.decoder import Decoded, Decoder, State
from seqlens.model.encoder import Encoder
from seqlens.text.subwords import BOS, PAD


class Prediction(NamedTuple):
    logprobs: Tensor  # (batch, hypotheses, vocabulary)
    state: State
    attention: Tensor | None  # (batch, hypotheses, source)


class Seq2Seq(nn.Module):
    def __init__(
        self, architecture: Architecture, source_size: int, target_size: int, dropout: float = 0.0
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

    def encode(self, source: Tensor, embedded: Tensor | None = None) -> tuple[Memory, State]:
        """Read padded ids (batch, source). Probes pass `embedded` to take gradients by it."""
        padding = source == PAD
        embedded = self.encoder.embedding(source) if embedded is None else embedded
        states, contexts = self.encoder(embedded, (~padding).sum(1))
        keys = self.decoder.attention.keys(states) if self.decoder.attention else states
        return Memory(states, keys, padding[:, None]), self.decoder.start(contexts)

    def forward(self, source: Tensor, inputs: Tensor) -> Decoded:
        memory, state = self.encode(source)
        decoded: Decoded = self.decoder(inputs, state, memory)
        return decoded

    def predict(
        self, tokens: Tensor, state: State, memory: Memory, weights: Tensor | None = None
    ) -> Prediction:
        """The distribution of the token after each of `tokens` (batch, hypotheses)."""
        (features, reading), state = self.decoder.step(tokens, state, memory, weights)
        logprobs = self.decoder.logits(features).log_softmax(-1)
        return Prediction(logprobs, state, reading.weights if reading else None)


def pad(sentences: Sequence[Sequence[int]], device: torch.device | None = None) -> Tensor:
    longest = max(map(len, sentences))
    rows = [[*ids, *[PAD] * (longest - len(ids))] for ids in sentences]
    return torch.tensor(rows, device=device)


def shift_right(target: Tensor) -> Tensor:
    """The teacher-forced inputs for `target`: `<s>`, then each token one step late."""
    return nn.functional.pad(target[:, :-1], (1, 0), value=BOS)
