"""Choosing what to train on."""

import os

import torch

from seqlens.errors import SeqlensError
from seqlens.training.recipe import DeviceName as DeviceName


def choose_device(name: DeviceName = "auto") -> torch.device:
    """The device to train on: CUDA or MPS when present.

    Under torchrun, a GPU a process, or else the CPU for all.
    """
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    processes, gpus = int(os.environ.get("LOCAL_WORLD_SIZE", 1)), torch.cuda.device_count()
    if name == "cuda" and 0 < gpus < processes:
        raise SeqlensError(f"{processes} processes need a GPU each, and this machine has {gpus}.")
    if name == "auto" and processes > 1:
        present |= {"cuda": gpus >= processes, "mps": False}
    kind = next(kind for kind in present if present[kind]) if name == "auto" else name
    if not present[kind]:
        raise SeqlensError(f"PyTorch finds no {kind} device on this machine.")
    if kind == "cuda":
        return torch.device(kind, int(os.environ.get("LOCAL_RANK", 0)))
    return torch.device(kind)


def bfloat16_pays() -> bool:
    """Whether training will be on a CPU that has instructions for bfloat16. Others emulate it."""
    has_gpu = torch.cuda.is_available() or torch.mps.is_available()
    return not has_gpu and torch.cpu._is_avx512_bf16_supported()


def usable_dtype(dtype: torch.dtype, device: torch.device) -> torch.dtype:
    """`dtype`, or float32 on a CPU without bfloat16 kernels, where torch's LSTM would fail."""
    if device.type != "cpu":
        return dtype
    has_kernels = torch.backends.mkldnn.is_available() and (
        torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )
    return dtype if has_kernels else torch.float32
