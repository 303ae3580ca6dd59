"""What training, gradients and bulk decoding need of a network, whatever its family."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from seqlens.networks.tokens import pad
from seqlens.text.subwords import EOS


class Trainable(nn.Module, ABC):
    """An encoder and a decoder over seqlens's own vocabularies. Batches are padded ids."""

    @abstractmethod
    def set_dropout(self, rate: float) -> None: ...

    @abstractmethod
    def embed(self, source: Tensor) -> Tensor:
        """The source's embeddings (batch, source, width)."""

    @abstractmethod
    def encode(self, source: Tensor, embedded: Tensor | None = None) -> Any:
        """The state that `step` begins with. Probes pass `embedded` for its gradient."""

    @abstractmethod
    def step(self, tokens: Tensor, state: Any) -> tuple[Tensor, Any, Tensor | None]:
        """The log-probabilities after `tokens` (batch, hypotheses), the state, and attention."""

    @abstractmethod
    def features(self, source: Tensor, inputs: Tensor, embedded: Tensor | None = None) -> Tensor:
        """The decoder's output for known `inputs`."""

    @abstractmethod
    def feed(self, source: Tensor, target: Tensor, forced: Tensor) -> tuple[Tensor, Tensor]:
        """The inputs, of which those not `forced` are its own predictions, and their features."""

    @abstractmethod
    def logits(self, features: Tensor) -> Tensor: ...

    def logprobs(self, features: Tensor) -> Tensor:
        """The log-probabilities, in the logits' own memory where no gradient needs those."""
        logits = self.logits(features)
        return torch.log_softmax(logits, -1, out=None if logits.requires_grad else logits)

    def source_embeddings(self, source: Sequence[int]) -> tuple[Tensor, Tensor]:
        embedded = self.embed(pad([source], next(self.parameters()).device))[0]
        return embedded, torch.zeros_like(embedded)

    def next_logprobs(self, embedded: Tensor, inputs: Sequence[int]) -> Tensor:
        unpadded = torch.full(embedded.shape[:2], EOS, device=embedded.device)
        fed = pad([inputs], embedded.device).expand(len(embedded), -1)
        return self.logits(self.features(unpadded, fed, embedded)[:, -1]).log_softmax(-1)
