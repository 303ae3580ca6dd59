"""Gradients by the source's embeddings, along the line from a baseline to the real ones."""

from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from seqlens.model.protocols import Ids

_ROWS = 16  # points differentiated together, which bounds the memory


class Differentiable(Protocol):
    """The `twin` of a model that offers gradients."""

    def source_embeddings(self, source: Ids) -> tuple[Tensor, Tensor]:
        """The embeddings (source, width), and as many that stand for no token."""

    def next_logprobs(self, embedded: Tensor, inputs: Ids) -> Tensor:
        """The log-probabilities (batch, vocabulary) after `inputs`, for each embedded source."""


class EmbeddingPath(NamedTuple):
    """A straight line of source embeddings, with the places at which its gradient is taken."""

    network: Differentiable
    start: Tensor  # (source, width)
    end: Tensor
    places: Tensor  # from 0 at the start to 1 at the end
    weights: Tensor

    @classmethod
    def of(cls, network: Differentiable, source: Ids, points: int | None) -> "EmbeddingPath":
        """The path from the baseline to the embeddings of `source`.

        Without `points`, it gives gradient × input: one point, at the end of a line from 0.
        """
        embedded, baseline = (part.detach() for part in network.source_embeddings(source))
        if points is None:
            return cls(network, torch.zeros_like(embedded), embedded, torch.ones(1), torch.ones(1))
        start = torch.cat([baseline[:-1], embedded[-1:]])  # </s> is no word, so it stays
        places, weights = (torch.tensor(x).float() for x in np.polynomial.legendre.leggauss(points))
        return cls(network, start, embedded, (places + 1) / 2, weights / 2)

    def integral(self, inputs: Ids, token: int) -> list[float]:
        """(x − x₀) · ∫ ∂ log p / ∂x, for each source token (Sundararajan et al. 2017)."""
        mean = torch.zeros_like(self.end)
        for places, weights in zip(
            self.places.split(_ROWS), self.weights.split(_ROWS), strict=True
        ):
            with torch.enable_grad():
                points = self.start.lerp(self.end, places[:, None, None]).requires_grad_()
                total = self.network.next_logprobs(points, inputs)[:, token] @ weights
                mean += torch.autograd.grad(total, points)[0].sum(0)
        return (mean * (self.end - self.start)).sum(-1).tolist()

    @torch.no_grad()
    def rise(self, inputs: Ids, token: int) -> float:
        """How much the token's log-probability rises from the start to the end."""
        start, end = self.network.next_logprobs(torch.stack([self.start, self.end]), inputs)
        return float(end[token] - start[token])
