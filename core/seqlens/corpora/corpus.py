"""Sentence pairs, cleaned, with a count of what was left out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from seqlens.text.cleaning import clean

Pair = tuple[str, str]


@dataclass(frozen=True)
class Corpus:
    """Cleaned sentence pairs, under a name."""

    name: str
    pairs: list[Pair]
    dropped: Mapping[str, int] = field(default_factory=dict)  # by reason
    languages: tuple[str, str] = ("", "")  # codes such as "en"; empty when unknown

    def flipped(self) -> "Corpus":
        pairs = [(target, source) for source, target in self.pairs]
        return Corpus(self.name, pairs, self.dropped, (self.languages[1], self.languages[0]))


def clean_pairs(
    rows: Iterable[Pair], *, keep_repeats: bool = False
) -> tuple[list[Pair], Counter[str]]:
    """The cleaned pairs in order, and how many rows were dropped, by reason."""
    pairs: list[Pair] = []
    seen: set[Pair] = set()
    dropped: Counter[str] = Counter()
    for source, target in rows:
        pair = clean(source), clean(target)
        if not all(pair):
            dropped["empty side"] += 1
        elif pair in seen and not keep_repeats:
            dropped["repeated pair"] += 1
        else:
            pairs.append(pair)
            seen.add(pair)
    return pairs, dropped
