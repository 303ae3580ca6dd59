"""Joining the other processes that torchrun has started. The learner shares out each batch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import distributed

from seqlens.errors import SeqlensError


@contextmanager
def process_group(device: torch.device) -> Iterator[None]:
    """Join torchrun's other processes for the block. Outside torchrun it does nothing."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield
        return
    if device.type == "mps":
        raise SeqlensError("PyTorch cannot share MPS between processes. Use --device cpu.")
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def anyone(vote: bool) -> bool:
    """Whether any process votes yes. All wait here until the last has come."""
    if not (distributed.is_available() and distributed.is_initialized()):
        return vote
    votes = torch.tensor(int(vote))
    distributed.all_reduce(votes)
    return bool(votes)


def wait_for_all() -> None:
    anyone(False)
