"""Faster products of a few rows with a frozen matrix, which are most of one sentence's decoding.

A general product lays the matrix out afresh on every call, and for five rows that costs more than
the arithmetic. oneDNN can lay it out once. Torch does not promise these operators, so they are
tried first, and the plain product stands in wherever they are missing.
"""

from functools import cache

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

_MAX_ROWS = 64  # more rows gain little, and each count of rows compiles a kernel
_TYPICAL_ROWS = 5
_packed = WeakIdKeyDictionary()  # weight → (its version, its packed copy)


def is_packable(inputs: Tensor, weight: Tensor) -> bool:
    """Whether the fast product applies: a few rows, and a weight that takes no gradient."""
    frozen = torch.is_inference_mode_enabled() and not (
        weight.requires_grad or weight.is_inference()
    )
    few = 0 < inputs.numel() <= _MAX_ROWS * inputs.shape[-1]
    return frozen and few and weight.is_cpu and weight.dtype == torch.float32 and _is_supported()


def linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """Equal to `torch.nn.functional.linear`, up to rounding."""
    if is_packable(inputs, weight):
        return _packed_linear(inputs, weight, bias)
    return nn.functional.linear(inputs, weight, bias)


def _packed_linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    version, packed = _packed.get(weight, (None, None))
    if version != weight._version:
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        _packed[weight] = weight._version, packed
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "none", [], "")
    return outputs


@cache
def _is_supported() -> bool:
    with torch.inference_mode(False):
        weight = torch.arange(12.0, device="cpu").view(3, 4)
    inputs, bias = weight[:2] + 1, weight[:, 0].contiguous()
    try:
        return torch.allclose(_packed_linear(inputs, weight, bias), inputs @ weight.T + bias)
    except (AttributeError, RuntimeError):
        return False
