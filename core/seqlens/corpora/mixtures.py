"""Several corpora made ready to train on together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from seqlens.corpora.corpus import Pair
from seqlens.corpora.splits import Splits, key
from seqlens.text.typography import Typography


class Part(NamedTuple):
    """A corpus of a mixture."""

    name: str
    splits: Splits
    weight: float = 1.0  # passes over it in an epoch


def harmonise(parts: Sequence[Part]) -> list[Part]:
    """The later corpora in the typography of the first, less any corpus's held-out sentences."""
    first, *others = parts
    if not others:
        return [first]
    styles = [Typography.learn([pair[side] for pair in first.splits.train]) for side in (0, 1)]
    held_out = held_out_keys(parts)

    def restyled(pairs: list[Pair]) -> list[Pair]:
        # Brackets on one side alone hold a note that was not translated, such as Europarl's "(DE)".
        even = (pair for pair in pairs if pair[0].count("(") == pair[1].count("("))
        return [(styles[0].apply(source), styles[1].apply(target)) for source, target in even]

    def conformed(splits: Splits) -> Splits:
        train = [pair for pair in restyled(splits.train) if held_out.isdisjoint(map(key, pair))]
        return replace(splits, train=train, validation=restyled(splits.validation))

    # The first corpus keeps the pairs that it has alone, but for the others' held-out sentences.
    foreign = held_out_keys(others)
    own = [pair for pair in first.splits.train if foreign.isdisjoint(map(key, pair))]
    return [
        first._replace(splits=replace(first.splits, train=own)),
        *(part._replace(splits=conformed(part.splits)) for part in others),
    ]


def held_out_keys(parts: Sequence[Part]) -> set[str]:
    """The keys of both sides of every validation and test pair."""
    pairs = (pair for part in parts for pair in (*part.splits.validation, *part.splits.test))
    return {key(side) for pair in pairs for side in pair}
