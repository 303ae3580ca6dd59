"""The sampled softmax (Jean et al. 2015): a batch is scored against a part of the vocabulary."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

COMMONEST, RANDOM = 700, 700  # pieces, beside the batch's own


class Sample(NamedTuple):
    """The pieces that stand for the whole vocabulary in one update."""

    ids: Tensor  # in rising order
    log_weights: Tensor  # added to their logits


def draw_sample(target: Tensor, counts: Tensor) -> Sample:
    """The batch's pieces, the commonest by `counts`, and a random few of the rest.

    Each random piece weighs as much as all that it stands for, so that the softmax's denominator
    is right on average.
    """
    log_weights = torch.full(counts.shape, -math.inf)
    log_weights[target.flatten()] = 0
    log_weights[counts.argsort(descending=True, stable=True)[:COMMONEST]] = 0
    rest = log_weights.isinf().nonzero()[:, 0]
    log_weights[rest[torch.randperm(len(rest))[:RANDOM]]] = math.log(max(1, len(rest) / RANDOM))
    ids = log_weights.isfinite().nonzero()[:, 0]
    return Sample(ids, log_weights[ids])
