"""The app's share of the cores."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from seqlens.runs.library import list_runs
from seqlens.runs.queue import spare_threads

_ALL_THREADS = torch.get_num_threads()


def leave_cores_to_runs() -> None:
    """Use fewer threads while a run trains: one that shares its core holds up the rest."""
    busy = any(run.status().active for run in list_runs())
    torch.set_num_threads(max(1, _ALL_THREADS - spare_threads()) if busy else _ALL_THREADS)


@contextmanager
def one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
