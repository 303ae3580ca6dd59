"""Encoder and decoder together."""

import torch
from torch import Tensor

from seqlens.model.protocols import Ids, Prediction
from seqlens.model.recurrent.architecture import Architecture
from seqlens.model.recurrent.attention import Memory
from seqlens.model.recurrent.decoder import Decoded, Decoder, State
from seqlens.model.recurrent.encoder import Encoder
from seqlens.model.recurrent.stepping import Stepping
from seqlens.model.recurrent.teacher_forcing import choose_inputs
from seqlens.model.tokens import pad
from seqlens.model.trainable import Trainable
from seqlens.text.subwords import PAD


class Seq2Seq(Trainable, Stepping):
    """A recurrent encoder and decoder."""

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

    @property
    def has_attention(self) -> bool:
        return self.decoder.attention is not None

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

    def embed(self, source: Tensor) -> Tensor:
        embedded: Tensor = self.encoder.embedding(source)
        return embedded

    def features(self, source: Tensor, inputs: Tensor, embedded: Tensor | None = None) -> Tensor:
        memory, state = self.encode(source, embedded)
        return self.decoder.forward(inputs, state, memory).features

    def feed(self, source: Tensor, target: Tensor, forced: Tensor) -> tuple[Tensor, Tensor]:
        memory, state = self.encode(source)
        inputs = choose_inputs(self.decoder, state, memory, target, forced)
        return inputs, self.decoder.forward(inputs, state, memory).features

    def logits(self, features: Tensor) -> Tensor:
        return self.decoder.logits(features)

    def predict(
        self, tokens: Tensor, state: State, memory: Memory, weights: Tensor | None = None
    ) -> Prediction:
        """The distribution of the token after each of `tokens` (batch, hypotheses)."""
        (features, attended), state = self.decoder.step(tokens, state, memory, weights)
        logits = self.decoder.logits(features)
        logprobs = torch.log_softmax(logits, -1, out=None if logits.requires_grad else logits)
        return Prediction(logprobs, state, attended.weights if attended else None)

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Tensor, Tensor | None]:
        """All the steps in one fused pass."""
        features, attended = self(pad([source], self.device), pad([inputs], self.device))
        logprobs = self.decoder.logits(features[0]).log_softmax(-1)
        return logprobs, attended.weights[0] if attended else None
