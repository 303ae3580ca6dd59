"""Faster matrix products on a CPU, through oneDNN.

Torch's general product lays a matrix out afresh on every call, which for five rows costs more than
the arithmetic, and on AMD processors it leaves AVX-512 unused. Torch does not promise the oneDNN
operators, so they are tried first, and the plain product stands in wherever they are missing.
"""

from functools import cache

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

from seqlens.networks import quantisation

_LARGE = 1 << 24  # multiplications that repay compiling a kernel for their shape
_TYPICAL_ROWS = 5
_packed = WeakIdKeyDictionary()  # weight → (its version, its packed copy)


def is_packable(inputs: Tensor, weight: Tensor) -> bool:
    """Whether the weight is frozen, so that it can be laid out once for all products."""
    frozen = torch.is_inference_mode_enabled() and not (
        weight.requires_grad or weight.is_inference()
    )
    return frozen and _suits(inputs)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """Equal to `torch.nn.functional.linear`, up to rounding, unless quantisation is wanted."""
    if is_packable(inputs, weight):
        return (quantisation.linear if quantisation.is_wanted() else _packed_linear)(
            inputs, weight, bias
        )
    if not torch.is_grad_enabled() and _is_large(inputs, weight):
        return _onednn_linear(inputs, weight, bias)
    return nn.functional.linear(inputs, weight, bias)


class Linear(nn.Linear):
    """`nn.Linear`, through `linear`."""

    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


def product(left: Tensor, right: Tensor) -> Tensor:
    """Equal to `left @ right`, up to rounding. No gradient flows through it."""
    return _onednn_linear(left, right.T, None) if _is_large(left, right.T) else left @ right


def add_product(total: Tensor, left: Tensor, right: Tensor) -> None:
    """`total += left @ right`, if it can without a product in between."""
    if _is_large(left, right.T) or left.dtype != total.dtype:
        total += product(left, right)
    else:
        total.addmm_(left, right)


def _suits(inputs: Tensor) -> bool:
    is_plain = inputs.is_cpu and inputs.dtype == torch.float32 and inputs.numel() > 0
    return is_plain and not torch.is_autocast_enabled("cpu") and _is_supported()


def _is_large(inputs: Tensor, weight: Tensor) -> bool:
    return inputs.numel() * len(weight) >= _LARGE and has_avx512() and _suits(inputs)


@cache
def has_avx512() -> bool:
    """Without it, torch's own product of large matrices is the faster."""
    return torch.backends.cpu.get_cpu_capability() == "AVX512"


def _onednn_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return outputs


def _packed_linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    version, packed = _packed.get(weight, (None, None))
    if version != weight._version:
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        _packed[weight] = weight._version, packed
    return _onednn_linear(inputs, packed, bias)


@cache
def _is_supported() -> bool:
    with torch.inference_mode(False):
        weight = torch.arange(12.0, device="cpu").view(3, 4)
    inputs, bias = weight[:2] + 1, weight[:, 0].contiguous()
    try:
        return torch.allclose(_packed_linear(inputs, weight, bias), inputs @ weight.T + bias)
    except (AttributeError, RuntimeError):
        return False
