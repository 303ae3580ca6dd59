"""Ending a model's work in its middle. A thread cannot be killed, so it has to ask."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode

from seqlens.threads import stop_check


@contextmanager
def stoppable(check: Callable[[], None]) -> Iterator[None]:
    """Within it, `check` is called before each step of the engine and each operation on a tensor.

    It stops the work by raising. So every model and method can be stopped without knowing of it,
    even within one step of a large model.
    """
    token = stop_check.set(check)
    try:
        with _Checking(check):
            yield
    finally:
        stop_check.reset(token)


class _Checking(TorchFunctionMode):
    def __init__(self, check: Callable[[], None]) -> None:
        self._check = check

    def __torch_function__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        # Calls without a tensor include those that put torch's modes back after a failure.
        if args and isinstance(args[0], Tensor):
            self._check()
        return func(*args, **(kwargs or {}))
