"""Encoder and decoder together, and the cache that lets the decoder go one token at a time."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from seqlens.architecture import TransformerArchitecture
from seqlens.networks.layers import Dropout
from seqlens.networks.quantisation import linear
from seqlens.networks.tokens import mix_inputs
from seqlens.networks.trainable import Trainable
from seqlens.networks.transformer.attention import KeyValues
from seqlens.networks.transformer.layers import (
    DecoderLayer,
    EncoderLayer,
    TokenEmbedding,
    add_positions,
)
from seqlens.text.subwords import PAD


class Cache(NamedTuple):
    """Each decoder layer's keys and values: of the source by sentence, of the past by row."""

    source: tuple[KeyValues, ...]
    hidden: Tensor  # (batch, 1, 1, source), true where there is no token
    past: tuple[KeyValues, ...] = ()

    def select(self, rows: Tensor, sentences: Tensor | None = None) -> "Cache":
        past = tuple(layer.select(rows) for layer in self.past)
        if sentences is None:
            return self._replace(past=past)
        return Cache(tuple(s.select(sentences) for s in self.source), self.hidden[sentences], past)


class Encoder(nn.Module):
    def __init__(self, shape: TransformerArchitecture, vocabulary: int, dropout: Dropout) -> None:
        super().__init__()
        self.embedding, self.dropout = TokenEmbedding(vocabulary, shape.width), dropout
        self.layers = nn.ModuleList(EncoderLayer(shape, dropout) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, embedded: Tensor, padding: Tensor) -> Tensor:
        states = self.dropout(add_positions(embedded))
        for layer in self.layers:
            states = layer(states, padding)
        return self.norm.forward(states)


class Decoder(nn.Module):
    def __init__(self, shape: TransformerArchitecture, vocabulary: int, dropout: Dropout) -> None:
        super().__init__()
        self.embedding, self.dropout = TokenEmbedding(vocabulary, shape.width), dropout
        self.layers = nn.ModuleList(DecoderLayer(shape, dropout) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)
        self.output_bias = nn.Parameter(torch.zeros(vocabulary))

    def start(self, states: Tensor, padding: Tensor) -> Cache:
        layers = (layer for layer in self.layers if isinstance(layer, DecoderLayer))
        return Cache(tuple(layer.cross_attention.remember(states) for layer in layers), padding)

    def forward(self, inputs: Tensor, cache: Cache) -> tuple[Tensor, Cache, list[Tensor]]:
        """The positions after those in the cache: all of them in training, one in a search.

        Gives their features, the longer cache, and each layer's cross-attention.
        """
        first = cache.past[0].keys.shape[2] if cache.past else 0
        states, known, crosses = self.dropout(add_positions(self.embedding(inputs), first)), [], []
        for i, layer in enumerate(self.layers):
            past = cache.past[i] if cache.past else None
            states, own, cross = layer(states, past, cache.source[i], cache.hidden)
            known.append(own)
            crosses.append(cross)
        return states, cache._replace(past=tuple(known)), crosses

    def readout(self, features: Tensor) -> Tensor:
        """The vector that is compared with each target embedding."""
        return self.norm.forward(features)


class Transformer(Trainable):
    """A Transformer encoder and decoder."""

    def __init__(
        self,
        architecture: TransformerArchitecture,
        source_size: int,
        target_size: int,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.architecture, self.dropout = architecture, Dropout(dropout)
        self.encoder = Encoder(architecture, source_size, self.dropout)
        self.decoder = Decoder(architecture, target_size, self.dropout)

    @property
    def device(self) -> torch.device:
        return self.decoder.output_bias.device

    def set_dropout(self, rate: float) -> None:
        self.dropout.rate = rate

    def embed(self, source: Tensor) -> Tensor:
        return self.encoder.embedding.forward(source)

    def encode(self, source: Tensor, embedded: Tensor | None = None) -> Cache:
        padding = (source == PAD)[:, None, None]
        states = self.encoder(self.embed(source) if embedded is None else embedded, padding)
        return self.decoder.start(states, padding)

    def logits(self, features: Tensor) -> Tensor:
        decoder = self.decoder
        return linear(decoder.readout(features), decoder.embedding.weight, decoder.output_bias)

    def features(self, source: Tensor, inputs: Tensor, embedded: Tensor | None = None) -> Tensor:
        return self.decoder.forward(inputs, self.encode(source, embedded))[0]

    def feed(self, source: Tensor, target: Tensor, forced: Tensor) -> tuple[Tensor, Tensor]:
        start = cache = self.encode(source)

        def advance(tokens: Tensor) -> Tensor:
            nonlocal cache
            features, cache, _ = self.decoder.forward(tokens, cache)
            return features

        inputs = mix_inputs(target, forced, advance, self.logits)
        return inputs, self.decoder.forward(inputs, start)[0]

    def step(self, tokens: Tensor, state: Cache) -> tuple[Tensor, Cache, Tensor | None]:
        features, cache, cross = self.decoder.forward(tokens.reshape(-1, 1), state)
        logprobs = self.logprobs(features).view(*tokens.shape, -1)
        return logprobs, cache, torch.stack(cross).mean((0, 2))  # over layers and heads
