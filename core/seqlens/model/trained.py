"""A model that seqlens trained: the weights of either family, with their vocabularies."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from seqlens.architecture import RecurrentArchitecture, Shape, count_parameters
from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.config import TrainingData
from seqlens.model.engine import Engine, engine_for
from seqlens.model.protocols import StepModel, TranslationModel
from seqlens.text.subwords import Vocabulary
from seqlens.text.tidying import Tidying
from seqlens.text.word_counts import WordCounts

if TYPE_CHECKING:
    from seqlens.networks.building import Network


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """Weights with their vocabularies. Only `twin` and `batched` import torch."""

    architecture: Shape
    weights: Mapping[str, Array]  # by their names in the model's file
    source: Vocabulary
    target: Vocabulary
    data: TrainingData
    tidying: Tidying | None = None  # without it, sentences are read as typed
    counts: WordCounts | None = None  # of the training sources

    @property
    def network(self) -> Engine:
        """The equations on these weights, which change while a model is being trained."""
        is_fixed = isinstance(self.weights, dict)
        return self._engine if is_fixed else engine_for(self.architecture, self.weights)

    @cached_property
    def _engine(self) -> Engine:
        return engine_for(self.architecture, self.weights)

    @cached_property
    def twin(self) -> "Network":
        """The same network in torch."""
        from seqlens.model.twins import twin_for

        return twin_for(self.architecture, self.weights)

    @property
    def batched(self) -> StepModel:
        from seqlens.model.twins import Batched

        return Batched(self.twin)

    @cached_property
    def parameter_count(self) -> int:
        return count_parameters(self.architecture, len(self.source), len(self.target))

    @cached_property
    def fingerprint(self) -> str:
        key = f"{_shape_key(self.architecture)} {self.data.length_ratio}"
        digest = hashlib.sha256(key.encode() + self.source.proto + self.target.proto)
        if self.tidying:
            # Stored reports hold the hash, so a table that a model lacks must not change it.
            cases = self.tidying.source.cases
            lacking = {name for name in ("phrases", "name_cues") if not getattr(cases, name)}
            digest.update(self.tidying.source.model_dump_json(exclude={"cases": lacking}).encode())
        for name in sorted(self.weights):
            digest.update(self.weights[name].tobytes())
        return digest.hexdigest()

    def describe(self) -> str:
        return self.architecture.describe()


class RecurrentModel(TrainedModel):
    """A trained model whose network is recurrent."""

    architecture: RecurrentArchitecture


def assemble(
    shape: Shape,
    weights: Mapping[str, Array],
    source: Vocabulary,
    target: Vocabulary,
    data: TrainingData,
    tidying: Tidying | None = None,
    counts: WordCounts | None = None,
) -> TrainedModel:
    kind = RecurrentModel if isinstance(shape, RecurrentArchitecture) else TrainedModel
    if data.writes_bytes:
        target = Vocabulary(target.proto, writes_bytes=True)
    return kind(shape, weights, source, target, data, tidying, counts)


def word_counts(model: TranslationModel) -> WordCounts | None:
    """The counts of a model's training words, if it is seqlens's own and stored them."""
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
    if not isinstance(shape, RecurrentArchitecture):
        return f"transformer, {shape.heads} heads"  # the weights' sizes say the rest
    cell = "plain RNN" if shape.cell == "rnn" else shape.cell.upper()
    attention = "no" if shape.attention == "none" else shape.attention
    layers = f"{shape.layers}-layer " * (shape.layers > 1)
    source = ", source reversed" * shape.reverse_source
    return f"{layers}{cell}, {shape.width} wide, {attention} attention{source}"
