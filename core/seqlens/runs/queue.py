"""Runs as processes of their own, which outlive the app and take turns.

Each waits for its turn before it imports torch, so the queue needs no manager and little memory.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from seqlens.errors import SeqlensError
from seqlens.runs.library import library_lock, list_runs
from seqlens.runs.locks import occupied, try_lock
from seqlens.runs.run import Run
from seqlens.storage import runs_folder

LOG = "worker.log"
_MAX_THREADS = 4  # models of this size gain little from more
_NICENESS = 5  # a quarter of a shared core: with less, a busy browser would starve the run


def spare_threads() -> int:
    """The threads that a background run may use, leaving a core to the app."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count()
    cores = min(psutil.cpu_count(logical=False) or 1, allowed or 1)
    return max(1, min(cores - 1, _MAX_THREADS))


def resume_run(run: Run) -> None:
    """Queue a run, unless it is at work already."""
    with library_lock():
        if not run.exists():
            raise SeqlensError(f"The run {run.name} is no longer there.")
        if not run.status().active:
            with occupied(run.folder):
                launch(run)


def launch(run: Run) -> None:
    """Start `seqlens train --resume`. The caller holds the run's lock; the worker takes over."""
    run.forget_stop()
    run.report(state="queued", reason="", queued_at=time.time(), launched=None, seconds_left=None)
    # -P: a file such as random.py in the user's current folder must not be imported.
    command = ["-P", "-m", "seqlens", "train", "--queue", "--resume", str(run.folder.absolute())]
    with (run.folder / LOG).open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, *command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **_detached(),
        )
    with suppress(psutil.Error):
        run.report(launched=(process.pid, psutil.Process(process.pid).create_time()))
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie


@contextmanager
def turn(run: Run) -> Iterator[bool]:
    """Wait until the runs queued earlier are done. False: the run was stopped meanwhile."""
    _give_way()
    run.report(state="queued", launched=None)
    lock = FileLock(runs_folder() / ".turn.lock")
    while not run.stop_requested():
        if try_lock(lock):
            try:
                if not any(_is_ahead(other, run) for other in list_runs()):
                    yield True
                    return
            finally:
                lock.release()
        time.sleep(0.25)
    yield False


def _give_way() -> None:
    """Lower this process's priority below the app's. On Windows that is done at launch."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    if sys.platform == "linux" and os.getsid(0) == os.getpid():
        with suppress(OSError):  # a desktop shares the CPU between sessions, then within them
            Path("/proc/self/autogroup").write_text(str(_NICENESS))


def _is_ahead(other: Run, run: Run) -> bool:
    status = other.status()
    return status.state == "queued" and status.queued_at < run.stored_status().queued_at


def _detached() -> dict[str, Any]:
    """The arguments of `Popen` that keep a process out of reach of the Ctrl-C that ends the app."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        return {"creationflags": flags | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    return {"start_new_session": True}
