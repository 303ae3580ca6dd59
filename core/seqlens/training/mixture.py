"""What each epoch trains on: the run's corpus, its share of the mixed ones, and augmentation."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from seqlens.text.corpus import Pair
from seqlens.text.splits import Splits, key
from seqlens.text.subwords import Vocabulary
from seqlens.text.typography import Typography
from seqlens.training.augmentation import Augmenter
from seqlens.training.batches import EncodedPairs
from seqlens.training.recipe import Recipe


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
    held_out = _held_out_keys(parts)

    def restyled(pairs: list[Pair]) -> list[Pair]:
        # Brackets on one side alone hold a note that was not translated, such as Europarl's "(DE)".
        even = (pair for pair in pairs if pair[0].count("(") == pair[1].count("("))
        return [(styles[0].apply(source), styles[1].apply(target)) for source, target in even]

    def conformed(splits: Splits) -> Splits:
        train = [pair for pair in restyled(splits.train) if held_out.isdisjoint(map(key, pair))]
        return replace(splits, train=train, validation=restyled(splits.validation))

    # The first corpus keeps the pairs that it has alone, but for the others' held-out sentences.
    foreign = _held_out_keys(others)
    own = [pair for pair in first.splits.train if foreign.isdisjoint(map(key, pair))]
    return [
        first._replace(splits=replace(first.splits, train=own)),
        *(part._replace(splits=conformed(part.splits)) for part in others),
    ]


class Mixture:
    """An epoch depends only on the seed and its number, so a run can resume within one."""

    def __init__(
        self, recipe: Recipe, parts: Sequence[Part], source: Vocabulary, target: Vocabulary
    ) -> None:
        self.recipe, self.parts, self.source, self.target = recipe, parts, source, target
        self._held_out = _held_out_keys(parts)
        pairs = [pair for part in parts for pair in part.splits.train]
        self._augmenter = Augmenter(recipe.augment, pairs, parts[0].splits.languages, self._spells)

    def pairs(self, epoch: int) -> list[Pair]:
        rng = Random(f"{self.recipe.seed}/{epoch}")
        drawn = [pair for part in self.parts for pair in self._share(part, epoch)]
        varied = [self._vary(pair, rng) for pair in drawn]
        return varied + list(filter(self._is_free, self._augmenter.lone_pairs(len(drawn), rng)))

    def encoded(self, epoch: int) -> EncodedPairs:
        pairs = EncodedPairs.encode(self.pairs(epoch), self.source, self.target)
        return pairs.writable().up_to(self.recipe.max_length)

    def _share(self, part: Part, epoch: int) -> list[Pair]:
        """Epochs go round a corpus in turn, so that no pair comes twice before all came once."""
        pairs = part.splits.train
        order = np.random.default_rng(self.recipe.seed).permutation(len(pairs))
        start, stop = (round(n * part.weight * len(pairs)) for n in (epoch, epoch + 1))
        return [pairs[i] for i in order.take(np.arange(start, stop), mode="wrap")]

    def _vary(self, pair: Pair, rng: Random) -> Pair:
        varied = self._augmenter.vary(pair, rng)
        return varied if varied == pair or self._is_free(varied) else pair

    def _is_free(self, pair: Pair) -> bool:
        """Augmentation could hit on a held-out sentence by chance."""
        return self._held_out.isdisjoint(map(key, pair))

    def _spells(self, pair: Pair) -> bool:
        return self.source.spells(pair[0]) and self.target.spells(pair[1])


def _held_out_keys(parts: Sequence[Part]) -> set[str]:
    pairs = (pair for part in parts for pair in (*part.splits.validation, *part.splits.test))
    return {key(side) for pair in pairs for side in pair}
