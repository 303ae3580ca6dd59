"""Loaded models and their traces, shared between all sessions."""

from functools import lru_cache
from pathlib import Path

from seqlens.errors import DamagedError, SeqlensError
from seqlens.figures.study.names import ARCHITECTURE_LABELS
from seqlens.model.checkpoint import CONFIG, VOCABULARIES, WEIGHTS, read_training_data
from seqlens.model.loaders import load_model
from seqlens.model.registry import Listing, list_models
from seqlens.runs.core_sharing import leave_cores_to_runs
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.caches import shared_cache


def get_translator(name: str) -> Translator:
    """A listed model. Names come from the URL, so they are never taken as paths."""
    leave_cores_to_runs()
    for listing in list_models():
        if listing.name == name:
            return _load(name, listing.folder, _version(listing.folder))
    raise SeqlensError(f"No model is named {name}.")


@shared_cache
def get_trace(
    translator: Translator, text: str, settings: SearchSettings, steering: Steering | None = None
) -> Trace:
    """The hypotheses with their attention, but not the search's steps."""
    return translator.search(text, settings, steering, steps=False)


@shared_cache
def get_search(translator: Translator, text: str, settings: SearchSettings) -> Trace:
    """The trace with every step, for drawing the search."""
    return translator.search(text, settings)


def model_labels() -> dict[str, str]:
    """What a picker shows for each model."""
    return {listing.name: _label(listing) for listing in list_models()}


def whole_models() -> list[str]:
    return [listing.name for listing in list_models() if _is_whole(listing)]


@lru_cache(maxsize=24)
def _load(name: str, folder: Path, version: tuple[tuple[int, int], ...]) -> Translator:
    return Translator(load_model(folder), name)


def _version(folder: Path) -> tuple[tuple[int, int], ...]:
    """Changes when a run saves new weights."""
    files = [folder / name for name in (CONFIG, WEIGHTS, *VOCABULARIES)]
    stats = [file.stat() for file in files if file.exists()]
    return tuple((stat.st_mtime_ns, stat.st_size) for stat in stats)


def _label(listing: Listing) -> str:
    if not _is_whole(listing):
        return f"{listing.name} (damaged)"
    described = listing.kind == "study" and ARCHITECTURE_LABELS.get(listing.folder.name)
    return f"{listing.name}: {described}" if described else listing.name


def _is_whole(listing: Listing) -> bool:
    sizes = [size for _, size in _version(listing.folder)]
    try:
        read_training_data(listing.folder)
    except DamagedError:
        return False
    return len(sizes) == 4 and all(sizes)
