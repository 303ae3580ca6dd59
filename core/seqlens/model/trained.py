"""A model that seqlens trained: a network of either family, with its vocabularies."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from seqlens.errors import SeqlensError
from seqlens.model.config import TrainingData
from seqlens.model.protocols import TranslationModel
from seqlens.model.recurrent.architecture import Architecture
from seqlens.model.recurrent.network import Seq2Seq
from seqlens.model.shapes import Shape
from seqlens.model.transformer.network import Transformer
from seqlens.text.subwords import Vocabulary
from seqlens.text.tidying import Tidying
from seqlens.text.word_counts import WordCounts

Network = Seq2Seq | Transformer


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A network with its vocabularies."""

    network: Network
    source: Vocabulary
    target: Vocabulary
    data: TrainingData
    tidying: Tidying | None = None  # without it, sentences are read as typed
    counts: WordCounts | None = None  # of the training sources

    @property
    def architecture(self) -> Shape:
        return self.network.architecture

    @cached_property
    def parameter_count(self) -> int:
        return sum(parameter.numel() for parameter in self.network.parameters())

    @cached_property
    def fingerprint(self) -> str:
        key = f"{_shape_key(self.architecture)} {self.data.length_ratio}"
        digest = hashlib.sha256(key.encode() + self.source.proto + self.target.proto)
        if self.tidying:
            # Stored reports hold the hash, so a table that a model lacks must not change it.
            cases = self.tidying.source.cases
            lacking = {name for name in ("phrases", "name_cues") if not getattr(cases, name)}
            digest.update(self.tidying.source.model_dump_json(exclude={"cases": lacking}).encode())
        for _, tensor in sorted(self.network.state_dict().items()):
            digest.update(tensor.cpu().numpy().tobytes())
        return digest.hexdigest()

    def describe(self) -> str:
        return self.architecture.describe()


class RecurrentModel(TrainedModel):
    """A trained model whose network is recurrent."""

    network: Seq2Seq

    @property
    def architecture(self) -> Architecture:
        return self.network.architecture


def new_network(shape: Shape, source_size: int, target_size: int, dropout: float = 0.0) -> Network:
    if isinstance(shape, Architecture):
        return Seq2Seq(shape, source_size, target_size, dropout)
    return Transformer(shape, source_size, target_size, dropout)


def assemble(
    network: Network,
    source: Vocabulary,
    target: Vocabulary,
    data: TrainingData,
    tidying: Tidying | None = None,
    counts: WordCounts | None = None,
) -> TrainedModel:
    kind = RecurrentModel if isinstance(network, Seq2Seq) else TrainedModel
    if data.writes_bytes:
        target = Vocabulary(target.proto, writes_bytes=True)
    return kind(network, source, target, data, tidying, counts)


def word_counts(model: TranslationModel) -> WordCounts | None:
    """None for an outside model, and for one that was stored without them."""
    return model.counts if isinstance(model, TrainedModel) else None


def as_trained(model: TranslationModel) -> TrainedModel:
    """The model itself, for work that only seqlens's own networks allow."""
    if not isinstance(model, TrainedModel):
        raise SeqlensError(f"This needs a model that seqlens trained, not {model.describe()}.")
    return model


def as_recurrent(model: TranslationModel) -> RecurrentModel:
    """The model itself, for a view that looks inside a recurrent network."""
    if not isinstance(model, RecurrentModel):
        raise SeqlensError(f"This needs a recurrent model, not {model.describe()}.")
    return model


def _shape_key(shape: Shape) -> str:
    """The settings as fingerprints spell them. Never reword it: stored reports hold the hash."""
    if not isinstance(shape, Architecture):
        return f"transformer, {shape.heads} heads"  # the weights' sizes say the rest
    cell = "plain RNN" if shape.cell == "rnn" else shape.cell.upper()
    attention = "no" if shape.attention == "none" else shape.attention
    layers = f"{shape.layers}-layer " * (shape.layers > 1)
    source = ", source reversed" * shape.reverse_source
    return f"{layers}{cell}, {shape.width} wide, {attention} attention{source}"
