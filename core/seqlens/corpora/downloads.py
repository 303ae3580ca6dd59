"""Finding a catalogue file on this machine, and fetching it when the user asks."""

import hashlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from seqlens.errors import Advice, SeqlensError
from seqlens.storage import home

Progress = Callable[[int, int | None], None]  # bytes so far, and in all if the server says

_CHUNK = 1 << 16
_TIMEOUT = 20  # seconds of silence
_PAUSES = (0.5, 2.0)  # seconds before each further try
_BUSY = (408, 429, 500, 502, 503, 504)


@dataclass(frozen=True)
class RemoteFile:
    """A file of the catalogue: its place, address and checksum."""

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
        advice = f"{file.path} has not been downloaded. Put it at {file.destination}, or fetch it."
        raise SeqlensError(Advice(advice, "download"))
    if not _is_intact(path, file):
        advice = f"{path} is damaged or another version: its checksum is wrong. Fetch it again."
        raise SeqlensError(Advice(advice, "download"))
    return path


def download(file: RemoteFile, progress: Progress | None = None) -> Path:
    """Fetch the file unless an intact copy is here. It gets its name only once it is checked."""
    import pooch

    path = file.find()
    if path and _is_intact(path, file):
        return path
    if path and path != file.destination:
        raise SeqlensError(f"{path} has a wrong checksum and would hide a download. Remove it.")
    pooch.get_logger().setLevel("WARNING")
    folder, name = file.destination.parent, file.destination.name
    for pause in (*_PAUSES, None):
        meter = _Meter(progress) if progress else False
        fetch = pooch.HTTPDownloader(progressbar=meter, chunk_size=_CHUNK, timeout=_TIMEOUT)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            pooch.retrieve(file.url, f"sha256:{file.sha256}", name, folder, downloader=fetch)
            break
        except (OSError, ValueError) as error:
            if pause is None or not _may_pass(error):
                raise _failure(file, error) from None
            time.sleep(pause)
    return file.destination


def _may_pass(error: Exception) -> bool:
    """Whether another try could succeed: a broken connection, or a server that is busy."""
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError):
        return error.response is not None and error.response.status_code in _BUSY
    broken = exceptions.ConnectionError, exceptions.Timeout, exceptions.ChunkedEncodingError
    return isinstance(error, broken) and not isinstance(error, exceptions.SSLError)


def _is_intact(path: Path, file: RemoteFile) -> bool:
    return hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256


def _failure(file: RemoteFile, error: OSError | ValueError) -> SeqlensError:
    from requests.exceptions import SSLError

    if isinstance(error, SSLError):
        cause = (
            "the secure (TLS) connection failed. If a proxy inspects your traffic, name its "
            "certificate in REQUESTS_CA_BUNDLE; a wrong clock has the same effect"
        )
    elif not isinstance(error, OSError):
        cause = "what arrived has a wrong checksum"
    elif error.errno:  # errors of the network library have none
        return SeqlensError(f"{file.destination} could not be saved: {error.strerror}.")
    elif (response := getattr(error, "response", None)) is not None:
        cause = f"the server answered {response.status_code}"
    else:
        cause = "there is no network, or the connection broke"
    makers = f" Or read the makers' current file, from {file.makers}, as your own corpus."
    return SeqlensError(
        f"{file.path} could not be downloaded: {cause}.\n"
        f"Get {file.url} another way and put it at {file.destination}.{makers * bool(file.makers)}"
    )


class _Meter:
    """The part of tqdm's interface that pooch reports to."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.done = self.total = 0

    def update(self, size: int) -> None:
        self.done = min(self.done + size, self.total) if self.total else self.done + size
        self.progress(self.done, self.total or None)

    def reset(self) -> None:
        """pooch resets before its last update; the count must not fall back."""

    def close(self) -> None:
        self.progress(self.done, self.done)
