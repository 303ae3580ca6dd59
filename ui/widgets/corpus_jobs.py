"""Reading a corpus or a test set in the shared pool."""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast

from seqlens.evaluation.systems import Progress
from ui.server.pool import POOL
from ui.server.turns import PAGE_TURNS
from ui.widgets.jobs import run_job

T = TypeVar("T")


def read_in_pool(key: Hashable, read: Callable[[], T]) -> T | None:
    """The result of `read`, with a bar and a Cancel button. None once the user has cancelled."""

    def work(progress: Progress) -> T:
        progress("Reading the sentences", 0)
        return read()

    return run_job("Read the sentences", key, work, is_quick=True)


def wait_for_pool(key: Hashable, read: Callable[[], T]) -> T:
    """The result of a brief `read`, which shows nothing, and which the caller caches itself."""
    with POOL.wanting(key, lambda _: read(), is_quick=True) as job:
        PAGE_TURNS.step_aside()
        return cast(T, job.outcome.result())
