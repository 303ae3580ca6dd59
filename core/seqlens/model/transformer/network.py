"""Encoder and decoder together, and the cache that lets the decoder go one token at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from seqlens.model.fast_linear import linear
from seqlens.model.heads import Capture, Heads, Kind, Looks, cross_attention_mask, mean_attention
from seqlens.model.layers import Dropout
from seqlens.model.protocols import Ids, Prediction
from seqlens.model.tokens import mix_inputs, pad
from seqlens.model.trainable import Trainable
from seqlens.model.transformer.architecture import TransformerArchitecture
from seqlens.model.transformer.attention import KeyValues
from seqlens.model.transformer.layers import (
    DecoderLayer,
    EncoderLayer,
    TokenEmbedding,
    add_positions,
)
from seqlens.text.subwords import PAD


class Cache(NamedTuple):
    """Each decoder layer's keys and values: of the source by sentence, of the past by row."""

    source: tuple[KeyValues, ...]
    hidden: Tensor  # (batch, 1, 1 or queries, source), true where there is nothing to look at
    past: tuple[KeyValues, ...] = ()

    def select(self, rows: Tensor, sentences: Tensor | None = None) -> "Cache":
        past = tuple(layer.select(rows) for layer in self.past)
        if sentences is None:
            return self._replace(past=past)
        return Cache(tuple(s.select(sentences) for s in self.source), self.hidden[sentences], past)


class Decoded(NamedTuple):
    features: Tensor  # (rows, new positions, width)
    cache: Cache
    own: list[Heads]  # by layer
    cross: list[Heads]


class Encoder(nn.Module):
    def __init__(self, shape: TransformerArchitecture, vocabulary: int, dropout: Dropout) -> None:
        super().__init__()
        self.embedding, self.dropout = TokenEmbedding(vocabulary, shape.width), dropout
        self.layers = nn.ModuleList(EncoderLayer(shape, dropout) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, embedded: Tensor, padding: Tensor) -> tuple[Tensor, list[Heads]]:
        states, seen = self.dropout(add_positions(embedded)), []
        for layer in self.layers:
            states, heads = layer(states, padding)
            seen.append(heads)
        return self.norm(states), seen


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

    def forward(self, inputs: Tensor, cache: Cache) -> Decoded:
        """The positions after those in the cache: all of them in training, one in a search."""
        first = cache.past[0].keys.shape[2] if cache.past else 0
        states, owns, crosses = self.dropout(add_positions(self.embedding(inputs), first)), [], []
        for i, layer in enumerate(self.layers):
            past = cache.past[i] if cache.past else None
            states, own, cross = layer(states, past, cache.source[i], cache.hidden)
            owns.append(own)
            crosses.append(cross)
        known = tuple(KeyValues(own.keys, own.values) for own in owns)
        return Decoded(states, cache._replace(past=known), owns, crosses)

    def readout(self, features: Tensor) -> Tensor:
        """The vector that is compared with each target embedding."""
        return self.norm.forward(features)


class Transformer(Trainable):
    """A Transformer encoder and decoder."""

    has_attention = True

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

    def encode(self, source: Tensor, embedded: Tensor | None = None) -> tuple[Cache, list[Heads]]:
        padding = (source == PAD)[:, None, None]
        states, heads = self.encoder(self.embed(source) if embedded is None else embedded, padding)
        return self.decoder.start(states, padding), heads

    def logits(self, features: Tensor) -> Tensor:
        decoder = self.decoder
        return linear(decoder.readout(features), decoder.embedding.weight, decoder.output_bias)

    def features(self, source: Tensor, inputs: Tensor, embedded: Tensor | None = None) -> Tensor:
        return self.decoder.forward(inputs, self.encode(source, embedded)[0]).features

    def feed(self, source: Tensor, target: Tensor, forced: Tensor) -> tuple[Tensor, Tensor]:
        start = cache = self.encode(source)[0]

        def advance(tokens: Tensor) -> Tensor:
            nonlocal cache
            features, cache, _, _ = self.decoder.forward(tokens, cache)
            return features

        inputs = mix_inputs(target, forced, advance, self.logits)
        return inputs, self.decoder.forward(inputs, start).features

    def begin(self, sources: Sequence[Ids]) -> Cache:
        return self.encode(pad(sources, self.device))[0]

    def step(self, tokens: Tensor, state: Cache, look_at: Ids = ()) -> Prediction:
        narrowed = self._narrowed(state, {0: look_at}, 1) if look_at else state
        features, cache, _, cross = self.decoder.forward(tokens.reshape(-1, 1), narrowed)
        logprobs = self.logits(features).log_softmax(-1).view(*tokens.shape, -1)
        attention = mean_attention([heads.weights for heads in cross])
        return Prediction(logprobs, cache._replace(hidden=state.hidden), attention)

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Tensor, Tensor | None]:
        layers, logprobs, *_ = self.capture(source, inputs, {})
        return logprobs, mean_attention([heads.weights for heads in layers["cross"]])[0]

    def capture(self, source: Ids, inputs: Ids, looks: Looks) -> Capture:
        cache, encoder = self.encode(pad([source], self.device))
        narrowed = self._narrowed(cache, looks, len(inputs))
        features, _, own, cross = self.decoder.forward(pad([inputs], self.device), narrowed)
        layers: dict[Kind, list[Heads]] = {"cross": cross, "encoder": encoder, "decoder": own}
        return Capture(layers, self.logits(features[0]).log_softmax(-1))

    def _narrowed(self, cache: Cache, looks: Looks, steps: int) -> Cache:
        hidden = cross_attention_mask(looks, steps, cache.hidden.shape[-1], self.device)
        return cache._replace(hidden=cache.hidden | hidden)
