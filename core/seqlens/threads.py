"""How many threads the arithmetic uses."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


def keep_numpy_to_one_thread() -> None:
    """Limit the process's NumPy: a sentence's products end before a second thread starts."""
    import numpy  # noqa: F401 (only a library that is loaded can be limited)

    threadpool_limits(1, "blas")


def torch_threads() -> int:
    import torch

    return torch.get_num_threads()


def set_torch_threads(count: int) -> None:
    """Set the number of torch's threads, for the calling thread."""
    import torch

    if count != torch.get_num_threads():
        torch.set_num_threads(count)


@contextmanager
def using_torch_threads(count: int) -> Iterator[None]:
    before = torch_threads()
    set_torch_threads(count)
    try:
        yield
    finally:
        set_torch_threads(before)
