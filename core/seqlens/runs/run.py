"""A run as a folder: what it trains on, and how it is doing. Nothing here needs torch."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psutil
from pydantic import Field

from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.runs.locks import is_occupied
from seqlens.settings import Settings
from seqlens.storage import read_json, read_stored, write_json
from seqlens.training.recipe import FORMAT_VERSION, MAX_MIXED, DeviceName

RUN = "run.json"
STATUS = "status.json"
PAIRS = "corpus.tsv"
MIXED_PAIRS = tuple(f"mixed-{number}.tsv" for number in range(1, MAX_MIXED + 1))
_STOP = ".stop"

State = Literal["queued", "running", "stopped", "interrupted", "failed", "finished"]


class Origin(Settings):
    """Where a run's pairs come from: a task, the catalogue, or the copy in its folder."""

    name: str
    swap: bool = False  # of a task or a catalogue corpus; a copy is stored as it is used
    sha256: str | None = None  # of the copy
    languages: tuple[str, str] = ("", "")

    @property
    def task(self) -> str | None:
        """The generated task whose true alignment applies."""
        return self.name if self.name in TASKS and not (self.sha256 or self.swap) else None


class Setup(Settings):
    """What run.json holds. Resuming keeps the device and threads, as rounding depends on them."""

    origin: Origin
    created: float = Field(default=0.0, ge=0)  # Unix time
    device: DeviceName = "auto"
    threads: int | None = Field(default=None, ge=1)
    mixed: tuple[Origin, ...] = ()  # one for each corpus of the recipe's `mix`
    tidies: bool = False  # whether its model learns to tidy sentences; never in version 1
    private: bool | None = None  # it was imported, or its parent is private; None: not recorded


class Sizes(Settings):
    """The counts of a run's pairs, pieces and parameters."""

    pairs: int  # trained on
    too_long: int
    vocabularies: tuple[int, int]
    parameters: int
    held_out: bool  # false: the corpus is so small that validation uses training pairs
    unwritable: int = 0  # pairs whose target has characters that the parent model lacks


class Status(Settings):
    """What status.json holds: a run's state and progress."""

    state: State = "interrupted"
    reason: str = ""  # of a failure
    queued_at: float = 0.0
    launched: tuple[int, float] | None = None  # id and start time of a worker not yet at work
    sizes: Sizes | None = None
    update: int = 0
    epoch: float = 0.0
    fraction: float = Field(default=0.0, ge=0, le=1)
    loss: float | None = None  # of the last batch
    epsilon: float | None = None
    tokens_per_second: float | None = None
    seconds_left: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")


@dataclass(frozen=True)
class Run:
    """A training run, by its folder."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    def exists(self) -> bool:
        return (self.folder / RUN).is_file()

    def setup(self) -> Setup:
        return read_stored(self.folder / RUN, FORMAT_VERSION, lambda stored: Setup(**stored))

    def save_setup(self, setup: Setup) -> None:
        write_json(self.folder / RUN, {"format_version": FORMAT_VERSION, **setup.model_dump()})

    def status(self) -> Status:
        """The true status: a run at work whose process is gone was interrupted."""
        status = self.stored_status()
        if not status.active or is_alive(status.launched) or is_occupied(self.folder):
            return status
        if self.stored_status() != status:  # it moved on while we looked
            return self.status()
        return status.replace(state="interrupted")

    def stored_status(self) -> Status:
        """The status as written, or a blank one: losing it must not prevent resuming."""
        with suppress(SeqlensError):
            return Status(**read_json(self.folder / STATUS))
        return Status()

    def report(self, **changes: Any) -> None:
        """Change the status. Only the holder of the folder's lock may."""
        write_json(self.folder / STATUS, self.stored_status().replace(**changes).model_dump())

    def request_stop(self) -> None:
        """Leave the file that the worker looks for. No process is signalled, so no wrong one."""
        if self.status().active:
            (self.folder / _STOP).touch()

    def stop_requested(self) -> bool:
        return (self.folder / _STOP).exists()

    def forget_stop(self) -> None:
        (self.folder / _STOP).unlink(missing_ok=True)


def is_alive(process: tuple[int, float] | None) -> bool:
    """Whether a process runs. Its start time tells it from a later one with the same id."""
    if process is None:
        return False
    try:
        found = psutil.Process(process[0])
        return found.create_time() == process[1] and found.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError, OverflowError):
        return False
