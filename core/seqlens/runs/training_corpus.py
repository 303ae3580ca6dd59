"""The pairs of a run: read from what a user names, kept in the run's folder, and read back."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from seqlens.corpora.catalogue import CATALOGUE, is_flipped
from seqlens.corpora.corpus import Corpus, Pair
from seqlens.corpora.downloads import locate
from seqlens.corpora.names import NAMES
from seqlens.corpora.readers import CorpusReader, ReadOptions
from seqlens.corpora.sources import corpus_paths, known_name, open_splits
from seqlens.corpora.splits import Splits, split_corpus
from seqlens.corpora.tasks import TASKS
from seqlens.errors import Advice, DamagedError, SeqlensError
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.runs.run import MIXED_PAIRS, PAIRS, RUN, Origin, Run
from seqlens.text.subwords import Vocabulary
from seqlens.training.recipe import Mixed, Recipe


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    """A corpus that is read and split, ready for a run."""

    origin: Origin
    splits: Splits
    copy: bytes | None = None  # a user's pairs, as a run stores them
    dropped: Mapping[str, int] = field(default_factory=dict)
    notes: Sequence[str] = ()  # the reader's guesses
    mixed: Sequence["TrainingCorpus"] = ()  # see `with_recipe`


def read_training_corpus(spec: Sequence[str], options: ReadOptions | None = None) -> TrainingCorpus:
    """Read a task, a catalogue corpus or the user's files."""
    if name := known_name(spec):
        if name in CATALOGUE and not CATALOGUE[name].trainable:
            raise SeqlensError(f"{name} is a test set. It can be scored, but not trained on.")
        splits = open_splits(spec, options)
        swap = bool(options and options.swap)
        return TrainingCorpus(Origin(name=name, swap=swap, languages=splits.languages), splits)
    reader = CorpusReader(corpus_paths(spec), options)
    read = reader.corpus()
    # Cleaning has left no tab or line break in a sentence.
    copy = "".join(f"{source}\t{target}\n" for source, target in read.pairs).encode()
    checksum = hashlib.sha256(copy).hexdigest()
    origin = Origin(name=read.name, sha256=checksum, languages=read.languages)
    return TrainingCorpus(origin, split_corpus(read), copy, read.dropped, reader.found.notes)


def with_recipe(corpus: TrainingCorpus, recipe: Recipe) -> TrainingCorpus:
    """`corpus` with the corpora that the recipe mixes in. Refuses what the run would lack."""
    mixed = tuple(_read_mixed(entry, corpus.origin) for entry in recipe.mix)
    if recipe.augment.needs_names:
        locate(CATALOGUE[NAMES].files[0])
    return replace(corpus, mixed=mixed)


def _read_mixed(entry: Mixed, first: Origin) -> TrainingCorpus:
    corpus = read_training_corpus(entry.corpus, entry.options)
    name, languages = corpus.origin.name, corpus.origin.languages
    if all((*languages, *first.languages)) and languages != first.languages:
        raise SeqlensError(
            f"{name} ({' to '.join(languages)}) cannot be mixed with {first.name} "
            f"({' to '.join(first.languages)}). If it is the other way round, set swap = true."
        )
    if not corpus.splits.train:
        raise SeqlensError(f"{name} has no pairs to train on, so it cannot be mixed in.")
    if corpus.copy is None:
        return corpus
    return replace(corpus, splits=_split_copy(corpus.origin, corpus.copy, first))


def stored_splits(run: Run) -> Splits:
    """The splits of a run's first corpus."""
    origin = run.setup().origin
    return _open_stored(run, origin, PAIRS, None)


def held_out_set(run: Run, split: Literal["test", "validation"] = "test") -> EvaluationSet:
    """The sentences of a run's first corpus that it did not train on."""
    splits, name = stored_splits(run), run.setup().origin.name
    if not (examples := splits.examples(split)):
        raise SeqlensError(f"{name} is too small to have a {split} split.")
    return EvaluationSet(name, split, examples, splits.languages)


def stored_mixed(run: Run) -> list[Splits]:
    """The splits of each corpus that a run mixes in."""
    setup = run.setup()
    return [
        _open_stored(run, origin, file, setup.origin)
        for origin, file in zip(setup.mixed, MIXED_PAIRS, strict=False)
    ]


def check_copies(run: Run) -> None:
    setup = run.setup()
    for origin, file in zip((setup.origin, *setup.mixed), (PAIRS, *MIXED_PAIRS), strict=False):
        _read_copy(run, origin, file)


def _open_stored(run: Run, origin: Origin, file: str, first: Origin | None) -> Splits:
    copy = _read_copy(run, origin, file)
    if copy is None:
        return open_splits([origin.name], ReadOptions(swap=origin.swap))
    return _split_copy(origin, copy, first)


def _split_copy(origin: Origin, copy: bytes, first: Origin | None) -> Splits:
    """The splits of a stored copy. Mixed into a catalogue corpus, it holds out the same buckets."""
    rows = (line.partition("\t") for line in copy.decode(errors="replace").split("\n")[:-1])
    corpus = Corpus(origin.name, [(left, right) for left, _, right in rows], {}, origin.languages)
    if first is None or first.sha256 or first.name not in CATALOGUE:
        return split_corpus(corpus)
    shares = CATALOGUE[first.name].shares
    if is_flipped(first.name) != first.swap:
        return split_corpus(corpus.flipped(), shares).flipped()
    return split_corpus(corpus, shares)


def _read_copy(run: Run, origin: Origin, file: str) -> bytes | None:
    """A run's checked copy of its pairs, or None for a task or a catalogue corpus.

    No path that the run names is followed, as the run may have come from anyone.
    """
    if origin.sha256 is None:
        if not known_name([origin.name]):
            raise DamagedError(f"{run.folder / RUN} names no task or catalogue corpus.")
        return None
    path = run.folder / file
    copy = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(copy).hexdigest() != origin.sha256:
        raise DamagedError(f"{path}, the run's copy of its corpus, is missing or has changed.")
    return copy


def sample_sources(origin: Origin, splits: Splits) -> tuple[str, ...]:
    """Three sentences to offer with a model: short ones, held out if any are."""
    if origin.task:
        return TASKS[origin.task].examples
    sources = dict.fromkeys(source for source, _ in (splits.validation or splits.train)[:5000])
    # In bytes, as a Korean or Chinese character says about as much as three letters.
    return tuple(sorted(sources, key=lambda text: abs(len(text.encode()) - 30) // 6)[:3])


def check_trainable(recipe: Recipe, splits: Splits) -> None:
    """Refuse a corpus of which the length limit leaves nothing."""
    if not splits.train:
        raise SeqlensError("The corpus has no pairs to train on.")
    if not _any_fits(splits.train, recipe):
        advice = (
            f"Nothing is left to train on: all {len(splits.train):,} pairs are longer than "
            f"{recipe.max_length} tokens, so 0 are kept. Raise that limit."
        )
        raise SeqlensError(Advice(advice, "max_length"))


def _any_fits(pairs: list[Pair], recipe: Recipe) -> bool:
    # A token is at least a character and at most a word, which mostly settles it.
    limit = recipe.max_length
    if any(max(map(len, pair)) < limit for pair in pairs):
        return True
    hopeful = [pair for pair in pairs if max(text.count(" ") for text in pair) < limit]
    if not hopeful:
        return False
    source, target = (
        Vocabulary.learn([pair[side] for pair in pairs], recipe.vocabulary) for side in (0, 1)
    )
    return any(
        max(len(source.encode(left).ids), len(target.encode(right).ids)) <= limit + 1
        for left, right in hopeful
    )
