"""Visitors' pages run in turn: thirty threads contending for Python take twice as long."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PAGE_PRIORITY, _IDLE = 1.0, 0.02  # seconds: past the end of a page's turn, and of one idling


class Turns:
    """A queue that lets `lanes` run at a time. A turn that outlasts `seconds` frees its lane."""

    def __init__(self, seconds: float, lanes: int = 1) -> None:
        self._seconds, self._lanes = seconds, lanes
        self._queue = threading.Lock()
        self._ended = threading.Condition()
        self._deadlines: list[float] = []  # of the turns under way, earliest first
        self._wanted = threading.Event()
        self._own = threading.local()

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._queue, self._ended:
            self._wanted.set()
            while (seconds := self._until_free()) > 0:
                self._ended.wait(seconds)
            self._wanted.clear()
            deadline = self._own.deadline = time.monotonic() + self._seconds
            self._deadlines.append(deadline)
        try:
            yield
        finally:
            self._end(deadline)

    def step_aside(self) -> None:
        """End this thread's turn now, since it is about to wait for long."""
        self._end(getattr(self._own, "deadline", None))

    def pause(self, seconds: float) -> None:
        """Idle within a turn, but no longer than until someone else wants one."""
        self._wanted.wait(seconds)

    def give_way(self) -> None:
        """Let a background thread idle a moment if a page has just begun and needs Python."""
        now = time.monotonic()
        if any(now < latest + _PAGE_PRIORITY for latest in self._deadlines[-1:]):
            time.sleep(_IDLE)

    def _end(self, deadline: float | None) -> None:
        with self._ended:
            if deadline in self._deadlines:
                self._deadlines.remove(deadline)
                self._ended.notify()

    def _until_free(self) -> float:
        if len(self._deadlines) < self._lanes:
            return 0
        return self._deadlines[-self._lanes] - time.monotonic()


# One page can run Python while the other is inside torch, which lets go of Python's lock.
PAGE_TURNS = Turns(0.25, lanes=2)
