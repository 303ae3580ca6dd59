"""The few threads that do all visitors' long work, each piece once, and only while it is wanted."""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ui.server.cores import free_cores, own_cores, use_cores
from ui.server.stopping import stoppable
from ui.server.turns import PAGE_TURNS

Work = Callable[[Callable[[str, float], None]], Any]  # given a `Progress`


class _Abandoned(BaseException):
    """Ends a job that nobody wants. It is no `Exception`, which a library might catch."""


@dataclass(eq=False)
class Job:
    """One piece of work, for everyone who waits for it."""

    key: Hashable
    is_quick: bool
    outcome: Future[Any] = field(init=False)
    progress: tuple[str, float] | None = None  # None until a thread takes it up
    waiting: int = 0  # pages
    last_wanted: float = 0.0


class Pool:
    """A pool with `threads` for quick jobs and as many for slow ones, which hold up no others.

    A job outlives its last page by `patience` seconds, in which a rerun of the page finds it again.
    """

    def __init__(self, threads: int, patience: float) -> None:
        self._lanes = {quick: ThreadPoolExecutor(threads, "pool") for quick in (True, False)}
        self._patience = patience
        self._jobs: dict[Hashable, Job] = {}  # oldest first
        self._lock = threading.Lock()

    @contextmanager
    def wanting(self, key: Hashable, work: Work, *, is_quick: bool) -> Iterator[Job]:
        """The job for `key`, which is queued with `work` unless it is there already."""
        with self._lock:
            if not (job := self._jobs.get(key)):
                job = self._jobs[key] = Job(key, is_quick)
                # Quick work gets no more cores than its page, which knows its model's size.
                most = own_cores() if is_quick else sys.maxsize
                job.outcome = self._lanes[is_quick].submit(self._run, job, work, most)
            job.waiting += 1
        try:
            yield job
        finally:
            with self._lock:
                job.last_wanted = time.monotonic()
                job.waiting -= 1

    def ahead_of(self, job: Job) -> int:
        """The wanted jobs that came to its lane before it."""
        with self._lock:
            jobs = list(self._jobs.values())
        earlier = jobs[: jobs.index(job)] if job in jobs else []
        return sum(other.is_quick == job.is_quick and other.waiting > 0 for other in earlier)

    def _run(self, job: Job, work: Work, most_cores: int) -> Any:
        try:
            with suppress(_Abandoned):  # a stored traceback would hold on to the work's tensors
                self._stop_if_abandoned(job)
                report = partial(self._report, job, free_cores(), most_cores)
                report("Working", 0.0)
                with stoppable(partial(self._stop_if_abandoned, job)):
                    return work(report)
        finally:
            with self._lock:
                self._forget(job)

    def _report(self, job: Job, cores: int, most: int, label: str, done: float) -> None:
        """Note a job's progress, and share the cores out anew. One is left to the pages."""
        self._stop_if_abandoned(job)
        job.progress = label, done
        with self._lock:
            running = sum(other.progress is not None for other in self._jobs.values())
        use_cores(min(most, max(1, (cores - 1) // running)))

    def _stop_if_abandoned(self, job: Job) -> None:
        if job.waiting:
            PAGE_TURNS.give_way()
            return
        with self._lock:
            if not job.waiting and time.monotonic() >= job.last_wanted + self._patience:
                self._forget(job)  # at once, so that no page joins a job that is ending
                raise _Abandoned

    def _forget(self, job: Job) -> None:
        if self._jobs.get(job.key) is job:
            del self._jobs[job.key]


POOL = Pool(threads=2, patience=2.0)
