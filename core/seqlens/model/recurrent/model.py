"""A recurrent model, and its folder: config.json, the weights and two SentencePiece models."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.checkpoint import (
    CONFIG,
    FORMAT_VERSION,
    VOCABULARIES,
    WEIGHTS,
    load_tidying,
    read_file,
    read_tensors,
    save_tidying,
)
from seqlens.model.config import TrainingData
from seqlens.model.protocols import TranslationModel
from seqlens.model.recurrent.architecture import Architecture
from seqlens.model.recurrent.network import Seq2Seq
from seqlens.storage import read_stored, write_bytes, write_json
from seqlens.text.subwords import Vocabulary
from seqlens.text.tidying import Tidying


@dataclass(frozen=True, eq=False)
class RecurrentModel:
    """A recurrent network with its vocabularies."""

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

    @cached_property
    def fingerprint(self) -> str:
        key = f"{_shape_key(self.architecture)} {self.data.length_ratio}"
        digest = hashlib.sha256(key.encode() + self.source.proto + self.target.proto)
        if self.tidying:
            digest.update(self.tidying.source.model_dump_json().encode())
        for _, tensor in sorted(self.network.state_dict().items()):
            digest.update(tensor.cpu().numpy().tobytes())
        return digest.hexdigest()

    def describe(self) -> str:
        return self.architecture.describe()


def as_recurrent(model: TranslationModel) -> RecurrentModel:
    """The model itself, for a view that looks inside a recurrent network."""
    if not isinstance(model, RecurrentModel):
        raise SeqlensError(f"This needs a recurrent model, not {model.describe()}.")
    return model


def save_model(model: RecurrentModel, folder: Path, *, half: bool = False) -> None:
    """Write a model's folder. config.json comes last: a folder that has it is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, vocabulary in zip(VOCABULARIES, (model.source, model.target), strict=True):
        write_bytes(folder / name, vocabulary.proto)
    save_weights(model.network, folder / WEIGHTS, half=half)
    save_tidying(model.tidying, folder)
    config = {"architecture": model.architecture.model_dump(), "data": model.data.model_dump()}
    write_json(folder / CONFIG, {"format_version": FORMAT_VERSION, **config})


def save_weights(network: Seq2Seq, path: Path, *, half: bool = False) -> None:
    dtype = torch.float16 if half else torch.float32
    tensors = {name: t.to("cpu", dtype, copy=True) for name, t in network.state_dict().items()}
    write_bytes(path, safetensors.torch.save(tensors))


def load_recurrent(folder: Path, weights: Path | None = None) -> RecurrentModel:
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
    return RecurrentModel(
        network.eval().requires_grad_(False), source, target, data, load_tidying(folder)
    )


def read_config(folder: Path) -> tuple[Architecture, TrainingData]:
    """The architecture and training data of the recurrent model in `folder`."""

    def build(config: dict[str, Any]) -> tuple[Architecture, TrainingData]:
        return Architecture(**config["architecture"]), TrainingData(**config["data"])

    return read_stored(folder / CONFIG, FORMAT_VERSION, build)


def load_vocabularies(folder: Path) -> tuple[Vocabulary, Vocabulary]:
    return _load_vocabulary(folder / VOCABULARIES[0]), _load_vocabulary(folder / VOCABULARIES[1])


def _load_vocabulary(path: Path) -> Vocabulary:
    try:
        return Vocabulary(read_file(path))
    except (RuntimeError, ValueError):
        raise DamagedError(f"{path} is damaged: it is not a SentencePiece model.") from None


def _shape_key(shape: Architecture) -> str:
    """The settings as fingerprints spell them. Never reword it: stored reports hold the hash."""
    cell = "plain RNN" if shape.cell == "rnn" else shape.cell.upper()
    attention = "no" if shape.attention == "none" else shape.attention
    layers = f"{shape.layers}-layer " * (shape.layers > 1)
    source = ", source reversed" * shape.reverse_source
    return f"{layers}{cell}, {shape.width} wide, {attention} attention{source}"
