"""The check by which long work learns that nobody waits for it any more."""

from collections.abc import Callable
from contextvars import ContextVar

# A pool sets it for its own threads. It stops their work by raising.
stop_check: ContextVar[Callable[[], None]] = ContextVar("stop_check", default=lambda: None)


def stop_if_unwanted() -> None:
    stop_check.get()()
