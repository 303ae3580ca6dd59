"""Preparing the coming epochs in other processes, so that a GPU does not wait for them."""

import os
import sys
from collections.abc import Callable, Iterator

import torch
from torch.utils.data import DataLoader, Dataset

from seqlens.training.batches import EncodedPairs

Draw = Callable[[int], EncodedPairs]

_MAX_WORKERS = 6  # augmenting an epoch takes about as long as a fast GPU takes for six


def spare_workers(device: torch.device) -> int:
    """The threads that training on `device` leaves idle. Only Linux forks safely."""
    if device.type != "cuda" or sys.platform != "linux":
        return 0
    return min(_MAX_WORKERS, torch.get_num_threads() - 1)


def prefetched(draw: Draw, workers: int) -> Draw:
    """Equal to `draw`, but quick when epochs are asked for in order."""
    if not workers:
        return draw
    coming: dict[int, Iterator[EncodedPairs]] = {}  # by the epoch that it yields next

    def take(epoch: int) -> EncodedPairs:
        epochs = coming.pop(epoch, None) or _epochs_from(epoch, draw, workers)
        coming.clear()
        coming[epoch + 1] = epochs
        return next(epochs)

    return take


class _Epochs(Dataset[EncodedPairs]):
    def __init__(self, draw: Draw) -> None:
        self.draw = draw

    def __getitem__(self, epoch: int) -> EncodedPairs:
        return self.draw(epoch)


def _epochs_from(first: int, draw: Draw, workers: int) -> Iterator[EncodedPairs]:
    loader = DataLoader(
        _Epochs(draw),
        batch_size=None,
        sampler=range(first, sys.maxsize),
        num_workers=workers,
        prefetch_factor=1,
        multiprocessing_context="fork",
        # In a group of their own, Ctrl-C does not end them before the run is saved.
        worker_init_fn=lambda _: os.setpgrp(),
    )
    return iter(loader)
