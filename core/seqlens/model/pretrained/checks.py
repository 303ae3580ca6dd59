"""Refusing an outside model before it is downloaded or loaded."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import psutil

from seqlens.errors import SeqlensError
from seqlens.storage import read_json

FAMILIES = {"t5": "T5", "mt5": "mT5", "marian": "Marian", "bart": "BART", "m2m_100": "M2M100"}
WEIGHTS = ("model.safetensors", "model.safetensors.index.json")  # whole, or in shards
VOCABULARIES = ("tokenizer.json", "spiece.model", "vocab.json", "sentencepiece.bpe.model")
_ROOM_TO_WORK = 1.3  # times the weights


def check_kind(name: str, config: dict[str, Any]) -> None:
    kind, classes = config.get("model_type"), config.get("architectures") or ()
    if not isinstance(kind, str) or kind not in FAMILIES:
        raise SeqlensError(
            f"{name} is a model of the kind {kind or 'unknown'}. seqlens opens these "
            f"encoder-decoders: {', '.join(FAMILIES.values())} and NLLB."
        )
    if classes and not any(re.search("Generation|LMHead|MTModel|BartModel", c) for c in classes):
        raise SeqlensError(f"{name} is a {classes[0]}, which writes no text.")


def has_weights(files: Collection[str]) -> bool:
    return any(file in files for file in WEIGHTS)


def is_pickle(file: str) -> bool:
    return Path(file).suffix in (".bin", ".pt", ".ckpt")


def check_folder(name: str, folder: Path) -> None:
    """Refuse a folder that lacks a file, such as one shard of an interrupted download."""
    files = {file.name for file in folder.iterdir() if file.exists()}
    check_files(name, files)
    shards = {} if WEIGHTS[0] in files else read_json(folder / WEIGHTS[1]).get("weight_map", {})
    if missing := sorted(set(shards.values()) - files):
        raise SeqlensError(f"{name} lacks {missing[0]}, a part of its weights.")


def check_files(name: str, files: Collection[str]) -> None:
    if not has_weights(files):
        raise SeqlensError(
            f"{name} has its weights only as a pickle, which could run any code, so seqlens does "
            "not open it. If you trust a pull request on the Hub that adds safetensors, "
            "add ?revision=refs/pr/NUMBER to the name."
            if any(map(is_pickle, files))
            else f"{name} has no {WEIGHTS[0]}."
        )
    if not any(file in files for file in VOCABULARIES):
        raise SeqlensError(f"{name} has no tokenizer. Save the model's tokenizer beside it.")


def check_memory(name: str, config: dict[str, Any], stored_bytes: int) -> None:
    """Refuse a model too large for the memory. Weights run in 32 bits, however they are stored."""
    is_half = "16" in str(config.get("dtype") or config.get("torch_dtype"))
    needed, free = stored_bytes * (1 + is_half) * _ROOM_TO_WORK, psutil.virtual_memory().available
    if needed > free:
        raise SeqlensError(
            f"{name} needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free."
        )
