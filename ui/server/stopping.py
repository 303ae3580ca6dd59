"""Ending a model's work in its middle. A thread cannot be killed, so it has to ask."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from seqlens.stopping import stop_check
from ui.server.cores import has_torch


@contextmanager
def stoppable(check: Callable[[], None]) -> Iterator[None]:
    """Call `check` before each step of a search, and before each operation of a loaded torch.

    It stops the work by raising. So every model and method can be stopped without knowing of it.
    """
    with ExitStack() as stack:
        stack.callback(stop_check.reset, stop_check.set(check))
        if has_torch():
            from ui.server.torch_checks import CheckEachOperation

            stack.enter_context(CheckEachOperation(check))
        yield
