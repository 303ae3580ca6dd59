"""Recording in a run's status why its worker ended."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from seqlens.errors import SeqlensError
from seqlens.runs.run import Run
from seqlens.storage import write_bytes

_RESERVE = ".reserve"  # given up on a full disk, to make room for the reason
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def outcome_recorded(run: Run) -> Iterator[None]:
    """Record in the run's status why the block ended. The caller holds the run's lock."""
    try:
        for remains in run.folder.rglob(".*.tmp"):  # of a write that a kill cut short
            remains.unlink()
        write_bytes(run.folder / _RESERVE, bytes(16_384))
        yield
    except KeyboardInterrupt:
        _record(run, state="stopped")
    except (OSError, MemoryError, RuntimeError) as error:
        _record(run, state="failed", reason=explain(error))
        raise SeqlensError(explain(error)) from None
    except Exception as error:  # already in words, or a fault of seqlens whose traceback is wanted
        _record(run, state="failed", reason=explain(error))
        raise
    finally:
        (run.folder / _RESERVE).unlink(missing_ok=True)


def explain(error: Exception) -> str:
    """An error in a sentence for the user."""
    if isinstance(error, SeqlensError):
        return str(error)
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return f"The disk is full ({error.strerror}). What was saved is kept: make room to go on."
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'} cannot be used: {error.strerror or error}."
    if isinstance(error, MemoryError) or "memory" in str(error):
        return "Memory ran out. Train again with smaller batches or a narrower model."
    first_line = str(error).partition("\n")[0]
    return f"Training failed with {type(error).__name__}: {first_line}"


def _record(run: Run, **changes: str) -> None:
    with suppress(OSError):
        (run.folder / _RESERVE).unlink(missing_ok=True)
        run.report(seconds_left=None, **changes)
