"""How many threads the arithmetic uses, and how a thread learns that its work is not wanted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from threadpoolctl import threadpool_limits

# A pool sets it for its own threads. It stops their work by raising.
stop_check: ContextVar[Callable[[], None]] = ContextVar("stop_check", default=lambda: None)


def stop_if_unwanted() -> None:
    stop_check.get()()


def keep_numpy_to_one_thread() -> None:
    """For a whole process: a sentence's products are over before a second thread gets a core."""
    import numpy  # noqa: F401 (only a library that is loaded can be limited)

    threadpool_limits(1, "blas")


def torch_threads() -> int:
    import torch

    return torch.get_num_threads()


def set_torch_threads(count: int) -> None:
    """For the calling thread."""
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
