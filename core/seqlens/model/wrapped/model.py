"""A user's own network with its vocabularies, as a `TranslationModel`."""

import uuid
from dataclasses import dataclass

from seqlens.model.config import TrainingData
from seqlens.model.protocols import Tokenizer
from seqlens.model.wrapped.network import WrappedNetwork


@dataclass(frozen=True, eq=False)
class WrappedModel:
    network: WrappedNetwork
    source: Tokenizer
    target: Tokenizer
    data: TrainingData

    tidying = None
    needs_equal_lengths = True  # in a batch

    @property
    def fingerprint(self) -> str:
        """A new value for each model, since a user's code may read anything."""
        return uuid.uuid4().hex

    @property
    def parameter_count(self) -> int:
        module = self.network.module
        return sum(parameter.numel() for parameter in module.parameters()) if module else 0

    def describe(self) -> str:
        module = self.network.module
        return f"your own {type(module).__name__ if module else 'function'}"
