"""The outside models that have been added to the app. Each has a folder that only names it."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from seqlens.errors import DamagedError
from seqlens.model.checkpoint import CONFIG, FORMAT_VERSION
from seqlens.model.config import TrainingData
from seqlens.model.pretrained.names import PretrainedName
from seqlens.storage import home, read_stored, write_json


def folder_of(name: PretrainedName) -> Path:
    """The folder for a model's entry and its measurements. It need not exist."""
    return home() / "pretrained" / hashlib.sha256(str(name.absolute()).encode()).hexdigest()[:16]


def add(name: PretrainedName, data: TrainingData) -> str:
    """Add a model to the list, and give the name under which it is listed."""
    folder, listed = folder_of(name), str(name.absolute())
    folder.mkdir(parents=True, exist_ok=True)
    config = {"architecture": {"family": "pretrained", "name": listed}, "data": data.model_dump()}
    write_json(folder / CONFIG, {"format_version": FORMAT_VERSION, **config})
    return listed


def remove(name: str) -> None:
    """Take a model off the list. Its own files stay where they are."""
    if folder := added().get(name):
        shutil.rmtree(folder)


def added() -> dict[str, Path]:
    found = {}
    for config in (home() / "pretrained").glob(f"*/{CONFIG}"):
        with suppress(DamagedError):
            found[name_in(config.parent)] = config.parent
    return dict(sorted(found.items()))


def name_in(folder: Path) -> str:
    return read_stored(folder / CONFIG, FORMAT_VERSION, lambda c: str(c["architecture"]["name"]))


def with_prefix(name: str, prefix: str | None) -> str:
    return str(replace(PretrainedName.parse(name), prefix=prefix))
