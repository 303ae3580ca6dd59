"""A cap on a process's memory and time, so that a failing benchmark spares the machine."""

import threading
import time
from contextlib import contextmanager, suppress

import psutil

CAP_BYTES, CAP_SECONDS = 6e9, 400


@contextmanager
def capped(name, pid):
    """Reports a process's peak memory and its time. Past a cap, the process is killed."""
    process, started, peak, done = psutil.Process(pid), time.monotonic(), [0], threading.Event()

    def watch():
        with suppress(psutil.NoSuchProcess):
            while not done.wait(0.02):
                peak[0] = max(peak[0], process.memory_info().rss)
                if peak[0] > CAP_BYTES or time.monotonic() - started > CAP_SECONDS:
                    process.kill()

    threading.Thread(target=watch).start()
    try:
        yield
    finally:
        done.set()
        print(
            f"{name}: peak {peak[0] / 1e6:,.0f} MB, {time.monotonic() - started:.1f} s", flush=True
        )
