"""Finding a catalogue file on this machine, and fetching it when the user asks."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from seqlens.errors import SeqlensError
from seqlens.storage import home


@dataclass(frozen=True)
class RemoteFile:
    path: str  # relative to a data folder
    url: str
    sha256: str
    makers: str = ""  # where the current file is published, if `url` is a third party's copy

    @property
    def destination(self) -> Path:
        return home() / "data" / self.path

    def find(self) -> Path | None:
        """The file in SEQLENS_DATA, else among the downloads."""
        data = os.environ.get("SEQLENS_DATA")
        places = [Path(data) / self.path] if data else []
        return next((path for path in [*places, self.destination] if path.is_file()), None)


def locate(file: RemoteFile) -> Path:
    """The local copy, checked against its checksum."""
    path = file.find()
    if path is None:
        raise SeqlensError(f"{file.path} has not been downloaded. Put it at {file.destination}.")
    if hashlib.sha256(path.read_bytes()).hexdigest() != file.sha256:
        raise SeqlensError(f"{path} is damaged or another version: its checksum is wrong.")
    return path
