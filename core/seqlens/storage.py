"""Where files live, and how they are written."""

import gzip
import json
import os
import time
import uuid
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from seqlens.errors import DamagedError, SeqlensError

Record = TypeVar("Record")

_MOST_UNZIPPED = 200_000_000  # bytes; a small file from an import could otherwise fill the memory


def home() -> Path:
    """The folder of the user's runs, downloads and caches."""
    return Path(os.environ.get("SEQLENS_HOME") or platformdirs.user_data_dir("seqlens"))


def runs_folder() -> Path:
    return home() / "runs"


@cache
def app_folder() -> Path:
    """The folder of app.py: inside the package when installed, else the checkout."""
    package = Path(__file__).resolve().parent
    return package / "_app" if (package / "_app").is_dir() else package.parents[1]


def shipped_folder() -> Path:
    return app_folder() / "checkpoints"


def write_bytes(path: Path, content: bytes) -> None:
    """Write through a temporary name, so that a kill or a full disk leaves the old file whole."""
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _replace(temporary: Path, path: Path) -> None:
    # Windows refuses to replace a file during the moment that another process reads it.
    for _ in range(20):
        try:
            temporary.replace(path)
            return
        except PermissionError:
            time.sleep(0.05)
    temporary.replace(path)


def write_json(path: Path, value: Any, *, indent: int | None = 1) -> None:
    content = (json.dumps(value, ensure_ascii=False, indent=indent) + "\n").encode()
    write_bytes(path, gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def trim_cache(folder: Path, most_bytes: int) -> None:
    """Delete the oldest files until the rest fit."""
    kept = 0
    for file in sorted(folder.glob("[!.]*"), key=lambda file: -file.stat().st_mtime):
        kept += file.stat().st_size
        if kept > most_bytes:
            file.unlink()


def read_json(path: Path) -> dict[str, Any]:
    """The JSON object that seqlens stored at `path`."""
    try:
        value = json.loads(_unzipped(path) if path.suffix == ".gz" else path.read_bytes())
    except FileNotFoundError:
        raise DamagedError(f"{path.name} is missing from {path.parent}.") from None
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise DamagedError(f"{path} is damaged: {error}.") from None
    if not isinstance(value, dict):
        raise DamagedError(f"{path} is damaged: it does not hold a JSON object.")
    return value


def _unzipped(path: Path) -> bytes:
    with gzip.open(path) as file:
        return file.read(_MOST_UNZIPPED)


def read_versioned(path: Path, supported: int) -> dict[str, Any]:
    """A stored JSON object without its `format_version`, which must be one that is known."""
    stored = read_json(path)
    version = stored.pop("format_version", None)
    if not isinstance(version, int):
        raise DamagedError(f"{path} is damaged or not from seqlens: it has no format_version.")
    if version > supported:
        raise DamagedError(f"{path} has format {version}, from a newer seqlens. Please upgrade.")
    return stored


def read_stored(path: Path, supported: int, build: Callable[[dict[str, Any]], Record]) -> Record:
    """The record that `build` makes of a stored JSON file. Any fault in it is a `DamagedError`."""
    stored = read_versioned(path, supported)
    try:
        return build(stored)
    except (KeyError, TypeError, AttributeError, SeqlensError) as error:
        raise DamagedError(f"{path} is damaged: {error}") from None
