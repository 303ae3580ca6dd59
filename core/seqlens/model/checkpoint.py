"""The files that a model of any family has in its folder."""

import math
from pathlib import Path
from typing import TypeVar

import safetensors.torch
import torch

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


def read_tensors(path: Path) -> dict[str, torch.Tensor]:
    try:
        tensors = safetensors.torch.load(read_file(path))
    except safetensors.SafetensorError:
        raise DamagedError(f"{path} is damaged: it is not a whole safetensors file.") from None
    except (KeyError, AttributeError, RuntimeError):  # a type that this torch lacks
        raise _too_narrow(path) from None
    if any(tensor.is_floating_point() and tensor.element_size() < 2 for tensor in tensors.values()):
        raise _too_narrow(path)
    if not all(map(_is_finite, tensors.values())):
        raise DamagedError(f"{path} is damaged: some of its numbers are not finite.")
    return tensors


def _is_finite(tensor: torch.Tensor) -> bool:
    """The extremes show an infinity or a NaN, in one pass where `isfinite` makes five."""
    is_real = tensor.is_floating_point() and tensor.numel() > 0
    return not is_real or all(math.isfinite(extreme) for extreme in tensor.aminmax())


def _too_narrow(path: Path) -> DamagedError:
    return DamagedError(
        f"{path} holds quantised numbers, such as 8-bit or 4-bit floats, which seqlens cannot "
        "run. Save the weights in 16 or 32 bits."
    )


def read_file(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DamagedError(f"{path} cannot be read: {error.strerror}.") from None
    if not content:
        raise DamagedError(f"{path} is damaged: it is empty.")
    return content
