"""Loaded models and their traces, shared between all sessions."""

from functools import lru_cache
from pathlib import Path

from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.checkpoint import CONFIG, VOCABULARIES, WEIGHTS, read_training_data
from seqlens.model.loaders import load_model
from seqlens.model.registry import Listing, list_models
from seqlens.runs.core_sharing import leave_cores_to_runs
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator


def get_translator(name: str) -> Translator:
    """A listed model. Names come from the URL, so they are never taken as paths."""
    leave_cores_to_runs()
    for listing in list_models():
        if listing.name == name:
            return _load(name, listing.folder, _version(listing.folder))
    raise SeqlensError(f"No model is named {name}.")


@lru_cache(maxsize=64)
def get_trace(
    translator: Translator, text: str, settings: SearchSettings, steering: Steering | None = None
) -> Trace:
    return translator.search(text, settings, steering)


def model_labels() -> dict[str, str]:
    """What a picker shows for each model. A bound widget puts its label in the URL."""
    return {listing.name: _label(listing) for listing in list_models()}


@lru_cache(maxsize=24)
def _load(name: str, folder: Path, version: tuple[tuple[int, int], ...]) -> Translator:
    return Translator(load_model(folder), name)


def _version(folder: Path) -> tuple[tuple[int, int], ...]:
    """Changes when a run saves new weights."""
    files = [folder / name for name in (CONFIG, WEIGHTS, *VOCABULARIES)]
    stats = [file.stat() for file in files if file.exists()]
    return tuple((stat.st_mtime_ns, stat.st_size) for stat in stats)


def _label(listing: Listing) -> str:
    sizes = [size for _, size in _version(listing.folder)]
    try:
        read_training_data(listing.folder)
    except DamagedError:
        sizes = []
    return listing.name if len(sizes) == 4 and all(sizes) else f"{listing.name} (damaged)"
