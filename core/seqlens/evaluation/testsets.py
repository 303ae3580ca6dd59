"""What a model is scored on: a held-out split, a user's whole file, or the built-in samples."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.corpus import Corpus
from seqlens.corpora.readers import CorpusReader, ReadOptions
from seqlens.corpora.readers.reader import Numbering
from seqlens.corpora.sources import corpus_paths, known_name, open_corpus, open_splits
from seqlens.corpora.splits import Example, even_sample, group_by_source
from seqlens.errors import SeqlensError
from seqlens.metrics.scores import tokenizer_for
from seqlens.text.cleaning import clean
from seqlens.text.scripts import main_script

Split = Literal["test", "validation", "all"]

SAMPLES = "model-written samples"
TRAINED_ON = "in the training data"
_SAMPLE_FOLDER = Path(__file__).parent / "samples"


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    """Sources to translate, each with its references."""

    name: str
    split: Split
    examples: Sequence[Example]
    languages: tuple[str, str] = ("", "")
    dropped: Mapping[str, int] = field(default_factory=dict)  # rows of the file, by reason
    numbering: Numbering | None = None  # of a user's file

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the sentences alone, whatever file they came from."""
        digest = hashlib.sha256()
        for example in self.examples:
            digest.update(json.dumps(example).encode())
        return digest.hexdigest()

    @cached_property
    def tokenizer(self) -> str:
        return tokenizer_for([example.references for example in self.examples[:200]])

    @cached_property
    def scripts(self) -> tuple[str | None, str | None]:
        first = self.examples[:200]
        sources, targets = (e.source for e in first), (e.references[0] for e in first)
        return main_script("".join(sources)), main_script("".join(targets))

    @property
    def length_unit(self) -> str:
        return "characters" if self.scripts[0] in ("Chinese", "Japanese", "Thai") else "words"

    def length(self, source: str) -> int:
        """A source's words or characters: not pieces, so that two models share their bins."""
        return len(source.split() if self.length_unit == "words" else source)

    def lines_for(self, name: str, lines: Sequence[str]) -> list[str]:
        """The line of the file `name` that belongs to each sentence.

        The file has a line for every row of the test set, or for just those that are scored.
        """
        count = len(self.examples)
        kept, rows = self.numbering or Numbering(range(count), count)
        written = max((i + 1 for i, line in enumerate(lines) if clean(line)), default=0)
        # Blank lines at the end shift nothing.
        whole = [lines[row] for row in kept] if len(lines) > kept[-1] and written <= rows else []
        short = list(lines[:count]) if written <= count <= len(lines) else []
        if whole and short and whole != short:
            raise SeqlensError(
                f"{name} ends in blank lines, so it is unclear whether it has lines for the rows "
                f"of {self.name} that are left out. Delete those rows from all the files."
            )
        if whole or short:
            return whole or short
        scored = f" ({count:,} without those that are left out)" * (rows != count)
        raise SeqlensError(
            f"{name} has {len(lines):,} lines, but {self.name} has {rows:,} sentences{scored}. "
            "It needs one line for each, in their order."
        )

    def unseen(self, trained: Collection[int]) -> "EvaluationSet":
        """The test set without the sentences at these places, which a model trained on."""
        if not trained:
            return self
        if len(trained) == len(self.examples):
            raise SeqlensError(
                f"Nothing is left to score: all {len(trained):,} sentences of {self.name} are in "
                "the model's training data. Score a test split, or sentences that it has not seen."
            )
        examples = [example for row, example in enumerate(self.examples) if row not in trained]
        dropped = {**self.dropped, TRAINED_ON: len(trained)}
        return EvaluationSet(self.name, self.split, examples, self.languages, dropped)

    def thinned(self, size: int) -> "EvaluationSet":
        """The test set cut down to at most `size` sentences, evenly spread."""
        examples = even_sample(self.examples, size)
        return EvaluationSet(self.name, self.split, examples, self.languages)


def open_set(
    spec: Sequence[str], options: ReadOptions | None = None, split: Split | None = None
) -> EvaluationSet:
    """The sentences to score: by default a named corpus's test split, or all of a file."""
    split = split or ("test" if known_name(spec) else "all")
    if split == "all" and not known_name(spec):
        return read_test_file(corpus_paths(spec), options)[0]
    if split == "all":
        return whole_corpus(open_corpus(spec, options))
    name, splits = " and ".join(Path(part).name for part in spec), open_splits(spec, options)
    if not (examples := splits.examples(split)):
        raise SeqlensError(f"{name} is too small to have a {split} split. Score all of it.")
    return EvaluationSet(name, split, examples, splits.languages)


def read_test_file(
    paths: Sequence[Path], options: ReadOptions | None = None
) -> tuple[EvaluationSet, list[str]]:
    """A user's test set, and the reader's notes. Every line counts, as in sacrebleu."""
    reader = CorpusReader(paths, options)
    corpus, numbering = reader.numbered_corpus()
    examples = [Example(source, (target,)) for source, target in corpus.pairs]
    data = EvaluationSet(corpus.name, "all", examples, corpus.languages, corpus.dropped, numbering)
    return data, reader.found.notes


def whole_corpus(corpus: Corpus) -> EvaluationSet:
    """All of a corpus as a test set. A repeated source gets several references."""
    examples = group_by_source(corpus.pairs)
    return EvaluationSet(corpus.name, "all", examples, corpus.languages, corpus.dropped)


def sample_set(languages: tuple[str, str]) -> EvaluationSet | None:
    """A few dozen model-written pairs, if there are any for these languages."""
    for path in _SAMPLE_FOLDER.glob("*.tsv"):
        for step in (1, -1):
            if tuple(path.stem.split("-")[::step]) == languages:
                rows = [line.split("\t")[::step] for line in path.read_text("utf-8").splitlines()]
                pairs = [(source, target) for source, target in rows]
                return whole_corpus(Corpus(SAMPLES, pairs, languages=languages))
    return None


def credit(name: str) -> str:
    """The credit for a test set's sentences, or nothing for a user's own."""
    if name == SAMPLES:
        return "Written by a language model for seqlens, and not checked by a translator"
    return CATALOGUE[name].credit if name in CATALOGUE else ""
