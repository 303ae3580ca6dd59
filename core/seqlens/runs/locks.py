"""The lock that whoever works in a run's folder holds. The system frees it however they end."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from seqlens.errors import SeqlensError

LOCK = ".seqlens.lock"
# Looking at the lock means taking it for a moment. Without a gate, two that looked at once
# would take each other for a worker.
GATE = ".seqlens.gate"

_PATIENCE = 2.0  # seconds; a worker lets go just after it has written its last status
_HANDOVER = 60.0  # the app lets go once it has started the worker, however slow the disk


@contextmanager
def occupied(folder: Path, *, handed_over: bool = False) -> Iterator[None]:
    """Hold a folder's lock, or say that another process has it."""
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=_HANDOVER if handed_over else _PATIENCE)
    except Timeout:
        raise SeqlensError(f"Another process is training in {folder}. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def is_occupied(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    lock = FileLock(folder / LOCK)
    try:
        with FileLock(folder / GATE):
            free = try_lock(lock)
            lock.release()
    except OSError:  # a read-only folder, in which nobody trains
        return False
    return not free


def try_lock(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
