"""The app's share of the cores."""

from seqlens.runs.library import list_runs
from seqlens.runs.queue import spare_threads
from seqlens.threads import torch_threads

_ALL_THREADS = torch_threads()


def free_cores() -> int:
    """The cores that the app may use. There are fewer while a run trains."""
    busy = any(run.status().active for run in list_runs())
    return max(1, _ALL_THREADS - spare_threads()) if busy else _ALL_THREADS
