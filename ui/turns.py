"""Visitors' pages run in turn: thirty threads contending for Python take twice as long."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """One at a time, but a turn that outlasts `seconds` goes on beside the next ones."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._queue = threading.Lock()
        self._finished, self._deadline = threading.Event(), 0.0
        self._wanted = threading.Event()

    @contextmanager
    def take(self) -> Iterator[None]:
        finished = threading.Event()
        with self._queue:
            self._wanted.set()
            self._finished.wait(self._deadline - time.monotonic())
            self._wanted.clear()
            self._finished, self._deadline = finished, time.monotonic() + self._seconds
        try:
            yield
        finally:
            finished.set()

    def pause(self, seconds: float) -> None:
        """Idle within a turn, but no longer than until someone else wants one."""
        self._wanted.wait(seconds)


PAGE_TURNS = Turns(0.25)
