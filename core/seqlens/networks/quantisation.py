"""Quantised matrix products: an approximation that bulk decoding may ask for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

# Inputs get seven bits: without VNNI, a processor adds pairs of products in 16, which must not
# overflow.
_INPUT_LEVELS, _WEIGHT_LEVELS = 63, 127
_wanted = ContextVar("int8", default=False)  # not kept on the model, which threads share
_packed = WeakIdKeyDictionary()  # weight → (its packed copy, each row's scale)


@contextmanager
def quantised() -> Iterator[None]:
    """Make this thread's products with frozen weights in 8 bits."""
    token = _wanted.set(True)
    try:
        yield
    finally:
        _wanted.reset(token)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """`torch.nn.functional.linear`, in 8 bits where this thread has asked for that."""
    if _wanted.get() and weight.is_cpu and not weight.requires_grad:
        return linear_int8(inputs, weight, bias)
    return nn.functional.linear(inputs, weight, bias)


class Linear(nn.Linear):
    """`nn.Linear`, through `linear`."""

    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


def linear_int8(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """An 8-bit product, close to `torch.nn.functional.linear`.

    Each row has its own scale, so a sentence is translated alike whatever shares its batch.
    """
    packed, scales = _pack(weight)
    levels, scale = _quantise(inputs, _INPUT_LEVELS)
    unsigned, zeros = levels.add_(_INPUT_LEVELS).to(torch.uint8), torch.zeros(len(weight)).long()
    outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
        unsigned,
        1.0,
        _INPUT_LEVELS,
        packed,
        scales,
        zeros,
        None,
        1.0,
        0,
        torch.float32,
        "none",
        [],
        "",
    )
    return outputs.mul_(scale) if bias is None else torch.addcmul(bias, outputs, scale, out=outputs)


@cache
def is_supported() -> bool:
    """Whether the 8-bit operators work here. Torch does not promise them, so they are tried."""
    weight = torch.arange(12.0, device="cpu").view(3, 4)
    try:
        return torch.allclose(linear_int8(weight, weight, None), weight @ weight.T, rtol=0.05)
    except (AttributeError, RuntimeError):
        return False


def _quantise(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Whole numbers within ±`levels`, and what each row of them is to be multiplied by."""
    scale = rows.abs().amax(-1, keepdim=True).clamp_min_(1e-12).div_(levels)
    return (rows / scale).round_(), scale


def _pack(weight: Tensor) -> tuple[Tensor, Tensor]:
    if weight not in _packed:
        levels, scale = _quantise(weight, _WEIGHT_LEVELS)
        _packed[weight] = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None), scale[:, 0]
    packed, scales = _packed[weight]
    return packed, scales
