"""The output layer and label-smoothed cross-entropy, as one operation."""

from typing import Any

import torch
from torch import Tensor

_CPU_LOGITS = 6 << 20  # in a chunk


def output_loss(
    vectors: Tensor, weight: Tensor, bias: Tensor, target: Tensor, smoothing: float
) -> tuple[Tensor, Tensor]:
    """Summed over tokens: the smoothed loss to train on, and the plain one to report.

    Matrix products are made in the type of `vectors`, and all sums in that of `weight`.
    """
    loss, plain = _OutputLoss.apply(vectors, weight, bias, target, smoothing)  # type: ignore[no-untyped-call]
    return loss, plain


class _OutputLoss(torch.autograd.Function):
    """Equal to `cross_entropy(linear(…))`, which makes five passes over all the logits.

    The gradient by the logits is the softmax less the smoothed target. So it is formed in place,
    a chunk at a time, and the uniform part of the target reduces to sums over the inputs.
    """

    @staticmethod
    def forward(
        ctx: Any, vectors: Tensor, weight: Tensor, bias: Tensor, target: Tensor, smoothing: float
    ) -> tuple[Tensor, Tensor]:
        size = len(weight)
        rows = max(1, _CPU_LOGITS // size) if vectors.is_cpu else len(vectors)
        uniform, factor = smoothing / size, weight.to(vectors.dtype)
        vector_sum, weight_sum = vectors.sum(0, dtype=weight.dtype), weight.sum(0)
        by_vectors = (-uniform * weight_sum).repeat(len(vectors), 1)
        by_weight = (-uniform * vector_sum).repeat(size, 1).T
        by_bias = torch.full_like(bias, -uniform * len(vectors))
        normalisers, chosen = weight.new_zeros(2)
        chunks = zip(vectors.split(rows), target[:, None].split(rows), strict=True)
        for (chunk, wanted), by_chunk in zip(chunks, by_vectors.split(rows), strict=True):
            logits = (chunk @ factor.T).to(weight.dtype).add_(bias)
            chosen += logits.gather(1, wanted).sum()
            highest = logits.amax(1)
            softmax = torch.softmax(logits, 1, out=logits)
            normalisers += (highest - softmax.amax(1).log()).sum()
            error = softmax.scatter_(1, wanted, softmax.gather(1, wanted) - (1 - smoothing))
            by_bias += error.sum(0)
            error = error.to(vectors.dtype)
            _add_product(by_chunk, error, factor)
            _add_product(by_weight, chunk.T, error)
        ctx.save_for_backward(by_vectors, by_weight.T, by_bias)
        all_logits = vector_sum @ weight_sum + len(vectors) * bias.sum()
        plain = normalisers - chosen
        ctx.mark_non_differentiable(plain)
        return normalisers - (1 - smoothing) * chosen - uniform * all_logits, plain

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradients[0] * saved for saved in ctx.saved_tensors), None, None


def _add_product(total: Tensor, left: Tensor, right: Tensor) -> None:
    """`total += left @ right`, with no product in between where the types agree."""
    if left.dtype == total.dtype:
        total.addmm_(left, right)
    else:
        total += left @ right
