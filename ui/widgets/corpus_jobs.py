"""Reading a corpus or a test set in the shared pool, with a bar and a Cancel button."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from seqlens.errors import SeqlensError
from seqlens.evaluation.systems import Progress
from ui.widgets.jobs import run_job

T = TypeVar("T")


def read_in_pool(key: Hashable, read: Callable[[], T], *, is_upload: bool = False) -> T | None:
    """The result of `read`, or None once the user has cancelled it.

    An upload never changes, so a fault at the end of a large one is remembered too.
    """

    def work(progress: Progress) -> T | SeqlensError:
        progress("Reading the sentences", 0)
        try:
            return read()
        except SeqlensError as error:
            if not is_upload:
                raise
            return SeqlensError(*error.args)  # a new one, whose traceback holds no file

    result = run_job("Read the sentences", key, work, is_quick=True)
    if isinstance(result, SeqlensError):
        raise SeqlensError(*result.args)
    return result
