"""A trained model's folder: config.json, the weights and two SentencePiece models."""

from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from seqlens.architecture import Shape, read_shape
from seqlens.errors import DamagedError
from seqlens.model.checkpoint import (
    CONFIG,
    COUNTS,
    FORMAT_VERSION,
    TIDYING,
    VOCABULARIES,
    WEIGHTS,
    load_optional,
    read_arrays,
    read_file,
    save_optional,
)
from seqlens.model.config import TrainingData
from seqlens.model.trained import TrainedModel, assemble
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
    save_weights(model, folder / WEIGHTS, half=half)
    save_optional(model.tidying, folder / TIDYING, gzipped=half)
    save_optional(model.counts, folder / COUNTS, gzipped=half)
    config = {"architecture": model.architecture.model_dump(), "data": model.data.model_dump()}
    write_json(folder / CONFIG, {"format_version": FORMAT_VERSION, **config})


def save_weights(model: TrainedModel, path: Path, *, half: bool = False) -> None:
    dtype = np.float16 if half else np.float32
    arrays = {name: np.ascontiguousarray(w, dtype) for name, w in model.weights.items()}
    write_bytes(path, safetensors.numpy.save(arrays))


def load_trained(folder: Path, weights: Path | None = None) -> TrainedModel:
    """The model in `folder`, ready to decode. `weights` names a snapshot to use instead."""
    architecture, data = read_config(folder)
    source, target = load_vocabularies(folder)
    path = weights or folder / WEIGHTS
    arrays = read_arrays(path)
    sizes = {name: array.shape for name, array in arrays.items() if array.dtype.kind == "f"}
    if sizes != dict(architecture.weight_sizes(len(source), len(target))):
        others = f"{CONFIG}, {' and '.join(VOCABULARIES)}"
        raise DamagedError(f"{path} does not fit {others}: one of them is damaged.")
    tables = load_optional(Tidying, folder / TIDYING), load_optional(WordCounts, folder / COUNTS)
    return assemble(architecture, arrays, source, target, data, *tables)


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
