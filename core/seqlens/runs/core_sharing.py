"""The app's share of the cores."""

from seqlens.runs.library import list_runs
from seqlens.runs.queue import spare_threads
from seqlens.threads import torch_threads

_ALL_THREADS = torch_threads()


def free_cores() -> int:
    """Fewer while a run trains: a thread that shares its core holds up the rest."""
    busy = any(run.status().active for run in list_runs())
    return max(1, _ALL_THREADS - spare_threads()) if busy else _ALL_THREADS
