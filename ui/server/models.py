"""Loaded models and their traces, shared between all sessions."""

import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache, cached

from seqlens.analysis.anatomy import Anatomy, dissect
from seqlens.analysis.heads import Replay, replay
from seqlens.errors import DamagedError, SeqlensError
from seqlens.figures.study.names import ARCHITECTURE_LABELS
from seqlens.model.checkpoint import CONFIG, VOCABULARIES, WEIGHTS, read_training_data
from seqlens.model.config import is_outside
from seqlens.model.loaders import load_model, open_pretrained
from seqlens.model.pretrained import added_models
from seqlens.model.registry import Listing, list_models
from seqlens.model.wrapped.python_files import is_python, open_python
from seqlens.search.batching import SMALL_MODEL
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from ui.server.caches import shared_cache
from ui.server.cores import free_cores, use_cores


def get_translator(name: str) -> Translator:
    """A listed model. Names come from the URL, so they are never taken as paths.

    It also sets the page's threads: a small model is done before a second one gets a core.
    """
    listing = next((listing for listing in list_models() if listing.name == name), None)
    if not (listing or _is_added_with_other_prefix(name)):
        raise SeqlensError(f"No model is named {name}.")
    folder = listing and listing.folder
    translator = _load(name, folder, _version(folder) if folder else ())
    use_cores(1 if translator.model.parameter_count <= SMALL_MODEL else free_cores())
    return translator


def reverse_model(translator: Translator) -> Translator | None:
    """The listed model that translates the other way, if there is one."""
    source, target = translator.model.data.languages
    with suppress(SeqlensError):
        return get_translator(f"{target}-{source}")
    return None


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


def get_replay(translator: Translator, trace: Trace) -> Replay:
    """Every head of a Transformer on the trace's best hypothesis."""
    return _replay(translator, best_alone(trace))


def get_anatomy(translator: Translator, trace: Trace) -> Anatomy:
    """Every step of a recurrent model on the trace's best hypothesis."""
    return _anatomy(translator, best_alone(trace))


def best_alone(trace: Trace) -> Trace:
    """A trace with its best hypothesis alone, which makes a light key for a cache."""
    return replace(trace, hypotheses=(trace.best,), outranked=(), steps=())


def model_labels(*wanted: str | None) -> dict[str, str]:
    """What a picker shows for each model. A `wanted` one may be listed with another prefix."""
    labels = {listing.name: _label(listing) for listing in list_models()}
    return labels | {
        n: n for n in wanted if n and n not in labels and _is_added_with_other_prefix(n)
    }


def fine_tunable_models() -> list[str]:
    """The models that a run can go on from."""
    return [m.name for m in list_models() if m.kind not in ("outside", "python") and _is_whole(m)]


@shared_cache
def _replay(translator: Translator, trace: Trace) -> Replay:
    return replay(translator.model, trace)


@shared_cache
def _anatomy(translator: Translator, trace: Trace) -> Anatomy:
    return dissect(translator.model, trace)


def _is_added_with_other_prefix(name: str) -> bool:
    """Whether it is an added model in all but its task prefix, which anyone may change."""
    with suppress(SeqlensError):
        plain = (added_models.with_prefix(added, None) for added in added_models.added())
        return is_outside(name) and added_models.with_prefix(name, None) in plain
    return False


# The condition makes a second visitor wait for the first one's load, which may train for a while.
@cached(LRUCache(32), condition=threading.Condition())
def _load(name: str, folder: Path | None, version: tuple[tuple[int, int], ...]) -> Translator:
    """Load a model. Without a folder, `name` is an added model with another task prefix."""
    if not folder:
        return Translator(open_pretrained(name), name)
    return Translator(open_python(name) if is_python(name) else load_model(folder), name)


def _version(folder: Path) -> tuple[tuple[int, int], ...]:
    """The times and sizes of a model's files, which change when it is saved anew."""
    stats = []
    for file in (folder / name for name in (CONFIG, WEIGHTS, *VOCABULARIES)):
        with suppress(OSError):
            stats.append(file.stat())
    stats += [folder.stat()] if folder.is_file() else []
    return tuple((stat.st_mtime_ns, stat.st_size) for stat in stats)


def _label(listing: Listing) -> str:
    if not _is_whole(listing):
        return f"{listing.name} (damaged)"
    described = listing.kind == "study" and ARCHITECTURE_LABELS.get(listing.folder.name)
    return f"{listing.name}: {described}" if described else listing.name


def _is_whole(listing: Listing) -> bool:
    if listing.kind == "python":
        return True
    sizes = [size for _, size in _version(listing.folder)]
    try:
        read_training_data(listing.folder)
    except DamagedError:
        return False
    return listing.kind == "outside" or (len(sizes) == 4 and all(sizes))
