"""The text that a model was trained on, as far as it can be found and searched."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.corpus import Pair
from seqlens.corpora.downloads import RemoteFile
from seqlens.corpora.nearest import PairIndex
from seqlens.corpora.readers import ReadOptions
from seqlens.corpora.sources import known_name, open_splits
from seqlens.model.config import TrainingData
from seqlens.runs.run import Origin, Run
from seqlens.runs.training_corpus import stored_mixed, stored_splits
from seqlens.training import store


@dataclass(frozen=True)
class TrainingText:
    """The training splits of a model's corpora."""

    origins: tuple[Origin, ...]
    read: Callable[[], list[Pair]]
    unavailable: tuple[str, ...] = ()  # files that it also learnt from, of which there is no copy

    @property
    def names(self) -> list[str]:
        return [origin.name for origin in self.origins]

    @property
    def is_private(self) -> bool:
        """Whether some of it is a user's own file."""
        return any(origin.sha256 for origin in self.origins)

    @property
    def files(self) -> list[RemoteFile]:
        public = (o.name for o in self.origins if o.name in CATALOGUE and not o.sha256)
        return [file for name in public for file in CATALOGUE[name].files]

    @property
    def index(self) -> PairIndex:
        return PairIndex(repr((self.origins, [file.sha256 for file in self.files])))


def training_text(folder: Path, data: TrainingData) -> TrainingText | None:
    """The text that a model trained on. None if it is unknown, as for an outside model."""
    if (run := Run(folder)).exists():
        return TrainingText((run.setup().origin, *run.setup().mixed), partial(_of_run, run))
    if not known_name([data.corpus]):
        return None
    mix = store.load_recipe(folder).mix if (folder / store.RECIPE).exists() else ()
    entry = CATALOGUE.get(data.corpus)
    is_swapped = bool(entry and not data.corpus.endswith(data.languages[1]))
    origins = (
        Origin(name=data.corpus, swap=is_swapped),
        *(Origin(name=m.corpus[0], swap=m.swap) for m in mix if known_name(m.corpus)),
    )
    files = tuple(Path(m.corpus[0]).name for m in mix if not known_name(m.corpus))
    return TrainingText(origins, partial(_of_named, origins), files)


def _of_run(run: Run) -> list[Pair]:
    return [pair for splits in (stored_splits(run), *stored_mixed(run)) for pair in splits.train]


def _of_named(origins: tuple[Origin, ...]) -> list[Pair]:
    every = (open_splits([origin.name], ReadOptions(swap=origin.swap)) for origin in origins)
    return [pair for splits in every for pair in splits.train]
