"""A model as a folder: config.json, model.safetensors two SentencePiece models, tidying.json."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.config import Architecture, TrainingData
from seqlens.model.network import Seq2Seq
from seqlens.storage import read_json, write_bytes, write_json
from seqlens.text.subwords import Vocabulary
from seqlens.text.tidying import Tidying

FORMAT_VERSION = 1
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
VOCABULARIES = ("source.model", "target.model")
TIDYING = "tidying.json"


@dataclass(frozen=True, eq=False)
class Model:
    network: Seq2Seq
    source: Vocabulary
    target: Vocabulary
    data: TrainingData
    tidying: Tidying | None = None  # without it, sentences are read as typed

    @property
    def architecture(self) -> Architecture:
        return self.network.architecture

    @property
    def parameter_count(self) -> int:
        return sum(parameter.numel() for parameter in self.network.parameters())


def save_model(model: Model, folder: Path, *, half: bool = False) -> None:
    """config.json comes last: a folder that has it is a whole model."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, vocabulary in zip(VOCABULARIES, (model.source, model.target), strict=True):
        write_bytes(folder / name, vocabulary.proto)
    save_weights(model.network, folder / WEIGHTS, half=half)
    save_tidying(model.tidying, folder)
    config = {"architecture": model.architecture.model_dump(), "data": model.data.model_dump()}
    write_json(folder / CONFIG, {"format_version": FORMAT_VERSION, **config})


def save_tidying(tidying: Tidying | None, folder: Path) -> None:
    if tidying:
        write_json(folder / TIDYING, {"format_version": FORMAT_VERSION, **tidying.model_dump()})
    else:
        (folder / TIDYING).unlink(missing_ok=True)  # another model's


def load_tidying(folder: Path) -> Tidying | None:
    if not (folder / TIDYING).exists():
        return None
    stored = read_versioned(folder / TIDYING, FORMAT_VERSION)
    try:
        return Tidying(**stored)
    except SeqlensError as error:
        raise DamagedError(f"{folder / TIDYING} is damaged: {error}") from None


def save_weights(network: Seq2Seq, path: Path, *, half: bool = False) -> None:
    dtype = torch.float16 if half else torch.float32
    tensors = {name: t.to("cpu", dtype, copy=True) for name, t in network.state_dict().items()}
    write_bytes(path, safetensors.torch.save(tensors))


def load_model(folder: Path, weights: Path | None = None) -> Model:
    """The model in `folder`, ready to decode. `weights` names a snapshot to use instead."""
    architecture, data = read_config(folder)
    source, target = load_vocabularies(folder)
    # Building a network draws random weights, which must not disturb a seeded caller.
    with torch.random.fork_rng(devices=[]):
        network = Seq2Seq(architecture, len(source), len(target))
    path = weights or folder / WEIGHTS
    try:
        network.load_state_dict(read_tensors(path))
    except RuntimeError:
        raise DamagedError(f"{path} does not fit the model's config and vocabularies.") from None
    return Model(network.eval().requires_grad_(False), source, target, data, load_tidying(folder))


def read_config(folder: Path) -> tuple[Architecture, TrainingData]:
    config = read_versioned(folder / CONFIG, FORMAT_VERSION)
    try:
        return Architecture(**config["architecture"]), TrainingData(**config["data"])
    except (KeyError, TypeError, SeqlensError) as error:
        raise DamagedError(f"{folder / CONFIG} is damaged: {error}") from None


def read_versioned(path: Path, supported: int) -> dict[str, Any]:
    """A stored JSON object without its `format_version`, which must be one that is known."""
    stored = read_json(path)
    version = stored.pop("format_version", None)
    if not isinstance(version, int):
        raise DamagedError(f"{path} is damaged or not from seqlens: it has no format_version.")
    if version > supported:
        raise DamagedError(f"{path} has format {version}, from a newer seqlens. Please upgrade.")
    return stored


def load_vocabularies(folder: Path) -> tuple[Vocabulary, Vocabulary]:
    return _load_vocabulary(folder / VOCABULARIES[0]), _load_vocabulary(folder / VOCABULARIES[1])


def read_tensors(path: Path) -> dict[str, torch.Tensor]:
    try:
        tensors = safetensors.torch.load(_read(path))
    except safetensors.SafetensorError:
        raise DamagedError(f"{path} is damaged: it is not a whole safetensors file.") from None
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise DamagedError(f"{path} is damaged: some of its numbers are not finite.")
    return tensors


def _load_vocabulary(path: Path) -> Vocabulary:
    try:
        return Vocabulary(_read(path))
    except (RuntimeError, ValueError):
        raise DamagedError(f"{path} is damaged: it is not a SentencePiece model.") from None


def _read(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DamagedError(f"{path} cannot be read: {error.strerror}.") from None
    if not content:
        raise DamagedError(f"{path} is damaged: it is empty.")
    return content
