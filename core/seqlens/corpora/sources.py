"""From what a user calls a corpus (a task, a catalogue name, one file or two) to its pairs."""

from collections.abc import Sequence
from pathlib import Path

from seqlens.corpora.catalogue import CATALOGUE, load_corpus, load_splits
from seqlens.corpora.corpus import Corpus
from seqlens.corpora.readers import ReadOptions, read_corpus
from seqlens.corpora.splits import Splits, split_corpus
from seqlens.corpora.tasks import TASKS, task_corpus
from seqlens.errors import SeqlensError


def known_name(spec: Sequence[str]) -> str | None:
    """The task or catalogue corpus that `spec` names. A file of that name is written ./name."""
    return spec[0] if len(spec) == 1 and (spec[0] in TASKS or spec[0] in CATALOGUE) else None


def open_corpus(spec: Sequence[str], options: ReadOptions | None = None) -> Corpus:
    """All the pairs of a task, a catalogue corpus or files. It never downloads."""
    name = known_name(spec)
    if name is None:
        return read_corpus(corpus_paths(spec), options)
    corpus = task_corpus(name) if name in TASKS else load_corpus(name)
    return corpus.flipped() if _swaps(name, options) else corpus


def open_splits(spec: Sequence[str], options: ReadOptions | None = None) -> Splits:
    """A corpus's splits: the catalogue's own, or else by the source side."""
    name = known_name(spec)
    if name is None or name in TASKS:
        return split_corpus(open_corpus(spec, options))
    return load_splits(name).flipped() if _swaps(name, options) else load_splits(name)


def corpus_paths(spec: Sequence[str]) -> list[Path]:
    paths = [Path(part) for part in spec]
    if len(paths) == 1 and spec[0] == paths[0].stem and not _exists(paths[0]):
        raise SeqlensError(
            f"No file, task or catalogue corpus is named {spec[0]}.\n"
            f"The names: {', '.join([*TASKS, *CATALOGUE])}."
        )
    return paths


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a name too long for a file
        return False


def _swaps(name: str, options: ReadOptions | None) -> bool:
    if options is None:
        return False
    if unused := options.model_dump(exclude_defaults=True, exclude={"swap"}):
        raise SeqlensError(f"{name} is not a file, so it takes no {next(iter(unused))} setting.")
    return options.swap
