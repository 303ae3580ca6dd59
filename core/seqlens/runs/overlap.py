"""Which sentences of a test set a model was trained on, by their content."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.digests import Digests, digests, stored_digests
from seqlens.corpora.sources import open_splits
from seqlens.errors import SeqlensError
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.model.checkpoint import read_training_data
from seqlens.model.registry import find_model
from seqlens.runs.run import Run
from seqlens.runs.training_corpus import stored_mixed, stored_splits
from seqlens.runs.training_text import training_text
from seqlens.training.recipe import PARENT
from seqlens.training.store import load_recipe

_GENERATIONS = 8  # of parents; a run that was renamed could be named as its own


def trained_rows(models: Iterable[str], data: EvaluationSet) -> set[int]:
    """The places of the sources that any of these models, or one of their parents, trained on."""
    sources, rows = digests(example.source for example in data.examples), set()
    for name in models:
        for folder in _lineage(name):
            for seen in _seen(folder, data):
                rows.update(np.flatnonzero(np.isin(sources, seen)).tolist())
    return rows


def _lineage(name: str) -> Iterator[Path]:
    """A model's folder and its parents'. A run's own copy stands in for a parent that has gone."""
    with suppress(SeqlensError):
        folder = find_model(name)
        for _ in range(_GENERATIONS):
            yield folder
            if not (folder / PARENT).is_dir():
                return
            parent, folder = load_recipe(folder).init_from or "", folder / PARENT
            with suppress(SeqlensError):
                if read_training_data(find_model(parent)) == read_training_data(folder):
                    folder = find_model(parent)


def _seen(folder: Path, data: EvaluationSet) -> Iterator[Digests]:
    with suppress(SeqlensError):  # an outside model has no folder; a damaged run has no corpus
        trained = read_training_data(folder)
        text = training_text(folder, trained)
        # Training kept its first corpus's held-out sentences out of every other corpus too.
        if not text or (data.split != "all" and data.name == trained.corpus in CATALOGUE):
            return
        for name in (
            *(origin.name for origin in text.origins if not origin.sha256),
            *text.unavailable,
        ):
            yield from _of_public(name)
        if text.is_private:
            run = Run(folder)
            parts = zip(text.origins, (stored_splits(run), *stored_mixed(run)), strict=False)
            yield digests(s for origin, part in parts if origin.sha256 for s, _ in part.train)


def _of_public(name: str) -> Iterator[Digests]:
    stored = stored_digests(CATALOGUE[name].names[0] if name in CATALOGUE else name)
    if stored is not None:
        yield stored
        return
    with suppress(SeqlensError):  # it is not on this computer
        yield digests(source for source, _ in open_splits([name]).train)
