"""The files that a model of any family has in its folder."""

from pathlib import Path
from typing import TypeVar

import numpy as np
import safetensors.numpy

from seqlens.equations.basics import Array
from seqlens.errors import DamagedError
from seqlens.model.config import TrainingData
from seqlens.settings import Settings
from seqlens.storage import read_stored, write_json

Record = TypeVar("Record", bound=Settings)

FORMAT_VERSION = 1
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
VOCABULARIES = ("source.model", "target.model")
TIDYING = "tidying.json"
COUNTS = "counts.json"


def save_optional(record: Settings | None, path: Path, *, gzipped: bool = False) -> None:
    """Write a table that a model may lack, and remove what an earlier model left in its place."""
    written = _forms(path)[gzipped] if record else None
    if record and written:
        write_json(written, {"format_version": FORMAT_VERSION, **record.model_dump()})
    for other in set(_forms(path)) - {written}:
        other.unlink(missing_ok=True)


def load_optional(kind: type[Record], path: Path) -> Record | None:
    found = next(filter(Path.exists, _forms(path)), None)
    return read_stored(found, FORMAT_VERSION, lambda s: kind(**s)) if found else None


def _forms(path: Path) -> tuple[Path, Path]:
    return path, path.with_name(f"{path.name}.gz")


def read_training_data(folder: Path) -> TrainingData:
    """What the model in `folder` has seen, without loading it."""
    return read_stored(folder / CONFIG, FORMAT_VERSION, lambda c: TrainingData(**c["data"]))


def read_arrays(path: Path) -> dict[str, Array]:
    """The arrays of a safetensors file, with 16-bit floats widened to 32 bits."""
    try:
        stored = safetensors.numpy.load(read_file(path))
    except safetensors.SafetensorError:
        raise DamagedError(f"{path} is damaged: it is not a whole safetensors file.") from None
    except (KeyError, TypeError):  # a type that NumPy lacks
        raise DamagedError(
            f"{path} holds quantised numbers, such as 8-bit or 4-bit floats, which seqlens cannot "
            "run. Save the weights as float16 or float32."
        ) from None
    arrays = {n: a.astype(np.float32) if a.dtype.kind == "f" else a for n, a in stored.items()}
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise DamagedError(f"{path} is damaged: some of its numbers are not finite.")
    return arrays


def read_file(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DamagedError(f"{path} cannot be read: {error.strerror}.") from None
    if not content:
        raise DamagedError(f"{path} is damaged: it is empty.")
    return content
