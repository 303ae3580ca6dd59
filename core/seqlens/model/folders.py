"""A trained model's folder: config.json, the weights and two SentencePiece models."""

from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from seqlens.errors import DamagedError
from seqlens.model.checkpoint import (
    CONFIG,
    COUNTS,
    FORMAT_VERSION,
    TIDYING,
    VOCABULARIES,
    WEIGHTS,
    load_optional,
    read_file,
    read_tensors,
    save_optional,
)
from seqlens.model.config import TrainingData
from seqlens.model.shapes import Shape, read_shape
from seqlens.model.trained import Network, TrainedModel, assemble, new_network
from seqlens.storage import read_stored, write_bytes, write_json
from seqlens.text.subwords import Vocabulary
from seqlens.text.tidying import Tidying
from seqlens.text.word_counts import WordCounts


def save_model(model: TrainedModel, folder: Path, *, half: bool = False) -> None:
    """Write a model's folder. config.json comes last: a folder that has it is whole.

    `half` gives the form that is shipped, with 16-bit weights and gzipped tables.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for name, vocabulary in zip(VOCABULARIES, (model.source, model.target), strict=True):
        write_bytes(folder / name, vocabulary.proto)
    save_weights(model.network, folder / WEIGHTS, half=half)
    save_optional(model.tidying, folder / TIDYING, gzipped=half)
    save_optional(model.counts, folder / COUNTS, gzipped=half)
    config = {"architecture": model.architecture.model_dump(), "data": model.data.model_dump()}
    write_json(folder / CONFIG, {"format_version": FORMAT_VERSION, **config})


def save_weights(network: Network, path: Path, *, half: bool = False) -> None:
    dtype = torch.float16 if half else torch.float32
    tensors = {name: t.to("cpu", dtype, copy=True) for name, t in network.state_dict().items()}
    write_bytes(path, safetensors.torch.save(tensors))


def load_trained(folder: Path, weights: Path | None = None) -> TrainedModel:
    """The model in `folder`, ready to decode. `weights` names a snapshot to use instead."""
    architecture, data = read_config(folder)
    source, target = load_vocabularies(folder)
    # Building a network draws random weights, which must not disturb a seeded caller.
    with torch.random.fork_rng(devices=[]):
        network = new_network(architecture, len(source), len(target))
    path = weights or folder / WEIGHTS
    try:
        network.load_state_dict(read_tensors(path))
    except RuntimeError:
        others = f"{CONFIG}, {' and '.join(VOCABULARIES)}"
        raise DamagedError(f"{path} does not fit {others}: one of them is damaged.") from None
    tables = load_optional(Tidying, folder / TIDYING), load_optional(WordCounts, folder / COUNTS)
    return assemble(network.eval().requires_grad_(False), source, target, data, *tables)


def read_config(folder: Path) -> tuple[Shape, TrainingData]:
    """The architecture and training data of the model in `folder`."""

    def build(config: dict[str, Any]) -> tuple[Shape, TrainingData]:
        return read_shape(config["architecture"]), TrainingData(**config["data"])

    return read_stored(folder / CONFIG, FORMAT_VERSION, build)


def load_vocabularies(folder: Path) -> tuple[Vocabulary, Vocabulary]:
    return _load_vocabulary(folder / VOCABULARIES[0]), _load_vocabulary(folder / VOCABULARIES[1])


def _load_vocabulary(path: Path) -> Vocabulary:
    try:
        return Vocabulary(read_file(path))
    except (RuntimeError, ValueError):
        raise DamagedError(f"{path} is damaged: it is not a SentencePiece model.") from None
