"""Checking a student's file in a process of its own, under limits. It is no sandbox."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from seqlens.errors import SeqlensError
from seqlens.lab.exercises.inputs import EXERCISES
from seqlens.lab.results import REWARD, Report, Result, Reward
from seqlens.stopping import stop_if_unwanted

SUFFIXES = (".py", ".ipynb")
_POLL = 0.02  # seconds
_IDLING = 8  # times a limit of processor time, for a process that waits or shares its core
_REWARD_SECONDS = 30.0
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Limits(NamedTuple):
    """What one submission may use. Seconds are the processor's, so a busy machine fails nobody."""

    seconds: float = 15.0  # for the whole file
    megabytes: int = 1000

    @property
    def each(self) -> float:
        """Seconds for one exercise."""
        return self.seconds / 7.5


class _StoppedError(Exception):
    """The process ended, or was ended, before its task did."""


def check_file(path: Path, limits: Limits | None = None, sentence: str | None = None) -> Report:
    """Check every exercise of a student's file. `sentence` also asks for the reward.

    After an exercise that had to be stopped, a new process goes on with the rest.
    """
    if not path.is_file() or path.suffix.lower() not in SUFFIXES:
        raise SeqlensError(f"{path} is no .py file or notebook. `seqlens lab DIR` writes both.")
    limits, report, spent = limits or Limits(), Report(results=[]), 0.0
    while left := EXERCISES[len(report.results) :]:
        with _Worker(path, "", left, limits.megabytes) as worker:
            try:
                report.problems = json.loads(worker.next_line(limits.seconds - spent))
            except _StoppedError as stop:
                cause = "The file's time is used up." if spent else f"Loading the file {stop}."
                report.results += [Result(name=n, status="stopped", message=cause) for n in left]
                break
            report.results += _results(worker, left, limits.each, limits.seconds - spent)
            spent += worker.seconds
    if sentence is not None:
        report.reward = _reward(path, report, sentence, limits.megabytes)
    return report


def _results(
    worker: "_Worker", names: tuple[str, ...], each: float, most: float
) -> Iterator[Result]:
    for name in names:
        try:
            yield Result.model_validate_json(worker.next_line(min(each, most - worker.seconds)))
        except _StoppedError as stop:
            yield Result(name=name, status="stopped", message=f"It {stop}.")
            return


def _reward(path: Path, report: Report, sentence: str, megabytes: int) -> Reward | None:
    from seqlens.lab.reward import RUNNABLE

    running = [result.name for result in report.results if result.ran]
    if not (used := [name for name in running if name in RUNNABLE]):
        return None
    with _Worker(path, sentence, (",".join((REWARD, *used)),), megabytes) as worker:
        try:
            worker.next_line(_REWARD_SECONDS)
            return Reward.model_validate_json(worker.next_line(_REWARD_SECONDS))
        except _StoppedError as stop:
            return Reward(problems=[f"Inside the real model, your code {stop}."])


class _Worker:
    """A process that runs worker.py in an empty folder, watched against the limits."""

    def __init__(self, path: Path, sentence: str, tasks: tuple[str, ...], megabytes: int) -> None:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log, self._lines = Path(self._folder.name, ".log"), 0
        self._log.touch()
        self._megabytes, self.seconds = megabytes, 0.0
        arguments = path.resolve(), self._log, sentence, *tasks
        self._process = psutil.Popen(
            [sys.executable, "-m", "seqlens.lab.worker", *map(str, arguments)],
            cwd=self._folder.name,
            env=os.environ | _ONE_THREAD,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._family: set[psutil.Process] = {self._process}

    def __enter__(self) -> "_Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self._measure()
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        self._folder.cleanup()

    def next_line(self, seconds: float) -> bytes:
        limit, deadline = self.seconds + seconds, time.monotonic() + _IDLING * seconds
        while True:
            megabytes, has_ended = self._measure(), self._process.poll() is not None
            if len(lines := self._log.read_bytes().split(b"\n")[:-1]) > self._lines:
                self._lines += 1
                return lines[self._lines - 1]
            if has_ended:
                raise _StoppedError("ended the whole process")
            if megabytes > self._megabytes:
                raise _StoppedError(f"took more than {self._megabytes:,} MB of memory")
            if self.seconds > limit or time.monotonic() > deadline:
                raise _StoppedError("ran out of time, as an endless loop would")
            stop_if_unwanted()
            time.sleep(_POLL)

    def _measure(self) -> float:
        """Updates `seconds`, and gives the megabytes. Her own child processes count too."""
        seconds = size = 0.0
        with suppress(psutil.Error):
            self._family.update(self._process.children(recursive=True))
        for process in self._family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
                size += process.memory_info().rss
        self.seconds = max(self.seconds, seconds)
        return size / 1e6
