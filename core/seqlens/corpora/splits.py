"""Training, validation and test splits that keep all translations of a sentence together."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from seqlens.corpora.corpus import Corpus, Pair

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class Shares(NamedTuple):
    """How many of the 100 buckets are held out."""

    test: int
    validation: int


class Example(NamedTuple):
    """A source sentence with all its reference translations."""

    source: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Splits:
    """A corpus's training, validation and test pairs."""

    train: list[Pair]
    validation: list[Pair]
    test: list[Pair]
    languages: tuple[str, str] = ("", "")

    def examples(self, split: Literal["validation", "test"]) -> list[Example]:
        """A split ready to score: grouped by source, without sources seen in training."""
        pairs = self.test if split == "test" else self.validation
        return [e for e in group_by_source(pairs) if key(e.source) not in self._training_keys]

    def flipped(self) -> "Splits":
        train, validation, test = (
            [(target, source) for source, target in pairs]
            for pairs in (self.train, self.validation, self.test)
        )
        return Splits(train, validation, test, (self.languages[1], self.languages[0]))

    @cached_property
    def _training_keys(self) -> set[str]:
        return {key(source) for source, _ in self.train}


def key(sentence: str) -> str:
    """What is left of a sentence when case, spacing and punctuation are ignored."""
    return _NOT_ALPHANUMERIC.sub("", sentence.casefold())


def bucket(sentence: str) -> int:
    """A number from 0 to 99 that depends only on the sentence's key."""
    return int.from_bytes(hashlib.sha256(key(sentence).encode()).digest()[:8], "big") % 100


def shares_for(pair_count: int) -> Shares:
    """The buckets to hold out: more of a small corpus, and none of a tiny one."""
    if pair_count < 100:
        return Shares(0, 0)
    return Shares(5, 3) if pair_count < 50_000 else Shares(1, 1)


def split_corpus(corpus: Corpus, shares: Shares | None = None) -> Splits:
    """Split by the bucket of the source side."""
    test, validation = shares or shares_for(len(corpus.pairs))
    splits = Splits([], [], [], corpus.languages)
    for pair in corpus.pairs:
        number = bucket(pair[0])
        if number < test:
            splits.test.append(pair)
        elif number < test + validation:
            splits.validation.append(pair)
        else:
            splits.train.append(pair)
    return splits


def group_by_source(pairs: Iterable[Pair]) -> list[Example]:
    references: dict[str, list[str]] = {}
    for source, target in pairs:
        references.setdefault(source, []).append(target)
    return [Example(source, tuple(targets)) for source, targets in references.items()]


def even_sample(examples: Sequence[Example], most: int) -> list[Example]:
    """At most `most` of the examples, evenly spread: files are often sorted by length."""
    count = min(len(examples), most)
    return [examples[i * len(examples) // count] for i in range(count)]
